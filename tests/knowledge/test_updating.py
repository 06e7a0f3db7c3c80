"""Running `sea index` again: after a change, after bad input, after a kill."""

import json
import shutil
import subprocess
import sys
import time

import pytest

from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.knowledge.indexing import publishing
from tests.support.bases import invented_documents, write_documents
from tests.support.endpoint import Endpoint
from tests.support.world import World

DOCUMENTS = invented_documents(30)


def titles(documents):
    return {document["title"] for document in documents}


@pytest.fixture
def docs(sea, tmp_path):
    """A folder of two files, indexed."""
    write_documents(tmp_path / "docs" / "a.jsonl", DOCUMENTS[:10])
    write_documents(tmp_path / "docs" / "b.jsonl", DOCUMENTS[10:20])
    sea.index(tmp_path / "docs")
    return tmp_path / "docs"


def test_nothing_is_embedded_or_rewritten_when_nothing_changed(sea, docs):
    before = sea.info()
    assert "Embedded 0 documents" in sea.index(docs).out
    assert sea.info() == before


def test_an_update_embeds_only_what_changed_and_equals_a_fresh_build(sea, docs, tmp_path):
    edited = DOCUMENTS[3] | {"text": DOCUMENTS[3]["text"].replace("long winter", "short summer")}
    write_documents(docs / "a.jsonl", [DOCUMENTS[20], *DOCUMENTS[:3], edited, *DOCUMENTS[5:10]])
    (docs / "b.jsonl").rename(docs / "c.jsonl")
    assert "Embedded 2 documents" in sea.index(docs).out
    updated = sea.kb
    sea.kb = tmp_path / "fresh"
    sea.index(docs)
    assert sea.dump(updated) == sea.dump()
    assert DOCUMENTS[4]["title"] not in sea.titles()
    with KnowledgeBase.open(updated) as one, KnowledgeBase.open(sea.kb) as other:
        assert one.neighbours(list(one), 3) == other.neighbours(list(one), 3)


def test_a_duplicate_takes_over_when_its_original_is_removed(sea, docs):
    shutil.copy(docs / "a.jsonl", docs / "z.jsonl")
    sea.index(docs)
    (docs / "a.jsonl").unlink()
    sea.index(docs)
    assert sea.titles() == titles(DOCUMENTS[:20])


def test_a_new_source_joins_the_earlier_ones_unless_it_replaces_them(sea, docs, tmp_path):
    more = write_documents(tmp_path / "more.jsonl", DOCUMENTS[20:])
    shutil.rmtree(docs)
    assert f"Kept {docs}" in sea.index(more).err
    assert sea.titles() == titles(DOCUMENTS)
    sea.index(more, "--replace")
    assert sea.titles() == titles(DOCUMENTS[20:])
    assert sea.info()["sources"] == [str(more)]


def test_a_file_that_went_bad_keeps_its_earlier_text_until_it_is_mended(sea, docs):
    (docs / "b.jsonl").write_text("{broken")
    assert "its earlier text was kept" in sea.index(docs).out
    assert sea.titles() == titles(DOCUMENTS[:20])
    write_documents(docs / "b.jsonl", DOCUMENTS[10:12])
    sea.index(docs)
    assert (sea.titles(), sea.info()["skipped"]) == (titles(DOCUMENTS[:12]), [])


def test_a_source_that_became_empty_is_an_error_that_loses_nothing(sea, docs):
    before = sea.dump()
    for path in docs.iterdir():
        path.unlink()
    assert "nothing to index" in sea.index(docs, status=2).err
    assert sea.dump() == before


def test_another_embedder_embeds_every_source_again(sea, docs, tmp_path):
    more = write_documents(tmp_path / "more.jsonl", DOCUMENTS[20:])
    assert "Embedded 30 documents" in sea.index(more, "--embedder", "quick").out
    assert len(list(sea.kb.glob("table-*"))) == len(list(sea.kb.glob("*.data"))) == 1
    shutil.rmtree(docs)
    assert "--replace" in sea.index(more, "--embedder", "static", status=2).err
    assert sea.titles() == titles(DOCUMENTS)


