"""JSON, CSV and Parquet."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sea_tui.knowledge.readers import limits
from tests.support.reading import EXPECTED, JSON_LINES, RECORDS, TEXTS, read, table

COLUMNS = {name: [record[name] for record in RECORDS] for name in RECORDS[0]}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "content",
    [
        JSON_LINES,
        "// exported\n\n" + JSON_LINES.replace("}\n", ",},\r\n\r\n"),
        JSON_LINES + "\x1a",
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]",
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps({"version": 2, "data": RECORDS}, indent=2),
        json.dumps({"result": {"documents": RECORDS}}),
        json.dumps({f"id{n}": record for n, record in enumerate(RECORDS)}),
        json.dumps(COLUMNS),
        json.dumps({name: dict(enumerate(values)) for name, values in COLUMNS.items()}),
        json.dumps({"columns": list(COLUMNS), "data": EXPECTED}),
        lines({name.upper(): value for name, value in record.items()} for record in RECORDS),
        lines([RECORDS[0], *({"Title": t, "Body": x, "Category": c} for t, x, c in EXPECTED[1:])]),
        lines({**record, "score": float("nan")} for record in RECORDS),
        lines({"pageContent": x, "metadata": {"title": t, "tags": [c]}} for t, x, c in EXPECTED),
        lines({**record, "text": record["text"].split("\n\n")} for record in RECORDS),
    ],
    ids=lambda content: repr(content[:24]),
)
def test_json_gives_the_same_documents_in_every_shape(tmp_path, content):
    reading = read(tmp_path / "places.json", content)
    assert (reading.rows, reading.reasons, reading.error) == (EXPECTED, [], "")


@pytest.mark.parametrize(
    "value", [TEXTS, {record["title"]: record["text"] for record in RECORDS}, {"text": TEXTS[0]}]
)
def test_json_needs_no_named_fields(tmp_path, value):
    reading = read(tmp_path / "places.json", json.dumps(value, indent=1))
    assert reading.texts == TEXTS[: len(value)]


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize("broken", ['{"title": "Cut', "17", '{"title": "No text"}', "[" * 5000])
def test_a_broken_line_is_named_and_the_rest_is_read(tmp_path, place, broken):
    content = JSON_LINES.splitlines()
    content.insert(place, broken)
    reading = read(tmp_path / "places.jsonl", "\n".join(content))
    assert reading.rows == EXPECTED
    assert [reason.partition(":")[0] for reason in reading.reasons] == [f"line {place + 1}"]


def test_a_flood_of_broken_lines_is_counted_not_listed(tmp_path):
    reading = read(tmp_path / "places.jsonl", JSON_LINES + "{oops\n" * 500)
    assert reading.rows == EXPECTED
    assert reading.reasons[limits.NAMED_RECORDS :] == ["480 more broken records"]


def test_an_array_that_is_cut_off_keeps_its_whole_records(tmp_path):
    reading = read(tmp_path / "places.json", json.dumps(RECORDS, indent=2)[:-60])
    assert reading.rows == EXPECTED[:2]
    assert reading.error.startswith("line 14: not valid JSON")


@pytest.mark.parametrize(
    "content",
    [
        table(),
        table(";"),
        table("\t"),
        table("|"),
        table().replace("\n", "\r\n"),
        "sep=;\n" + table(";"),
        table(header=(" TITLE", "Text ", "Category")),
        "Places, as exported in May\n\n" + table(";"),
        "Summary,,\n,,\n" + table() + ",,\n,,\n",
        "Summary\n" + table(),
        table() + "title,text,category\n",
        table(header=("Titre", "Texte", "Catégorie")),
    ],
    ids=lambda content: repr(content[:24]),
)
def test_a_table_gives_the_same_documents_however_it_was_saved(tmp_path, content):
    reading = read(tmp_path / "places.csv", content)
    assert (reading.rows, reading.reasons, reading.error) == (EXPECTED, [], "")


def test_a_table_without_a_header_keeps_its_first_row(tmp_path):
    content = table().partition("\n")[2]
    assert read(tmp_path / "places.csv", content).texts == TEXTS
    assert read(tmp_path / "places.csv", title="1", text="2", category="3").rows == EXPECTED


def test_commas_in_a_single_column_are_text(tmp_path):
    assert read(tmp_path / "places.csv", f"text\n{TEXTS[2]}\n{TEXTS[1]}\n").texts == TEXTS[:0:-1]


def test_quotation_marks_in_tsv_are_text(tmp_path):
    text = '"Forty cups" is what Voltaire is said to have drunk each day.'
    assert read(tmp_path / "a.tsv", f"title\ttext\nCoffee\t{text}\n").texts == [text]


@pytest.mark.parametrize("row", ['Cut,"never closed', "Wide,one, two, three,Food"])
def test_a_broken_row_is_named_and_swallows_no_other(tmp_path, row):
    reading = read(tmp_path / "places.csv", table().replace("\n", f"\n{row}\n", 1))
    assert reading.rows == EXPECTED
    assert [reason[:7] for reason in reading.reasons] == ["line 2:"]


def test_a_cell_may_be_as_long_as_a_book(tmp_path):
    book = " ".join(f"Chapter {n} tells of another of the mills." for n in range(5000))
    assert " ".join(read(tmp_path / "a.csv", f"title,text\nMills,{book}\n").texts) == book


def test_the_one_column_of_prose_is_the_text_whatever_its_name(tmp_path):
    reading = read(tmp_path / "old_places.csv", table(header=("a", "b", "c")))
    assert reading.rows == [("old places", text, "") for text in TEXTS]


def test_two_columns_of_prose_need_a_choice(tmp_path):
    path = tmp_path / "places.jsonl"
    reading = read(path, lines({"old": text.upper(), "new": text} for text in TEXTS))
    assert all(word in reading.error for word in ('"old"', '"new"', "--text-column"))
    assert read(path, text="NEW").texts == TEXTS


def test_a_named_column_that_is_missing_is_refused_with_those_present(tmp_path):
    reading = read(tmp_path / "places.csv", table(), title="name")
    assert reading.error == 'no column "name" (--title-column); it has "title", "text", "category"'


def test_a_table_of_numbers_is_refused(tmp_path):
    assert "no column holds text" in read(tmp_path / "a.csv", "x,y\n1,2\n3,4\n").error


def test_the_origin_of_a_record_is_its_line(tmp_path):
    path = tmp_path / "places.csv"
    origins = [passage.origin for passage in read(path, table()).passages]
    assert origins == [f"places.csv, line {number}" for number in (2, 5, 6)]


def test_parquet_in_the_layout_of_hugging_face_keeps_its_urls(tmp_path):
    urls = [f"https://en.wikipedia.org/wiki/{n}" for n in range(3)]
    columns = {"id": ["1", "2", "3"], "url": urls, **COLUMNS, "vector": [[0.5, 1.0]] * 3}
    pq.write_table(pa.table(columns), tmp_path / "train.parquet", row_group_size=2)
    reading = read(tmp_path / "train.parquet")
    assert reading.rows == EXPECTED
    assert [passage.origin for passage in reading.passages] == urls


def test_a_file_of_mostly_broken_lines_still_gives_its_sound_ones(tmp_path):
    reading = read(tmp_path / "a.jsonl", "oops\n" * 9 + JSON_LINES + '{"text": 12}\n')
    assert reading.rows == EXPECTED
    assert reading.reasons[-1] == 'line 13: "text" is not text'


def test_a_field_of_html_is_read_as_prose(tmp_path):
    body = f"<h2>Depth &amp; life</h2><p>{TEXTS[2]}</p>"
    assert read(tmp_path / "a.jsonl", lines([{"body": body}])).text == f"Depth & life\n\n{TEXTS[2]}"


def test_quotation_marks_may_be_escaped_with_a_backslash(tmp_path):
    assert read(tmp_path / "a.csv", table().replace('""', '\\"')).rows == EXPECTED
