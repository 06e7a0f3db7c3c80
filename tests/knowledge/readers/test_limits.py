"""Any input gives passages or a reason, and no text is lost in silence."""

import base64
import io
import json
import zlib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sea_tui.knowledge.documents import GAP
from sea_tui.knowledge.indexing.cutting import LONGEST
from tests.support.documents import FILLER, book, new_pdf, paragraph, word
from tests.support.reading import read

END = "The last sentence of the file says that the dome is red."
PIECES = (
    *(
        "\n",
        "\n\n",
        "    ",
        " ",
        FILLER,
        "word",
        "12",
        "é",
        "\x1b",
        "\\",
        "|",
        "|-|-|",
        "# ",
        "- ",
        "1. ",
    ),
    *(
        "> ",
        "`",
        "```",
        "```{note}",
        "*",
        "~",
        "~~",
        "^",
        "$",
        "$$",
        "[",
        "]",
        "![",
        "](a)",
        "[[",
        "]]",
    ),
    *(
        "[^1]",
        "[^1]: ",
        ": ",
        "{",
        "}",
        "{{",
        "}}",
        "{% if a %}",
        "{% endif %}",
        "{/*",
        "*/}",
        "%% ",
    ),
    *(
        "!!! note",
        '=== "A"',
        ":::",
        ":::tip",
        "---",
        "a: b",
        "import a from 'b'",
        "<Tab>",
        "</Tab>",
    ),
    *(
        "<table>",
        "<tr>",
        "<td>",
        "<th>",
        "<td rowspan=0>",
        "<td colspan=3>",
        "</table>",
        "<h2>",
        "<pre>",
    ),
    *(
        "<sup>",
        "<s>",
        "<ol>",
        "<li>",
        "<dt>",
        "<math>",
        "<mfrac>",
        "<mi>",
        "<p hidden>",
        "<!--",
        "-->",
    ),
    *(
        "<div role=tabpanel>",
        "<b role=tab>",
        "<img>",
        "&#xD83D;",
        "<ac:link>",
        "</ac:link>",
        "</p>",
    ),
    *(".. tab:: A", ".. code-block::", ":ref:`a`", "====", "::", "See also"),
)
FORMS = {
    **dict.fromkeys(("md", "mdx", "html", "rst", "txt", "csv"), str),
    "json": lambda text: json.dumps({"text": text}),
    "ipynb": lambda text: json.dumps({"cells": [{"cell_type": "markdown", "source": text}]}),
    "epub": book,
}


def check(reading):
    assert reading.passages or reading.error or reading.reasons or reading.dropped
    for text in reading.texts:
        assert 0 < len(text) <= LONGEST
        assert GAP not in text and "\x1b" not in text.encode().decode()


@pytest.mark.parametrize("kind", FORMS)
@settings(derandomize=True, deadline=None, max_examples=40)
@given(pieces=st.lists(st.sampled_from(PIECES), min_size=5, max_size=40))
def test_any_markup_gives_passages_or_a_reason_of_ours(tmp_path_factory, kind, pieces):
    reading = read(tmp_path_factory.getbasetemp() / f"any.{kind}", FORMS[kind]("".join(pieces)))
    check(reading)
    assert "damaged" not in reading.error  # which is how a fault in a reader would show


@pytest.mark.parametrize(
    "name", ["equation.docx", "sdt-table.docx", "sup-pdf.pdf", "confluence.json"]
)
@settings(derandomize=True, deadline=None, max_examples=25)
@given(damage=st.dictionaries(st.integers(0, 600), st.integers(0, 255), max_size=6))
def test_a_damaged_file_gives_passages_or_a_reason(shared, tmp_path_factory, name, damage):
    data = bytearray((shared / "hard-files" / name).read_bytes())
    for place, value in damage.items():
        data[place * len(data) // 601] = value
    check(read(tmp_path_factory.getbasetemp() / name, bytes(data)))


def nested_list(depth):
    return "".join(f"{'  ' * level}- Level {level}\n" for level in range(depth))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", nested_list(30)),
        ("a.html", "<div>" * 3000),
        ("a.html", "<p>Hello</p></body></html>"),
    ],
    ids=["list", "unclosed", "early end"],
)
def test_the_end_of_a_deep_file_is_read(tmp_path, name, content):
    assert read(tmp_path / name, f"{content}\n{END}").text.endswith(END)


def parquet(values):
    table = pa.table({"text": values})
    pq.write_table(
        table, out := io.BytesIO(), compression="zstd", store_schema=False, write_statistics=False
    )
    return out.getvalue()


def repeated(text, count):
    return pa.DictionaryArray.from_arrays(pa.array([0] * count), pa.array([text]))


def understated_parquet():
    """Its footer gives a column of 80 MB as empty."""
    data = parquet(pa.array(["a" * 80_000_000]))
    size = pq.read_metadata(io.BytesIO(data)).row_group(0).column(0).total_uncompressed_size
    stated = bytes(2 * size >> 7 * at & 127 | 128 * (at < 3) for at in range(4))
    assert stated in data
    return data.replace(stated, b"\x82\x80\x80\0")


def stream(filters, data):
    return b"%PDF-1.4\n1 0 obj<</Filter " + filters + b">>stream\n" + data


def lzw(codes):
    bits = "".join(f"{c:0{min((258 + n).bit_length(), 12)}b}" for n, c in enumerate(codes))
    return int(bits + "0" * (-len(bits) % 8), 2).to_bytes(-(-len(bits) // 8))


def encrypted_pdf():
    pdf = new_pdf()
    pdf.add_page()
    pdf.text(50, 50, "a" * 20_000_000)
    pdf.set_encryption(owner_password="harbour")
    return bytes(pdf.output())


PAST_THE_LIMIT = {
    "list.md": lambda: nested_list(60),
    "quotes.md": lambda: "> " * 200 + END,
    "pictures.md": lambda: "![" * 200_000,
    "tables.html": lambda: "<table><tr><td>" * 200,
    "spans.html": lambda: "<table><tr><td colspan=9999 rowspan=0>a<td>b" + "<tr><td>c" * 1000,
    "marks.rst": lambda: "*a " * 5000,
    "large.docx": lambda: word(paragraph("a" * 20_000_000)),
    "deep.docx": lambda: word("<w:sdt>" * 500 + "</w:sdt>" * 500),
    "large.epub": lambda: book("a" * 20_000_000),
    "repeated.parquet": lambda: parquet(repeated("a b " * 500_000, 1000)),
    "listed.parquet": lambda: parquet(
        pa.ListArray.from_arrays([0, 1000], repeated("a b " * 500_000, 1000))
    ),
    "understated.parquet": understated_parquet,
    "page.pdf": lambda: stream(b"/FlateDecode", zlib.compress(bytes(20_000_000))),
    "lettered.pdf": lambda: stream(
        b"[/ASCII85Decode /FlateDecode]", base64.a85encode(zlib.compress(bytes(20_000_000)))
    ),
    "runs.pdf": lambda: stream(b"/RunLengthDecode", b"\x81 " * 150_000),
    "lzw.pdf": lambda: stream(b"/LZWDecode", lzw([32, *range(258, 4096), *[4095] * 4000])),
    "encrypted.pdf": encrypted_pdf,
}


@pytest.mark.parametrize("name", PAST_THE_LIMIT)
def test_a_file_past_a_limit_is_refused_and_names_it(tmp_path, name):
    reading = read(tmp_path / name, PAST_THE_LIMIT[name]())
    assert not reading.passages
    assert "limit" in reading.error
