"""An engine owns its log, whatever happens to the folder."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import sea_tui
from sea_tui.audit.events import Decided, EngineStarted
from sea_tui.engine import launch
from sea_tui.engine.journal import Journal
from sea_tui.store import lock
from sea_tui.store.anchor import Gone
from sea_tui.store.run import Run
from tests.support.audits import new_audit, run_headless, wait_for
from tests.support.bases import invented_documents, make_base

CAP = 50
AT_ONCE = 2
SLOWLY = {"testee": {"concurrency": AT_ONCE}, "budget": {"calls": CAP}}


@pytest.fixture
def folder(tmp_path, base, server):
    server.latency = 0.1
    new_audit(tmp_path / "run", base, server, **SLOWLY).close()
    return tmp_path / "run"


@contextmanager
def live(folder, server):
    """Gives the future of a headless engine that is part of the way through."""
    with ThreadPoolExecutor(1) as pool:
        engine = pool.submit(sea_tui.resume_run, folder, progress=False)
        while len(server.sent("ask")) < 4 and not engine.done():
            time.sleep(0.02)
        yield engine
        server.latency = 0


def replace_log(folder):
    os.replace(shutil.copy(folder / "run.sqlite", folder / "older"), folder / "run.sqlite")


@pytest.mark.parametrize(
    "accident",
    [
        shutil.rmtree,
        lambda folder: (folder / "run.sqlite").unlink(),
        lambda folder: (folder / "run.sqlite-wal").unlink(),
        replace_log,
    ],
)
def test_an_engine_whose_log_has_gone_stops_at_once_and_fails(folder, server, accident):
    with live(folder, server) as engine:
        accident(folder)
        sent = len(server.sent("ask"))
        with pytest.raises(sea_tui.RunFailed, match="was deleted, replaced or moved"):
            engine.result()
    assert len(server.sent("ask")) <= sent + AT_ONCE


def test_a_second_engine_is_refused_although_the_lock_file_was_deleted(folder, server, sea):
    with live(folder, server) as engine:
        (folder / lock.NAME).unlink()
        assert sea_tui.open_run(folder).live
        assert "another engine" in sea("resume", folder, "--headless", status=2).err
    assert engine.result().status()["testee_calls"] == len(server.sent("ask")) == CAP


def test_a_second_engine_is_refused_through_a_link_to_the_log(folder, tmp_path, sea):
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "run.sqlite").symlink_to(folder / "run.sqlite")
    with lock.holding(folder):
        assert "another engine" in sea("resume", tmp_path / "other", "--headless", status=2).err


def test_an_engine_of_the_first_release_holds_only_the_file_and_is_respected(folder, sea):
    held = lock.acquire(folder)
    assert "another engine" in sea("resume", folder, "--headless", status=2).err
    os.close(held)
    with lock.holding(folder), pytest.raises(sea_tui.BadInput):
        lock.acquire(folder)


def test_the_log_takes_nothing_more_from_an_engine_once_another_has_started(folder, server):
    with live(folder, server) as engine, Run(folder) as other:
        other.record(EngineStarted("one that got past both locks"))
        taken = other.state.seq
        with pytest.raises(sea_tui.RunFailed, match="another engine has taken over"):
            engine.result()
        other.sync()
        assert other.state.seq == taken


def test_a_run_moved_to_another_disk_resumes_there_within_its_cap(folder, server, tmp_path):
    with live(folder, server) as engine:
        run = sea_tui.open_run(folder)
        run.pause()  # so that the copy is of one moment, as it is when copying is quick
        time.sleep(0.5)
        shutil.copytree(folder, tmp_path / "elsewhere")
        run.resume()
        shutil.rmtree(folder)
        assert isinstance(engine.exception(), sea_tui.RunFailed)
    server.latency = 0
    assert sea_tui.resume_run(tmp_path / "elsewhere").status()["testee_calls"] == CAP
    assert len(server.sent("ask")) <= CAP + AT_ONCE
    assert [each["name"] for each in sea_tui.list_runs()] == ["elsewhere"]


def test_a_renamed_run_stops_cleanly_stays_listed_and_is_followed_by_viewers(folder, server):
    renamed = folder.with_name("renamed")
    with Run(folder) as viewer:
        launch.spawn(viewer)
        wait_for(viewer, lambda state: state.ledger.testee_calls > 3)
        folder.rename(renamed)
        wait_for(viewer, lambda state: state.ended and not viewer.engine_alive())
        viewer.record(Decided("steer", "me", text="comets"))
    (told,) = sea_tui.list_runs()
    assert (told["name"], told["state"], told["lost_calls"]) == ("renamed", "stopped", 0)
    assert str(renamed) in told["reason"]
    assert told["spent_usd"] == pytest.approx(server.spent)
    assert not (renamed / ".spare").exists()


def test_a_run_that_is_renamed_just_as_it_ends_stays_listed(folder):
    with Run(folder) as run, launch.claim(run):
        journal = Journal(run, headless=True)
        journal.halt("finished", "the budget is reached")
        folder.rename(folder.with_name("renamed"))
        journal.close()
    assert [(each["name"], each["state"]) for each in sea_tui.list_runs()] == [
        ("renamed", "finished")
    ]


def test_a_headless_run_that_is_cut_short_by_a_rename_says_where_to_resume(folder, server):
    with live(folder, server) as engine:
        folder.rename(folder.with_name("renamed"))
        with pytest.raises(sea_tui.RunFailed, match=r"sea resume \S+renamed"):
            engine.result()


def test_a_viewer_is_told_that_its_run_was_deleted(folder):
    with Run(folder) as viewer:
        shutil.rmtree(folder)
        with pytest.raises(Gone):
            viewer.engine_alive()


def test_a_failed_start_removes_only_what_it_made(tmp_path, base):
    mine = ("run.sqlite.bak", "run.sqlite-old", "engine.log", "notes.txt")
    for name in ("full", "empty"):
        (tmp_path / name).mkdir()
    for name in mine:
        (tmp_path / "full" / name).write_text("mine")
    (tmp_path / "broken.py").write_text("raise ImportError('no weights')")
    config = {"testee": {"model": "python:broken:ask", "folder": str(tmp_path)}}
    for name in ("full", "empty", "new/deep"):
        with pytest.raises(sea_tui.BadInput, match="no weights"):
            sea_tui.run_audit(kb=base, config=config, run=tmp_path / name)
    left = {file.name: file.read_text() for file in (tmp_path / "full").iterdir()}
    assert left == dict.fromkeys(mine, "mine")
    assert (tmp_path / "empty").is_dir() and not (tmp_path / "new").exists()
    assert not os.listdir(os.path.join(os.environ["SEA_HOME"], "runs"))


def test_an_empty_name_does_not_make_a_run_of_the_current_folder(tmp_path, base, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(sea_tui.BadInput, match="--run is empty"):
        sea_tui.run_audit(kb=base, testee=lambda prompt: "A", run="")
    assert not os.listdir(tmp_path)


def edited(documents):
    return [each | {"text": each["text"].replace("many", "several")} for each in documents]


DOCUMENTS, OTHERS = invented_documents(24, 1), invented_documents(24, 1, seed=1)


@pytest.mark.parametrize(
    ("name", "documents", "accepted"),
    [
        ("moved", DOCUMENTS, True),
        ("kb", DOCUMENTS + OTHERS, True),
        ("kb", edited(DOCUMENTS), True),
        ("moved", edited(DOCUMENTS[2:]) + OTHERS, True),
        ("other", OTHERS, False),
        ("other", DOCUMENTS[:2] + OTHERS, False),
        ("kb", OTHERS, True),  # updated in place, which sets its earlier questions aside
    ],
)
def test_a_resume_takes_its_own_base_in_any_state_and_no_other(
    tmp_path, server, name, documents, accepted
):
    base = make_base(tmp_path / "kb", DOCUMENTS)
    with new_audit(tmp_path / "run", base, server, budget={"calls": 10}) as run:
        run_headless(run, quiet=True)
    now = make_base(tmp_path / name, documents)
    config = run.folder / "config.toml"
    config.write_text(config.read_text().replace(f'"{base}"', f'"{now}"'))
    if accepted:
        sea_tui.resume_run(run.folder, budget="15calls")
    else:
        with pytest.raises(sea_tui.BadInput, match="another knowledge base"):
            sea_tui.resume_run(run.folder, budget="15calls")
    assert len(server.sent("ask")) == (15 if accepted else 10)
