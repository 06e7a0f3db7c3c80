"""`sea index` and `sea kb`, on a first build."""

import csv
import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest

from sea_tui.errors import BadInput
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.knowledge.embedding.spec import unit_rows
from sea_tui.knowledge.progress import Progress
from sea_tui.knowledge.resolve import ensure_base
from sea_tui.knowledge.storage.folder import claim
from sea_tui.knowledge.storage.vector_index import build_index, factory_for, open_index
from tests.support.bases import invented_documents, make_base, write_documents


@pytest.fixture
def source(tmp_path):
    return write_documents(tmp_path / "docs" / "a.jsonl", invented_documents(12, separate=True))


def test_a_base_reports_its_size_and_dumps_its_passages(sea, source):
    assert "12 documents, 24 passages" in sea.index(source).out
    info, passages = sea.info(), sea.dump()
    assert (info["documents"], info["passages"], info["skipped"]) == (12, 24, [])
    assert passages[0]["text"] in invented_documents(12, separate=True)[0]["text"]
    assert passages[0]["origin"] == "a.jsonl, line 1"
    assert len({passage["id"] for passage in passages}) == 24


def test_bad_files_and_records_are_listed_and_do_not_sink_the_rest(sea, source):
    (source.parent / "broken.pdf").write_bytes(b"%PDF-1.4 and nothing more")
    (source.parent / "\x1b[2Jempty.txt").touch()
    (source.parent / os.fsdecode(b"caf\xe9.txt")).write_text(
        "This file came out of a very old archive."
    )
    with source.open("a") as file:
        file.write("{not json\n")
    assert "\x1b" not in sea.index(source.parent).out
    info = sea.info()
    listed = "\n".join(f"{row['path']}: {row['reason']}" for row in info["skipped"])
    assert info["documents"] == 13
    assert all(word in listed for word in ("broken.pdf", "empty.txt", "line 13"))


def test_duplicates_are_dropped_and_counted(sea, source):
    write_documents(source.with_name("copy.jsonl"), invented_documents(5, separate=True))
    sea.index(source.parent)
    info = sea.info()
    assert (info["documents"], info["passages"]) == (12, 24)
    assert info["dropped"] == {"duplicate": 10, "duplicate document": 5}


def test_a_footer_shared_by_many_documents_goes_but_editions_keep_their_common_text(sea, tmp_path):
    footer = invented_documents(1, paragraphs=1, seed=1, separate=True)[0]["text"]
    handbook = invented_documents(1, paragraphs=4, seed=2, separate=True)[0]["text"]
    documents = invented_documents(12, separate=True)
    for number, document in enumerate(documents):
        document["text"] += "\n\n" + (footer if number < 6 else handbook)
    sea.index(write_documents(tmp_path / "a.jsonl", documents))
    texts = [passage["text"] for passage in sea.dump()]
    assert footer not in texts
    assert [texts.count(paragraph) for paragraph in handbook.split("\n\n")] == [1] * 4
    assert sea.info()["dropped"]["boilerplate"] == 6


@pytest.mark.parametrize("content", ["", "{broken\n", '{"title": "A", "text": "Too short."}\n'])
def test_an_index_with_nothing_in_it_is_an_error(sea, tmp_path, content):
    (tmp_path / "a.jsonl").write_text(content)
    assert "nothing to index" in sea.index(tmp_path / "a.jsonl", status=2).err
    assert not sea.kb.exists()


def test_a_missing_source_is_named(sea, tmp_path):
    assert "nowhere.txt" in sea.index(tmp_path / "nowhere.txt", status=2).err
    assert not sea.kb.exists()


def test_a_folder_of_other_files_is_not_written_to(sea, source):
    sea.kb.mkdir()
    (sea.kb / "thesis.txt").write_text("mine")
    assert "holds other files" in sea.index(source, status=2).err
    assert os.listdir(sea.kb) == ["thesis.txt"]


def test_a_base_inside_its_own_source_is_not_indexed(sea, source):
    sea.kb = source.parent / "kb"
    sea.index(source.parent)
    assert "Embedded 0 documents" in sea.index(source.parent).out
    assert sea.info()["skipped"] == []


def test_a_second_indexer_is_refused(sea, source):
    with claim(sea.kb):
        assert "another `sea index`" in sea.index(source, status=1).err
        assert "has not finished" in sea("kb", "info", sea.kb, status=2).err


