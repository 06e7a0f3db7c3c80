"""Each screen as text. After a deliberate change: pytest tests/tui --snapshot-update."""

import re

import pytest

from sea_tui.audit import events
from sea_tui.store.run import Run
from tests.support.screens import SIZES, Frames, after, viewing

pytestmark = pytest.mark.parametrize("size", SIZES, ids=lambda size: "{}x{}".format(*size))


@pytest.fixture
def looks(snapshot):
    async def check(pilot, name, *keys):
        text = await after(pilot, *keys)
        text = re.sub(r"(?m) · \d+ s .*$", " · SECONDS", text)  # the time waited
        assert text == snapshot(name=name, extension_class=Frames)

    return check


async def test_audit(opera, looks, size):
    script = opera()
    script.record(events.CallReserved(900, "testee", "ask", 0.4))
    async with viewing(Run(script.folder), size) as pilot:
        await looks(pilot, "live")
        await looks(pilot, "tree", "shift+tab", "j", "p")
        await looks(pilot, "zoom", "z")
        await looks(pilot, "figures", "z", "c")
        await looks(pilot, "filter", "escape", "f")
        await looks(pilot, "find", "f", "slash", "v", "e", "n", "e")
        await looks(pilot, "budget", "escape", "b", "x", "enter")
        await looks(pilot, "topic", "escape", "t", "x", "enter")
        await looks(pilot, "stop", "escape", "Q")
        await looks(pilot, "leave", "escape", "q")


async def test_review(opera, looks, size):
    script = opera(review={"mode": "findings"})
    async with viewing(Run(script.folder), size) as pilot:
        await looks(pilot, "question", "v", "a")
        await looks(pilot, "reason", "R")
        await looks(pilot, "edit", "escape", "e")
        await looks(pilot, "key", "escape", "K")
        await looks(pilot, "done", "escape", *"arAa")


async def test_life(new_run, looks, size):
    script = new_run()
    script.record(events.Activity("loading the testee"))
    async with viewing(Run(script.folder), size) as pilot:
        await looks(pilot, "starting")
        script.passage("opera", "www", "r", usd=0.01)
        script.record(events.CallReserved(900, "testee", "ask", 0.02))
        script.die()
        await looks(pilot, "interrupted")
        script.end("failed", "the endpoint says that the quota is used up; add credit and resume")
        await looks(pilot, "failed")
