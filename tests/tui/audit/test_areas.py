import json
import os

import pytest

from sea_tui.audit.leads.view import findings_of, leads_of
from sea_tui.store import lock
from sea_tui.store.locations import runs_dir
from sea_tui.store.run import Run
from tests.support.audits import audited
from tests.support.bases import invented_documents, make_base
from tests.support.endpoint import Endpoint
from tests.support.homes import fill, until
from tests.support.leads import Surveyed
from tests.support.screens import SIZES, Frames, after, settled, viewing
from tests.support.world import World


@pytest.fixture
def survey():
    """A live run with a base error rate of a tenth, and one lead."""
    script = Surveyed(runs_dir() / "survey", kb="/bases/wiki")
    script.base("rrrrrrrrrw" * 10)
    script.lead("a1", "Volcanoes", "www")
    held = lock.acquire(script.run.folder)
    with script.run:
        yield script
    os.close(held)


@pytest.fixture
def surveyed(survey):
    """With a lead of each standing."""
    survey.pursue(survey.test("a1", "wwwr" * 5)[:3])
    survey.lead("a2", "Opera [/b]\x1b[2J", "ww")
    survey.test("a2", "wwrw")
    survey.lead("a3", "Tides", "wr")
    survey.lead("a4", "Lutes", "wrrr", dropped=True)
    return survey


def lead(script, id):
    script.run.sync()
    return next(each for each in leads_of(script.state) if each.id == id)


@pytest.mark.parametrize("size", SIZES, ids=lambda size: "{}x{}".format(*size))
async def test_looks(surveyed, snapshot, size):
    steps = {"audit": [], "areas": ["W"], "branch": ["d"], "lead": ["escape", "j"]}
    async with viewing(Run(surveyed.run.folder), size) as pilot:
        for name, keys in steps.items():
            assert await after(pilot, *keys) == snapshot(name=name, extension_class=Frames)


async def test_a_lead_is_called_one_until_it_is_confirmed_and_a_dropped_one_folds_away(survey):
    async with viewing(Run(survey.run.folder)) as pilot:
        page = await after(pilot, "W")
        assert "Lead · Volcanoes" in page and "have missed one" in page
        survey.test("a1", "wwr")
        assert "lead, testing" in await settled(pilot)
        survey.test("a1", "wwwr" * 5)
        survey.lead("a2", "Tides")
        page = await settled(pilot)
        assert "Weak area · Volcanoes" in page and "base 10%" in page and "Tides" in page
        survey.step("a2", dropped=True)
        assert "Tides" not in await settled(pilot)
        assert "Tides" in await after(pilot, "j", "enter")


async def test_an_area_is_renamed_funded_and_dismissed_and_each_is_undone(surveyed):
    before = lead(surveyed, "a1")
    async with viewing(Run(surveyed.run.folder)) as pilot:
        assert "Weak area · Lava" in await after(pilot, "W", "n", *"Lava", "enter")
        assert "give a number" in await after(pilot, "b", "x", "enter")
        assert "30 more questions" in await after(pilot, "backspace", *"30", "enter")
        assert "No weak area is confirmed" in await after(pilot, "x")
        now = lead(surveyed, "a1")
        assert (now.name, now.waiting, now.standing) == ("Lava", 30, "dismissed")
        assert "Weak area · Volcanoes" in await after(pilot, "u", "u", "u")
    assert lead(surveyed, "a1") == before


async def test_an_areas_findings_and_branch_are_shown_alone_and_keep_up_with_it(surveyed):
    async with viewing(Run(surveyed.run.folder)) as pilot:
        screen = pilot.app.screen
        await after(pilot, "W", "enter")
        assert len(screen.stream.rows) == 3
        assert set(screen.dag_tree.rows) == set(lead(surveyed, "a1").passages)
        surveyed.pursue(new := surveyed.test("a1", "w"))
        surveyed.pursue(surveyed.test("a2", "w"))
        await settled(pilot)
        assert screen.stream.rows[3:] == [f"{new[0]}-0"] and new[0] in screen.dag_tree.rows
        assert "Weak area · Volcanoes" in await after(pilot, "escape")
        await after(pilot, "escape")
        assert len(screen.dag_tree.rows) > 100


async def test_rejecting_an_areas_misses_in_review_takes_its_confirmation_back(surveyed):
    async with viewing(Run(surveyed.run.folder)) as pilot:
        assert "Review Volcanoes" in await after(pilot, "W", "v")
        assert "No weak area is confirmed" in await after(pilot, *"r" * 12, "escape")
    assert lead(surveyed, "a2").fresh.count == 4


async def test_the_home_screen_opens_a_runs_areas(surveyed):
    async with viewing(None) as pilot:
        await until(pilot, "1 weak area confirmed")
        await pilot.press("W")
        await until(pilot, "Weak area · Volcanoes")


async def test_a_read_only_viewer_changes_no_area(surveyed):
    async with viewing(Run(surveyed.run.folder, read_only=True)) as pilot:
        assert "is read-only" in await after(pilot, "W", "x")
    assert lead(surveyed, "a1").confirmed


async def test_the_leads_of_another_strategy_are_confirmed_from_the_screen(tmp_path):
    base = make_base(tmp_path / "kb", invented_documents(480))
    with Endpoint(World(knows=lambda title: not title.endswith("comet"))) as server:
        search = {"strategy": "adaptive", "questions": 1}
        audited(tmp_path / "run", base, server, search=search, budget={"calls": 100})
        async with viewing(Run(tmp_path / "run")) as pilot:
            await pilot.press("W")
            await until(pilot, "not confirmed")
            await pilot.press("c")
            await until(pilot, server.url)
            await fill(pilot, budget__calls=300)
            await pilot.press("enter")
            await until(pilot, "1 weak area confirmed, against")
            await until(pilot, "finished")
            assert "Error DAG" in await after(pilot, "escape")
            assert len(pilot.app.screen_stack) == 2
        assert 100 < len(server.sent("ask")) <= 400


async def test_an_areas_findings_are_exported_and_offered_for_a_retest(
    surveyed, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    findings = [each.id for each in findings_of(surveyed.state, lead(surveyed, "a1"))]
    async with viewing(Run(surveyed.run.folder)) as pilot:
        await after(pilot, "W", "T")
        await until(pilot, "Asks the findings in “Volcanoes” again")
        await pilot.press("escape", "E", "enter")
        await until(pilot, "Wrote")
    rows = (tmp_path / "survey-volcanoes.jsonl").read_text().splitlines()
    assert findings and sorted(json.loads(row)["id"] for row in rows) == sorted(findings)
