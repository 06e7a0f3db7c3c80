"""Several screens on one run."""

import asyncio
import contextlib
import time

import pytest

from sea_tui.audit import decisions, team
from sea_tui.audit.events import Claimed
from sea_tui.store import log
from sea_tui.store.run import Run
from sea_tui.tui.screens.review import queue
from sea_tui.tui.screens.run.watch import Watch
from tests.support.homes import until
from tests.support.reported import retest
from tests.support.runs import FINDING, KNOWN
from tests.support.screens import after, viewing

PAIRS = {"review": {"reviewers": 2}}


@pytest.fixture(autouse=True)
def claims_are_fresh(steady, monkeypatch):
    monkeypatch.setattr(log, "time", time)


@pytest.fixture
async def sit(monkeypatch):
    """Attaches a person's screen, in a task of its own, and gives a way to press their keys."""
    seats = []

    async def serve(run, inbox):
        async with viewing(run) as pilot:
            while asked := await inbox.get():
                asked[1].set_result(await after(pilot, *asked[0]))

    async def attach(who, script, **how):
        monkeypatch.setenv("SEA_USER", who)
        inbox = asyncio.Queue()
        task = asyncio.create_task(serve(Run(script.folder, **how), inbox))
        seats.append((inbox, task))

        async def press(*keys):
            inbox.put_nowait((keys, page := asyncio.Future()))
            await asyncio.wait([page, task], return_when=asyncio.FIRST_COMPLETED)
            return page.result() if page.done() else task.result()

        await press()
        return press

    yield attach
    for inbox, task in seats:
        inbox.put_nowait(None)
        await task


def judge(script, who, action, id, reason=""):
    script.record(decisions.review(script.now(), who, action, [id], reason))


def held(script):
    return {claim.who: claim.question for claim in script.now().claims.values()}


async def test_three_screens_give_each_finding_of_a_live_run_two_verdicts(opera, sit):
    script = opera(**PAIRS)
    ann, bob, cy = [await sit(who, script) for who in ("ann", "bob", "cy")]
    for press in (ann, bob, cy):
        await press("v")
    assert held(script)["ann"] == held(script)["bob"] != held(script)["cy"]
    for turn in range(6):
        if turn == 2:
            script.passage("late", FINDING)
        for press, key in ((ann, "a"), (bob, "a"), (cy, "r")):
            await press()
            await press(key)
    state = script.now()
    assert [len(team.verdicts_on(state, each.id)) for each in team.flagged(state)] == [2] * 7
    disputes = len(team.disputes(state))
    assert f"disagree on {disputes} questions" in await ann()
    page = await ann("!")
    assert "rejected by cy" in page and "approved by" in page
    await bob("!")
    assert held(script)["ann"] != held(script)["bob"]
    await bob("r")
    await bob("escape")
    for _ in range(disputes - 1):
        await ann("a")
    page = await cy("M")
    assert "6 verified, 1 rejected, 0 disputed, 0 unreviewed" in page
    assert "κ" in page and f"{disputes - 1} settled" in page
    assert not held(script)


def test_the_screen_that_claims_second_moves_on_and_leaving_frees_its_question(opera):
    script = opera()
    with contextlib.closing(Watch(Run(script.folder))) as watch:
        mine = queue.waiting(watch)
        first, second = (each.id for each in mine.to_come()[:2])
        script.record(Claimed("elsewhere", "bob", first))  # this screen has not read it yet
        assert mine.current().id == second
        assert held(script) == {"bob": first, "tester": second}
    assert held(script) == {"bob": first}


async def test_a_read_only_screen_claims_nothing(opera):
    script = opera()
    before = script.now().seq
    async with viewing(Run(script.folder, read_only=True)) as pilot:
        assert "6 left" in await after(pilot, "v", "n")
    assert script.now().seq == before


async def test_a_colleagues_verdict_shows_nowhere_until_ones_own_is_given(new_run):
    script = new_run(**PAIRS)
    script.passage("p", FINDING)
    judge(script, "bob", "reject", "p-0", "nonsense")
    async with viewing(Run(script.folder), (160, 60)) as pilot:
        pages = [
            await after(pilot, *keys) for keys in ([], ["c"], ["escape", "M"], ["escape", "v"])
        ]
        assert all("judged" in page or "1 hidden" in page for page in pages)
        for word in ("nonsense", "1 rejected", "rejected by", "rejected “"):
            assert word not in "".join(pages)
        assert "nonsense" in await after(pilot, "a", "h")


async def test_only_what_the_filter_shows_is_reviewed(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        await after(pilot, "f", "f", "slash", *"baroque", "enter")
        assert "Nothing to review" in await after(pilot, "v", "a", "a", "a")
    assert script.now().decisions_on.keys() == {"opera-0", "opera-1"}


async def test_a_page_is_reviewed_and_listed(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        await pilot.press("D")
        await until(pilot, "In short")
        await after(pilot, "j", "v")
        await until(pilot, "Review Venetian theatres · 2 left")
        await after(pilot, "r", "r", "escape", "f")
        await until(pilot, "Questions · in Venetian theatres")
    assert script.now().decisions_on.keys() == {"venice-0", "venice-1"}


async def test_an_edit_keeps_a_colleagues_key_and_on_a_clash_keeps_what_was_typed(new_run):
    script = new_run()
    script.passage("p", FINDING)
    async with viewing(Run(script.folder)) as pilot:
        await after(pilot, "v", "e", "backspace", *" then?")
        script.record(decisions.edit(script.now(), "bob", "p-0", stem="Where was it?", key=2))
        page = await after(pilot, "enter")
        assert "Where was it?" in page and "open then?" in page
        await after(pilot, "enter")
    draft = script.now().results["p-0"].draft
    assert (draft.stem, draft.key) == ("Where did theatre 0 open then?", 2)


async def test_a_verdict_reaches_the_retest_and_says_so_if_it_cannot(
    new_run, tmp_path, monkeypatch
):
    script = new_run()
    script.passage("p", FINDING, FINDING)
    with retest(script, tmp_path / "again", lambda _: KNOWN * 3).run as again:
        async with viewing(Run(script.folder)) as pilot:
            await after(pilot, "g", "r")
            again.sync()
            assert again.state.results["p-0"].status == "rejected"
            append = log.RunLog.append

            def full(self, *events, **how):
                if self.path.parent == again.folder:
                    raise OSError("no space left")
                return append(self, *events, **how)

            monkeypatch.setattr(log.RunLog, "append", full)
            await after(pilot, "r")
            await until(pilot, "was not told")