def test_an_open_base_is_undisturbed_by_updates_that_reclaim_its_space(sea, docs):
    before = sea.dump()
    with KnowledgeBase.open(sea.kb) as kb:
        (docs / "b.jsonl").unlink()
        write_documents(docs / "a.jsonl", DOCUMENTS[20:24])
        sea.index(docs)
        assert not (sea.kb / kb.manifest.pack).exists()
        assert [passage.text for passage in kb] == [passage["text"] for passage in before]
        assert kb.search("comets", 1)[0][0].category == "astronomy"
    assert sea.titles() == titles(DOCUMENTS[20:24])
    assert "Embedded 0 documents" in sea.index(docs).out


def test_a_full_disk_leaves_the_earlier_base_and_the_work_done(sea, docs, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    write_documents(docs / "c.jsonl", DOCUMENTS[20:])
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "write_manifest", fail)
        assert "No space left" in sea.index(docs, status=1).err
    assert sea.titles() == titles(DOCUMENTS[:20])
    assert "Embedded 0 documents" in sea.index(docs).out
    assert sea.titles() == titles(DOCUMENTS)


def test_a_base_that_lost_its_journal_is_left_untouched(sea, docs):
    before = sea.dump()
    next(sea.kb.glob("*.journal")).unlink()
    assert "is damaged" in sea.index(docs, status=2).err
    assert sea.dump() == before


def test_a_base_can_be_moved(sea, docs, tmp_path):
    sea.kb = sea.kb.rename(tmp_path / "elsewhere")
    assert "railway" in sea("kb", "search", sea.kb, "trains", "--limit=1").out


def test_indexing_resumes_after_a_kill(sea, tmp_path):
    source = write_documents(tmp_path / "a.jsonl", invented_documents(4000, paragraphs=1))
    # It stalls after three parts, so that the kill always finds it unfinished.
    program = (
        "import sys, time; from sea_tui.cli.main import main\n"
        "from sea_tui.knowledge.storage import pack\n"
        "pack._SAVE_EVERY = 0; add = pack.Pack.add_part\n"
        "pack.Pack.add_part = lambda s, p: time.sleep(600) if len(s.places) > 2 else add(s, p)\n"
        "main(sys.argv[1:])"
    )
    command = ["index", source, "--kb", sea.kb, "--embedder", "static:english", "--jobs", "2"]
    with subprocess.Popen([sys.executable, "-c", program, *command]) as process:
        while not any(p.read_bytes().count(b"\n") == 3 for p in sea.kb.glob("*.journal")):
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    for path in sea.kb.glob("pack-*"):
        with path.open("ab") as file:
            file.write(b'{"a torn write')
    assert "resume" in sea("kb", "info", sea.kb, status=2).err

    embedded = int(sea.index(source).out.split("Embedded ")[1].split()[0].replace(",", ""))
    assert 0 < embedded < 4000
    resumed, sea.kb = sea.kb, tmp_path / "fresh"
    sea.index(source)
    assert sea.dump(resumed) == sea.dump()


@pytest.mark.parametrize("strategy", ["paper", "adaptive"])
def test_a_run_resumes_after_its_base_has_changed(sea, tmp_path, strategy):
    source = write_documents(tmp_path / "a.jsonl", DOCUMENTS[:6])
    sea.index(source)
    run, config = tmp_path / "run", tmp_path / "sea.toml"

    def asked():
        return [json.loads(line) for line in sea("export", run, "--format=jsonl").out.splitlines()]

    with Endpoint(World(knows=lambda title: False)) as server:
        search = f'[search]\nstrategy = "{strategy}"\nquestions = 1\n[budget]\nusd = 9.0\n'
        config.write_text(f"{server.toml('testee', 'generator')}\n{search}")
        flags = "--config", config, "--run", run, "--budget=12calls", "--headless"
        sea("audit", "--kb", sea.kb, *flags)
        before = asked()
        write_documents(source, DOCUMENTS[6:12])
        sea.index(source)
        assert asked() == before
        sea("resume", run, "--budget=200calls", "--headless")
    after = asked()
    assert {row["id"] for row in before} < {row["id"] for row in after}
    assert titles(after) >= titles(DOCUMENTS[6:12])
    asked_before = {row["id"] for row in before if row["askings"]}
    assert {row["status"] for row in after if row["id"] in asked_before} == {"rejected"}