def test_a_newer_format_is_refused_and_left_untouched(sea, source):
    sea.index(source)
    manifest = sea.kb / "sea-kb.json"
    manifest.write_text(newer := json.dumps({"format": 99}))
    for command in (("index", source, "--kb", sea.kb), ("kb", "dump", sea.kb)):
        assert "newer sea" in sea(*command, status=2).err
    assert manifest.read_text() == newer


def test_columns_can_be_named_and_are_remembered(sea, tmp_path):
    def write(count):
        with (tmp_path / "a.csv").open("w", newline="") as file:
            rows = [
                ("x", d["title"], d["text"], d["category"])
                for d in invented_documents(count, separate=True)
            ]
            csv.writer(file).writerows([("title", "p", "q", "r"), *rows])

    write(4)
    sea.index(tmp_path / "a.csv", "--title-column=p", "--text-column=q", "--category-column=r")
    write(5)
    sea.index(tmp_path / "a.csv")
    assert sea.titles() == {document["title"] for document in invented_documents(5, separate=True)}
    assert sea.info()["categories"] == 4


def test_the_index_is_chosen_by_size_and_can_be_overridden(sea, source):
    assert factory_for("auto", 50_000) == "Flat"
    assert factory_for("auto", 1_000_000) == "IVF1000,SQ8"
    sea.index(source, "--index", "ivf")
    sea.index(source)
    assert sea.info()["index"]["factory"] == "IVF3,SQ8"
    assert "opera" in sea("kb", "search", sea.kb, "singers and composers", "--limit=1").out
    for unusable in ("nonsense", "IVF999,Flat"):
        assert "cannot build the index" in sea.index(source, "--index", unusable, status=2).err
    assert sea.info()["index"]["factory"] == "IVF3,SQ8"


def test_the_approximate_index_finds_95_percent_of_the_exact_neighbours(shared, sea, tmp_path):
    sea.index(shared / "corpora" / "pubmed.jsonl.gz")
    with KnowledgeBase.open(sea.kb) as kb:
        embedded = unit_rows(kb.vectors(list(kb.shuffled("recall"))))
    queries, vectors = embedded[:100], embedded[100:]
    factory = factory_for("ivf", len(vectors))
    build_index(tmp_path / "index", factory, vectors.shape, lambda: np.array_split(vectors, 3))
    _, found = open_index(tmp_path / "index").search(queries, 50)
    exact = np.argsort(-queries @ vectors.T)[:, :50]
    assert np.mean([np.isin(a, b) for a, b in zip(exact, found, strict=True)]) >= 0.95


def test_progress_lines_give_the_share_done_and_the_time_left():
    lines = []
    progress = Progress(lines.append, every=0)
    progress.begin("Indexing", 200)
    progress.advance(50, "7 documents")
    assert lines == ["Indexing: 25%, 7 documents, 1 s left"]


def test_a_terminal_gets_a_bar(sea, source):
    ours, theirs = pty.openpty()
    command = ["index", source, "--kb", sea.kb, "--embedder", "static:english"]
    environment = os.environ | {"TERM": "xterm"}
    process = subprocess.Popen(
        [sys.executable, "-m", "sea_tui", *command], stderr=theirs, env=environment
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while data := terminal.read(4096):
            shown += data
    assert process.wait() == 0
    assert b"%" in shown
    assert b"\x1b[" in shown


def test_a_base_is_audited_as_it_is(tmp_path):
    assert ensure_base(str(make_base(tmp_path / "kb")), print) == tmp_path / "kb"
    with pytest.raises(BadInput, match="does not exist"):
        ensure_base(str(tmp_path / "typo"), print)


def test_a_plain_folder_is_indexed_on_the_way_and_kept_up_to_date(tmp_path, sea_home):
    sizes = []
    for count in (800, 810):
        write_documents(tmp_path / "docs" / "a.jsonl", invented_documents(count, separate=True))
        with KnowledgeBase.open(ensure_base(str(tmp_path / "docs"), print)) as kb:
            sizes.append(len(kb))
    assert sizes == [1600, 1620]
    assert kb.folder.is_relative_to(sea_home)
    assert os.listdir(tmp_path / "docs") == ["a.jsonl"]


def test_the_default_base_is_the_python_documentation():
    with KnowledgeBase.open(ensure_base(None, print)) as kb:
        assert any("json" in p.title for p, _ in kb.search("serialize an object to JSON", 3))
    with KnowledgeBase.open(ensure_base(None, pytest.fail)) as again:
        assert again.manifest == kb.manifest
