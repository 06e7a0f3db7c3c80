import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from sea_tui.audit.events import Decided
from sea_tui.store import lock
from sea_tui.store.catalogue import LOG
from sea_tui.store.locations import runs_dir
from sea_tui.store.run import Run
from sea_tui.tui.screens import run_summaries
from tests.support.homes import ended_run, until
from tests.support.runs import FINDING, Script
from tests.support.screens import after, text_of, viewing


@pytest.fixture
def opened(monkeypatch):
    """The names of the runs whose logs the list reads."""
    names = []

    def spy(folder, **options):
        names.append(folder.name)
        return Run(folder, **options)

    monkeypatch.setattr(run_summaries, "Run", spy)
    return names


async def test_the_welcome_gives_way_to_a_run_started_elsewhere():
    async with viewing(None) as pilot:
        await until(pilot, "set up your first audit")
        ended_run("elsewhere")
        await until(pilot, "the budget was reached")
        await pilot.press("enter")
        await until(pilot, "Error DAG")


async def test_a_double_click_opens_a_run_and_leaving_it_comes_back():
    ended_run("newer")
    ended_run("older", age=5)
    async with viewing(None) as pilot:
        await until(pilot, "5 h ago")
        await pilot.double_click("RunList", offset=(3, 1))
        await until(pilot, "Error DAG")
        assert pilot.app.screen.watched.run.name == "older"
        await pilot.press("q")
        await until(pilot, "›older")


async def test_of_many_runs_only_those_in_view_are_read(opened):
    first = ended_run("run-000")
    for number in range(1, 300):
        copy = shutil.copytree(first, runs_dir() / f"run-{number:03}")
        os.utime(copy / LOG, (1000 - number, 1000 - number))
    async with viewing(None) as pilot:
        await until(pilot, lambda: "run-005" in opened and "reading" not in text_of(pilot.app))
        await pilot.press("G")
        await until(pilot, lambda: "run-299" in opened and "reading" not in text_of(pilot.app))
    assert len(opened) < 24


def test_an_ended_run_is_read_again_only_after_it_changes(opened):
    with Script(runs_dir() / "once").run as run:
        folder = run.folder
    assert run_summaries.summarise(folder) == run_summaries.summarise(folder)
    assert opened == ["once"]

    with Run(folder) as run:
        run.record(Decided("stop", "test"))
        assert run_summaries.summarise(folder).condition == "stopped"


async def test_a_live_run_is_followed_until_its_engine_dies(opened):
    script = Script(runs_dir() / "live")
    engine = lock.acquire(script.run.folder)
    with script.run:
        async with viewing(None) as pilot:
            await until(pilot, "● running")
            assert "r resume" not in text_of(pilot.app)
            script.passage("opera", FINDING, FINDING)
            await until(pilot, "2 in 2 questions")
            os.close(engine)
            await until(pilot, "! interrupted")
            await until(pilot, "r resume")
    assert opened == ["live"]


async def test_damaged_and_newer_runs_are_listed_with_their_reasons_and_left_untouched():
    damaged, newer = ended_run("damaged"), ended_run("newer")
    (damaged / LOG).write_bytes(b"not a log")
    with closing(sqlite3.connect(newer / LOG)) as database:
        database.execute("PRAGMA user_version = 99")
    os.utime(newer / LOG, (1, 1))
    before = {file: file.read_bytes() for file in runs_dir().glob("*/*")}
    async with viewing(None, (400, 24)) as pilot:
        await until(pilot, "is damaged (it is not an SQLite file)")
        await pilot.press("enter", "o", "r", "j")
        await until(pilot, "was written by a newer sea")
    assert {file: file.read_bytes() for file in runs_dir().glob("*/*")} == before


async def test_find_narrows_the_list_and_escape_widens_it():
    for age, name in enumerate(["wiki-gpt", "wiki-t5", "[b]pub\x1b[2Jmed"]):
        ended_run(name, age=age)
    async with viewing(None) as pilot:
        narrowed = await after(pilot, "slash", "T", "5", "enter")
        assert "›wiki-t5" in narrowed
        assert "wiki-gpt" not in narrowed
        assert "[b]pubmed" in await after(pilot, "escape")
        assert "No run has such a name" in await after(pilot, "slash", "z", "enter", "enter", "o")
