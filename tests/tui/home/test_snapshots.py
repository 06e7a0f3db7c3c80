"""Home, its form and the results, as text. After a deliberate change: --snapshot-update."""

import re
from unittest.mock import AsyncMock

import pytest

from sea_tui.store.locations import runs_dir
from tests.support.homes import aged, ended_run, fill, until
from tests.support.reported import retest, topical_run
from tests.support.screens import SIZES, Frames, settled, text_of, viewing

pytestmark = pytest.mark.parametrize("size", SIZES, ids=lambda size: "{}x{}".format(*size))

PRICED = {"model": "openai:large", "base_url": "http://127.0.0.1:9/v1"}
AREA = {
    "rank": 1, "name": "Opera, libretto", "keywords": ["opera", "libretto", "aria"],
    "findings": 16, "passages": 8, "documents": 5, "reach": 7,
    "error": {"rate": 0.67, "interval": [0.43, 0.84]}, "summary": "It confuses Italian cities.",
    "examples": [{"input": "Where?", "answer": "Venice", "mistake": "Lyon", "title": "Opera"}],
    "sources": [{"title": "Opera", "origin": "opera.pdf", "findings": 2, "text": "In Venice."}],
}  # fmt: skip
AREAS = {
    "findings": 24,
    "scattered": 3,
    "areas": [AREA, AREA | {"rank": 2, "name": "Volcano, lava", "findings": 5, "error": None}],
}


@pytest.fixture
def looks(snapshot, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sea_tui.tui.screens.help.keys_file", lambda: "~/.config/sea/keys.toml")

    async def check(pilot, name, ready, *keys):
        await pilot.press(*keys)
        await until(pilot, ready)
        await until(pilot, lambda: "… reading" not in text_of(pilot.app))
        text = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "YYYY-MM-DD hh:mm", await settled(pilot))
        assert text == snapshot(name=name, extension_class=Frames)

    return check


async def test_new_audit(looks, size):
    async with viewing(None, size) as pilot:
        await looks(pilot, "welcome", "first audit")
        await looks(pilot, "defaults", "Ready", "n")
        await looks(pilot, "save", "holds no key", "ctrl+s")
        await looks(pilot, "load", "examples", "escape", "ctrl+o")
        await pilot.press("escape")
        for role in ("testee", "generator"):
            keys = PRICED | {"price_in": 2.5, "price_out": 10, "api_key_env": "UNSET_KEY"}
            await fill(pilot, **{f"{role}__{key}": value for key, value in keys.items()})
        await fill(pilot, budget__usd=5, budget__calls="")
        await looks(pilot, "endpoints", "for $5.00")


async def test_home(looks, size):
    ended_run("20260314-0915-large", age=1, testee=PRICED, kb="/bases/wiki", budget={"usd": 5.0})
    ended_run("20260313-2200-flan-t5-small", ending=None, age=11)
    ended_run("東京-manuals", "failed", "the key was refused", age=50)
    async with viewing(None, size) as pilot:
        await looks(pilot, "runs", "2 d ago")
        await looks(pilot, "help", "home.open", "?")
        await looks(pilot, "resume", "has used", "escape", "j", "r")
        await looks(pilot, "menu", "Weak areas", "escape", "k", "o")
        await looks(pilot, "retest", "Mode", "t")
        await looks(pilot, "report", "Other runs", "escape", "H")
        await looks(pilot, "export", "Format", "escape", "E")


async def test_analyses(looks, size, monkeypatch):
    # Clusters depend on the embedder's arithmetic. tests/tui/results runs the real command.
    monkeypatch.setattr("sea_tui.tui.screens.results.clusters.apart", AsyncMock(return_value=AREAS))
    source = topical_run(runs_dir() / "topics")
    again = retest(source, runs_dir() / "again", lambda each: "rw"["1" in each.id] * 5)
    for age, script in enumerate([source, again], 1):
        script.run.close()
        aged(script.run.folder, age)
    async with viewing(None, size) as pilot:
        await looks(pilot, "choose", "[ ] again", "C")
        await looks(pilot, "overview", "Right on the findings", "space", "enter")
        await looks(pilot, "pair", "Fixed", "j")
        await looks(pilot, "areas", "Examples", "escape", "W")
        await looks(pilot, "summarise", "Dollars", "m")
