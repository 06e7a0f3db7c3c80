import os
import sqlite3
from contextlib import closing

import pytest

from sea_tui.audit import events
from sea_tui.errors import BadInput
from sea_tui.store import catalogue, lock, snapshot
from sea_tui.store import run as run_module
from sea_tui.store.run import Run
from tests.support.runs import FINDING, KNOWN


@pytest.fixture
def folder(script):
    made = script()
    for n in range(30):
        made.passage(f"p{n}", FINDING, KNOWN)
    made.run.close()
    return made.run.folder


def sql(statement):
    def damage(path):
        with closing(sqlite3.connect(path)) as database, database:
            database.execute(statement)

    return damage


def overwrite(path):
    data = path.read_bytes()
    path.write_bytes(data[:12288] + b"\xff" * 8192 + data[20480:])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (sql("PRAGMA user_version = 99"), "newer sea"),
        (sql("DELETE FROM events WHERE seq = 9"), "event 9 is missing"),
        (sql("DELETE FROM events"), "first event"),
        (sql("UPDATE events SET body = '{' WHERE seq = 9"), "damaged"),
        (sql("UPDATE events SET body = replace(body, 'p0-0', 'x') WHERE seq = 4"), "no sense"),
        (lambda path: path.write_bytes(b""), "not an SQLite file"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "damaged"),
        (overwrite, "damaged"),
    ],
)
def test_a_damaged_or_newer_run_is_refused_and_left_untouched(folder, damage, message):
    damage(folder / catalogue.LOG)
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    with pytest.raises(BadInput, match=message):
        Run(folder)
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before


def test_two_people_see_each_others_decisions(folder):
    with Run(folder) as one, Run(folder, read_only=True) as other:
        one.record(events.Decided("prune", "one", ("p3",)))
        assert other.sync().passages == {"p3"}
        with pytest.raises(BadInput, match="read-only"):
            other.record(events.Decided("pause", "other"))


def test_a_snapshot_is_only_a_cache(folder, monkeypatch):
    monkeypatch.setattr(run_module, "SNAPSHOT_EVERY", 10)
    with Run(folder) as run:
        run.record(events.Decided("reject", "me", ("p0-0",)))
    assert snapshot.load(folder).seq == run.state.seq - 1
    with Run(folder) as again:
        assert again.state == run.state
    saved = folder / "snapshot.msgpack"
    saved.write_bytes(saved.read_bytes().replace(b"Venice", b"Vienna"))
    with Run(folder) as again:
        assert again.state == run.state


def test_another_runs_snapshot_is_ignored(folder, script):
    snapshot.save(folder, script().state)
    with Run(folder) as run:
        assert run.state.tally.findings == 30


def test_a_lone_surrogate_cannot_lose_a_reply(folder):
    with Run(folder) as run:
        run.record(events.Consulted("key", "paid \ud800 for"))
        assert run.state.consultations == {"key": "paid ? for"}


def test_a_run_kept_elsewhere_is_found_by_name(folder):
    assert [entry.name for entry in catalogue.listed()] == [folder.name]
    with Run.open(folder.name) as run:
        assert run.folder == folder


def test_a_new_run_overwrites_neither_a_run_nor_a_config(folder, tmp_path):
    (tmp_path / "config.toml").write_text("mine")
    with Run(folder) as run:
        for taken, message in ((folder, "already holds a run"), (tmp_path, "in use")):
            with pytest.raises(BadInput, match=message):
                Run.create(run.state.settings, taken)


def test_the_lock_tells_a_live_engine_from_a_dead_one(folder):
    with Run(folder) as run:
        held = lock.acquire(folder)
        assert run.condition() == "running"
        with pytest.raises(BadInput, match="another engine"):
            lock.acquire(folder)
        os.close(held)
        assert run.condition() == "interrupted"
