"""Encodings, compression, archives, folders and limits."""

import bz2
import gzip
import io
import json
import lzma
import os
import random
import subprocess
import sys
import tarfile

import pyarrow as pa
import pytest

from sea_tui.errors import BadInput
from sea_tui.knowledge.documents import Columns
from sea_tui.knowledge.readers import find_files, limits, read_documents
from tests.support.documents import zipped
from tests.support.reading import EXPECTED, JSON_LINES, TEXTS, read, table

PROSE = "\n\n".join(TEXTS)
PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}


def tarred(files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", JSON_LINES),
        ("a.csv", table(";")),
        ("a.txt", PROSE),
        ("a.md", PROSE),
        ("a.html", "".join(f"<p>{part}</p>\n" for part in PROSE.split("\n\n"))),
    ],
    ids=["jsonl", "csv", "txt", "md", "html"],
)
def test_every_encoding_gives_the_same_text(tmp_path, name, content, encoding):
    assert read(tmp_path / name, content.replace("\n", "\r\n").encode(encoding)).text == PROSE


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Москва является столицей России и крупнейшим городом страны.", "cp1251"),
        ("東京は日本の首都であり、世界でも有数の大都市である。", "shift_jis"),
    ],
)
def test_other_legacy_encodings_are_detected(tmp_path, text, encoding):
    assert read(tmp_path / "a.txt", text.encode(encoding)).text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_is_read(tmp_path, encoding):
    content = (json.dumps({"text": "x" * 300_000}) + "\n" + JSON_LINES).encode(encoding)
    assert read(tmp_path / "a.jsonl", content).texts[-3:] == TEXTS


def test_a_file_that_changes_its_encoding_is_refused_with_the_line_and_the_cure(tmp_path):
    reading = read(tmp_path / "a.jsonl", JSON_LINES.encode() * 10 + JSON_LINES.encode("cp1252"))
    assert "line 31" in reading.error and "save the file as UTF-8" in reading.error
    assert set(reading.texts) <= set(TEXTS)


@pytest.mark.parametrize("suffix", PACKERS)
def test_compression_is_undone_with_or_without_its_suffix(tmp_path, suffix):
    first, rest = table().encode().split(b"\n", 1)
    packed = PACKERS[suffix](first + b"\n") + PACKERS[suffix](rest)
    assert read(tmp_path / f"a.CSV.{suffix}", packed).rows == EXPECTED
    assert read(tmp_path / "a.csv", packed).rows == EXPECTED


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_download_that_was_cut_off_says_so(tmp_path, suffix):
    packed = PACKERS[suffix](JSON_LINES.encode())
    reading = read(tmp_path / f"a.jsonl.{suffix}", packed + packed[:20])
    assert reading.rows == EXPECTED
    assert "cut off" in reading.error


