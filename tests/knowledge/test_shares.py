"""How much of each file was kept, the preview, and origins."""

import json
import re
import shutil
from pathlib import Path

import pytest

import sea_tui
from sea_tui.audit.values import Passage
from tests.support.reading import TEXTS

TRAM, CAFE, LAKE = TEXTS


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs/deep").mkdir(parents=True)
    (tmp_path / "docs/a.md").write_text(f"# Trams\n\n{TRAM}")
    (tmp_path / "docs/b.txt").write_text(TRAM)
    (tmp_path / "docs/deep/c.md").write_text(f"# Lakes\n\n{LAKE}\n\n~~{'x' * len(LAKE)}~~")
    return tmp_path / "docs"


def test_a_base_gives_each_files_share_and_names_the_worst_first(sea, docs):
    out = sea.index(docs).out
    assert [(f["file"], f["share"], list(f["lost"])) for f in sea.info()["files"]] == [
        ("b.txt", 0, ["duplicate"]),
        ("deep/c.md", 0.5, ["hidden or struck out"]),
        ("a.md", 1, []),
    ]
    assert "50% deep/c.md (lost 50.0% hidden or struck out)" in out
    assert "50% deep/c.md" in sea("kb", "info", sea.kb).out


def test_a_preview_gives_the_passages_that_a_base_would_hold(sea, docs):
    (docs / "b.txt").unlink()
    shown = json.loads(sea("kb", "preview", docs, "--json").out)
    assert not sea.kb.exists()
    sea.index(docs)
    assert (shown["passages"], shown["files"]) == (sea.dump(), sea.info()["files"])
    assert [p["origin"] for p in shown["passages"]] == ["a.md#trams", "deep/c.md#lakes"]
    assert len(sea_tui.preview(docs, limit=1).passages) == 1


def test_the_preview_of_an_unreadable_file_gives_the_reason(sea, tmp_path):
    (tmp_path / "a.docx").write_bytes(b"PK\3\4")
    assert "not a whole Word file" in sea("kb", "preview", tmp_path / "a.docx", status=2).err


def test_a_file_named_alone_keeps_its_path_in_the_folder_that_was_indexed(sea, docs):
    sea.index(docs)
    (docs / "deep/c.md").write_text(f"# Cafés\n\n{CAFE}")
    sea.index(docs / "deep/c.md")
    assert "deep/c.md#cafés" in [passage["origin"] for passage in sea.dump()]


def test_half_an_emoji_costs_neither_the_record_nor_the_build(sea, tmp_path):
    record = {"title": "Lake \ud83d", "text": f"<p>{LAKE}</p> \ud83d", "category": "\ud83d"}
    (tmp_path / "a.jsonl").write_text(
        json.dumps(record) + "\n" + json.dumps({"text": CAFE + "\udc00"})
    )
    sea.index(tmp_path / "a.jsonl")
    assert [passage["text"] for passage in sea.dump()] == [LAKE, CAFE]


@pytest.mark.parametrize(
    ("document", "place"),
    [
        ("guides/install.md", "#os.path"),
        ("C# notes/C#.md", "#linq"),
        ("C#.md", ""),
        ("https://example.org/a", "#fees"),
        ("a.pdf", ", pages 2-3"),
        ("a.docx", ", section Leave, page 2"),
        ("a.pptx", ", slide 4"),
        ("a.csv, line 7", ""),
        ("a.csv, line 7", ", section Fees"),
        ("a.csv, line 7", "#fees"),
    ],
)
def test_a_passage_gives_the_origin_of_its_document(document, place):
    assert Passage("", "", "", origin=document + place).document_origin == document


def test_updating_a_base_of_the_first_format_reads_all_of_its_sources_again(sea, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "released/0.1.0/kb", sea.kb)
    before = sea.dump()
    assert "not recorded" in sea("kb", "info", sea.kb).out
    # Its source is now a file with the very stamp that the release recorded for it.
    (source := tmp_path / "a.jsonl").write_text(json.dumps({"text": f"~~Not so.~~ {LAKE}"}))
    status = source.stat()
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    for path in (
        sea.kb / "sea-kb.json",
        sea.kb / "catalog-1/files.json",
        *sea.kb.glob("*.journal"),
    ):
        text = path.read_text().replace("/tmp/sea/articles.jsonl", str(source))
        path.write_text(re.sub(r'"stamp":"[^"]*"', f'"stamp":"{stamp}"', text))
    assert sea.dump() == before
    (tmp_path / "b.txt").write_text(CAFE)
    sea("index", tmp_path / "b.txt", "--kb", sea.kb)
    assert [(p["text"], p["origin"]) for p in sea.dump()] == [
        (LAKE, "a.jsonl, record 1"),
        (CAFE, "b.txt"),
    ]
    assert sea.info()["format"] == 2
