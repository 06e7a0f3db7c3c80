"""A panel on the screen, and the ways to it."""

import os
import re
import shutil
import tomllib
from contextlib import asynccontextmanager

import pytest

import sea_tui
from sea_tui.audit import events
from sea_tui.store import lock
from sea_tui.store.run import Run
from sea_tui.tui.screens.panel.view import PanelView
from tests.support.homes import ended_run, fill, until
from tests.support.panels import EIGHT, scripted_panel
from tests.support.reported import AWKWARD
from tests.support.screens import SIZES, Frames, after, text_of, viewing


@pytest.fixture
def folder(tmp_path):
    scripted_panel(tmp_path / "trio")
    return tmp_path / "trio"


@asynccontextmanager
async def watching(folder, size=SIZES[0], **options):
    async with viewing(PanelView(folder, **options), size) as pilot:
        await until(pilot, "noise")
        yield pilot


@pytest.mark.parametrize("many", [False, True], ids=["three", "eight"])
async def test_it_fits_a_small_screen_and_fills_a_large_one(many, tmp_path, snapshot):
    scripted_panel(tmp_path / "models", *[EIGHT] * many)
    async with watching(tmp_path / "models") as pilot:
        frames = [await after(pilot, "down"), await after(pilot, "right", "right")]
        await pilot.resize_terminal(*SIZES[1])
        frames.append(await after(pilot))
    assert "\n".join(frames) == snapshot(extension_class=Frames)


async def test_a_verdict_on_a_doubtful_key_holds_for_every_testee(folder):
    async with watching(folder, SIZES[1]) as pilot:
        await pilot.press("v")
        await until(pilot, "Doubtful key: 3 testees of the panel picked the same wrong option")
        await pilot.press("r", "escape")
        await until(pilot, "1 rejected")
    rejected = [run.questions(status=["rejected"]) for run in sea_tui.open_panel(folder).runs]
    assert [len(each) for each in rejected] == [1, 1, 1]


async def test_the_whole_panel_is_paused_and_given_a_new_total(folder):
    runs = sea_tui.open_panel(folder).runs
    held = [lock.acquire(run.folder) for run in runs]
    try:
        async with watching(folder) as pilot:
            await pilot.press("space")
            await until(pilot, lambda: text_of(pilot.app).count("paused") >= 4)
            await pilot.press("b", *"900calls", "enter")
            await until(pilot, "of 900 calls")
            assert "Detach: the panel stays paused" in await after(pilot, "q")
    finally:
        for each in held:
            os.close(each)
    assert [run.status()["budget"]["calls"] for run in runs] == [300] * 3


async def test_the_wait_for_a_batch_is_timed_and_one_that_is_left_out_is_named(folder):
    with Run(folder / "wise") as run:
        call = events.CallReserved(10**6, "testee", "ask", 0.25, shipment="out")
        run.record(events.EngineStarted(), call, events.Shipped("out", "testee", "in_progress"))
        with lock.holding(run.folder):
            async with watching(folder) as pilot:
                first = re.search(r"testee's batch: 1 call, \d+ s", text_of(pilot.app))[0]
                await until(pilot, lambda: first not in text_of(pilot.app))
        run.record(events.EngineEnded("stopped", "stopped on request"))
    async with watching(folder) as pilot:
        assert "a batch of 1 call is still out, for at most $0.25" in text_of(pilot.app)
        assert "open its testee" in await after(pilot, "Q")


async def test_read_only_holds_in_a_testees_audit_too(folder):
    async with watching(folder, read_only=True) as pilot:
        assert "This screen is read-only" in await after(pilot, "b")
        await pilot.press("down", "enter")
        await until(pilot, "→ half")
        assert "read-only" in (await after(pilot, "r")).partition("\n")[0]
        assert "panel of 3" in await after(pilot, "q")
    with Run(folder / "half") as run:
        assert not run.state.decisions


async def test_a_lost_run_and_awkward_names_spoil_nothing(tmp_path):
    runs = scripted_panel(tmp_path / "[b]old", area=f"[/][red]{AWKWARD[0]}")
    shutil.rmtree(runs[0])
    async with watching(tmp_path / "[b]old", (120, 40)) as pilot:
        shown = text_of(pilot.app)
    assert "sea · [b]old" in shown and "[/][red]" in shown
    assert "wise unreadable" in shown and "#2 twin" in shown


async def test_home_leads_to_the_panel_and_offers_to_resume_all_of_it(folder):
    async with viewing(None) as pilot:
        await until(pilot, "one of 3 in the panel trio")
        await pilot.press("B")
        await until(pilot, "panel of 3")
        assert "The whole panel" in await after(pilot, "q", "r")
        await pilot.press("p")
        await until(pilot, "Give the new total, and the panel resumes")
        assert "spent already" in await after(pilot, *"30calls", "enter")


async def test_the_form_sets_up_a_panel_with_priors(tmp_path, monkeypatch):
    earlier = ended_run("earlier")
    monkeypatch.chdir(tmp_path)
    started = []
    monkeypatch.setattr("sea_tui.engine.launch.spawn_together", lambda *given: started.append(1))
    async with viewing(None) as pilot:
        await pilot.press("n")
        await until(pilot, "Ready")
        await pilot.press("ctrl+n", "ctrl+n")
        await fill(pilot, **{"testee 2__model": "nonsense", "out": tmp_path / "new"})
        await until(pilot, "testee 2: unknown model")
        await fill(pilot, **{"testee 2__model": "hf:google/flan-t5-base"})
        await pilot.press("ctrl+l")
        await until(pilot, "[ ] earlier")
        await pilot.press("space", "enter")
        await until(pilot, "Ready to start a panel of 2")
        await pilot.press("ctrl+s")
        await until(pilot, "sea panel --out DIR --config FILE")
        await pilot.press("enter")
        await until(pilot, "Saved")
        await pilot.press("ctrl+r")
        await until(pilot, "of 1,000 calls")
    assert started and len(tomllib.loads((tmp_path / "sea.toml").read_text())["testees"]) == 2
    with Run(tmp_path / "new" / "flan-t5-base") as run:
        assert run.state.settings.prior == [str(earlier.resolve())]