@pytest.mark.parametrize(("name", "pack"), [("all.zip", zipped), ("all.tgz", tarred)])
def test_an_archive_is_read_as_a_folder(tmp_path, name, pack):
    files = {
        "docs/a.pdf": b"not a PDF",
        "docs/b.jsonl.gz": gzip.compress(JSON_LINES.encode()),
        "docs/c.png": b"\x89PNG",
        "__MACOSX/docs/._b.txt": b"\0\5\26\7",
    }
    reading = read(tmp_path / name, pack(files))
    assert reading.rows == EXPECTED
    assert reading.passages[0].origin == "docs/b.jsonl.gz, line 1"
    assert [skipped.path[-5:] for skipped in reading.skipped] == ["a.pdf", "c.png"]
    assert os.listdir(tmp_path) == [name]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", b"", "empty"),
        ("a.md", b"\n \n", "no text"),
        ("a.txt", random.Random(0).randbytes(4000), "not text"),
        ("a.pdf", b"%PDF-1.7\nbroken", "damaged"),
        ("a.docx", b"PK\3\4 broken", "not a whole Word file"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("a.parquet", b"PAR1\x15 broken", "not a whole Parquet file"),
        ("a.parquet", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.zip", b"PK\3\4 broken", "damaged"),
        ("a.xlsx", b"PK\3\4", "not a whole Excel file"),
        ("a.ods", b"PK\3\4", "save it as .xlsx"),
        ("a.xml", b"<feed><entry/></feed>", "not a MediaWiki dump"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gives_the_reason(tmp_path, name, content, reason):
    assert reason in read(tmp_path / name, content).error


def test_a_file_that_vanished_gives_the_reason(tmp_path):
    assert "No such file" in read(tmp_path / "gone.txt").error


@pytest.mark.parametrize(
    ("name", "pack"), [("a.txt.xz", lzma.compress), ("a.zip", lambda data: zipped({"a.txt": data}))]
)
def test_unpacking_stops_at_the_limit_on_expansion(tmp_path, monkeypatch, name, pack):
    monkeypatch.setattr(limits, "EXPANSION_ALLOWANCE", 1000)
    assert "500 times its size" in read(tmp_path / name, pack(b"a" * 4_000_000)).error


def test_packing_stops_at_the_limit_on_layers(tmp_path):
    content = JSON_LINES.encode()
    for _ in range(limits.PACKING_DEPTH):
        content = gzip.compress(content)
    assert read(tmp_path / "a.gz", content).rows == EXPECTED
    assert "layers deep" in read(tmp_path / "a.gz", gzip.compress(content)).error


def test_a_text_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text(PROSE * 1000)
    os.truncate(path, limits.TEXT_BYTES + 1)
    assert "larger than the limit of 256 MB" in read(path).error


def test_progress_counts_stored_bytes_up_to_the_size(tmp_path):
    path = tmp_path / "a.jsonl.gz"
    path.write_bytes(gzip.compress(JSON_LINES.encode() * 2000, compresslevel=0))
    seen = []
    assert len(list(read_documents(path, Columns(), print, seen.append))) == 6000
    assert seen == sorted(seen)
    assert 0 < seen[0] < seen[-1] == path.stat().st_size


def test_folders_are_walked_once_and_in_order(tmp_path):
    for name in (
        *("b/deep/two.md", "a.txt", "AA/wiki_00", "dump.xml-p1p9.bz2", "photo.jpg"),
        *(".git/x.txt", "~$a.docx", "base/sea-kb.json", "base/notes.txt"),
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(PROSE)
    (tmp_path / "b/loop").symlink_to(tmp_path)
    (tmp_path / "b/again.txt").symlink_to(tmp_path / "a.txt")
    (tmp_path / "dead.txt").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "pipe.txt")
    files, skipped = find_files([tmp_path, str(tmp_path / "a.txt")])
    found = [str(path.relative_to(tmp_path)) for path in files]
    assert found == ["AA/wiki_00", "a.txt", "b/deep/two.md", "dump.xml-p1p9.bz2"]
    assert [os.path.basename(s.path) for s in skipped] == ["dead.txt", "photo.jpg", "pipe.txt"]


def test_folders_past_the_limit_on_depth_are_listed(tmp_path):
    tmp_path.joinpath(*"d" * (limits.FOLDER_DEPTH + 1)).mkdir(parents=True)
    assert "folders deep" in find_files([tmp_path])[1][0].reason


def test_a_missing_source_is_bad_input(tmp_path):
    with pytest.raises(BadInput, match="no such file or folder"):
        find_files([tmp_path / "missing"])


def test_a_name_that_is_not_utf8_can_still_be_stored(tmp_path):
    passage = read(tmp_path / os.fsdecode(b"caf\xe9.txt"), PROSE).passages[0]
    assert passage.origin.encode().endswith(rb"caf\udce9.txt")


def test_reading_json_lines_imports_no_other_format(tmp_path):
    (tmp_path / "a.jsonl").write_text(JSON_LINES)
    script = (
        "import pathlib, sys; from tests.support.reading import read\n"
        "assert read(pathlib.Path(sys.argv[1])).passages\n"
        "print({'docx', 'lxml', 'pyarrow', 'pypdfium2'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, tmp_path / "a.jsonl"]
    assert subprocess.check_output(command, text=True) == "set()\n"


def test_a_file_of_one_line_over_and_over_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SAME_LINES", 1000)
    reading = read(tmp_path / "a.csv", table() + ",,\n" * 2000)
    assert reading.rows == EXPECTED
    assert "identical lines" in reading.error
