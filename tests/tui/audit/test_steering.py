import pytest

from sea_tui.audit import events
from sea_tui.audit.settings import Caps
from sea_tui.store.run import Run
from sea_tui.tui.shell.messages import open_run
from tests.support.audits import new_audit, wait_for
from tests.support.bases import make_base
from tests.support.endpoint import Endpoint
from tests.support.runs import FINDING, KNOWN
from tests.support.screens import after, settled, viewing


async def test_a_passage_with_two_parents_is_listed_once_and_links_to_the_other(opera):
    async with viewing(Run(opera().folder), (130, 24)) as pilot:
        tree = pilot.app.screen.dag_tree
        assert tree.rows.count("grimani") == 1
        text = await after(pilot, "shift+tab", "l", "l")
        assert "+1↖" in text
        assert "near “Venetian theatres”, “Castrato”" in text
        assert "4 testee calls, $0.16" in text
        await pilot.press("m")
        assert tree.selected == "castrato"
        await pilot.press("minus", "m")
        assert tree.selected == "grimani"
        await pilot.press("h", "h")
        assert (tree.selected, "grimani" in tree.rows) == ("venice", False)


async def test_the_cursor_stays_on_its_passage_as_the_tree_grows(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        await pilot.press("shift+tab", "G")
        script.passage("harp", FINDING, parents=["opera"])
        await after(pilot, "p")
        await after(pilot, "i")
    assert [each.event.targets for each in script.now().decisions.values()] == [("tides",)] * 2


async def test_a_branch_deeper_than_the_recursion_limit_keeps_its_titles(new_run):
    script = new_run()
    for depth in range(1100):
        script.passage(f"p{depth}", FINDING, parents=[f"p{depth - 1}"] * bool(depth))
    async with viewing(Run(script.folder)) as pilot:
        text = await after(pilot, "d")
        assert pilot.app.screen.watched.dag.reach("p0") == 1099
    assert "›1099 " in text
    assert "· Title p1099" in text


async def test_pruning_restoring_and_pinning(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        await after(pilot, "shift+tab", "j", "P")
        assert script.now().marks == {"venice": "pruned", "grimani": "pruned"}
        await after(pilot, "s")
        assert script.now().marks == {"grimani": "pruned"}
        assert "not pruned" in await after(pilot, "s")
        assert "★ Venetian" in await after(pilot, "S", "i")
        assert script.now().marks == {"venice": "pinned"}
        await after(pilot, "i")
        assert script.now().marks == {}


async def test_restoring_what_pi_pruned_pins_it(new_run):
    script = new_run(search={"strategy": "paper"})
    script.passage("opera", "wwwww")
    script.passage("lute", KNOWN * 5, parents=["opera"])
    async with viewing(Run(script.folder)) as pilot:
        assert "pruned automatically" in await after(pilot, "shift+tab")
        await after(pilot, "s")
    assert script.now().dag.active_sources() == ["opera"]


async def test_budget_pause_and_stop(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        assert "of $9.00" in await after(pilot, "b", *"9usd", "enter")
        assert "‖ paused" in await after(pilot, "space")
        assert "● running" in await after(pilot, "space", "Q", "c")
        assert not script.now().stopping
        assert "stopping, once" in await after(pilot, "Q", "s")
    assert script.now().stopping
    assert script.state.caps.usd == 9


async def test_a_batch_is_written_off_only_by_its_own_key(opera):
    script = opera()
    script.record(
        events.Shipped("lost", "testee", "in_progress"),
        events.CallReserved(10**6, "testee", "ask", 0.25, shipment="lost"),
    )
    script.end("failed", "no such batch")
    spent = script.now().ledger.usd
    async with viewing(Run(script.folder)) as pilot:
        assert "A batch of 1 call is still out, for at most $0.25" in await after(pilot, "Q")
        await after(pilot, "enter")
        assert script.now().shipping.out
        assert "Wrote off 1 call, at $0.25" in await after(pilot, "Q", "w")
        assert "The audit is not running" in await after(pilot, "Q")
    assert script.now().ledger.usd == pytest.approx(spent + 0.25)


async def test_no_batch_is_written_off_that_the_question_did_not_name(opera):
    script = opera()
    script.record(events.Shipped("lost", "testee", "in_progress"))
    script.end("stopped", "")
    async with viewing(Run(script.folder)) as pilot:
        await after(pilot, "Q")
        with Run(script.folder) as run:
            run.record(events.Shipped("later", "testee", "in_progress"))
        assert "Nothing was changed" in await after(pilot, "w")
    assert len(script.now().shipping.out) == 2


@pytest.mark.parametrize(
    ("keys", "left", "stopping"),
    [
        (["q", "escape"], False, False),
        (["q", "enter"], True, False),
        (["q", "s"], True, True),
        (["v", "ctrl+c", "s"], True, True),
        (["ctrl+c", "ctrl+c"], True, False),
    ],
)
async def test_leaving_asks_whether_to_detach_or_stop(opera, keys, left, stopping):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        await pilot.press(*keys)
        assert (pilot.app.return_code == 0) == left
    assert script.now().stopping == stopping


async def test_leaving_a_run_opened_over_another_goes_back_to_it(opera, new_run):
    second = new_run()
    second.end("stopped", "stopped on request")
    async with viewing(Run(opera().folder)) as pilot:
        open_run(pilot.app, second.folder)
        assert "Stopped on request" in await settled(pilot)
        assert "Teatro Grimani" in await after(pilot, "q")


async def test_a_search_of_the_base_sends_the_audit_to_a_passage(opera, tmp_path):
    documents = [
        {"title": "Volcano", "text": "Molten rock erupts from the crater as lava and ash. " * 9},
        {"title": "Violin", "text": "The bow is drawn across four strings to make music. " * 9},
    ]
    script = opera()
    script.record(events.EngineReady(str(make_base(tmp_path / "kb", documents))))
    async with viewing(Run(script.folder)) as pilot:
        assert "Volcano  Molten rock" in await after(pilot, "t", *"-lava", "enter")
        await after(pilot, "j", "enter", "t", *"lava", "enter")
        await after(pilot, "enter")
    passage, words = script.now().steers.values()
    assert passage.startswith("Volcano: Molten rock")
    assert words == "lava"


async def test_an_interrupted_run_resumes_and_a_finished_one_takes_a_new_budget(tmp_path):
    with Endpoint() as server:
        base, budget = make_base(tmp_path / "kb"), {"calls": 5}
        with new_audit(tmp_path / "run", base, server, budget=budget) as run:
            async with viewing(Run(run.folder)) as pilot:
                assert "Interrupted" in await settled(pilot)
                assert server.url in await after(pilot, "space")
                await after(pilot, "enter")
                wait_for(run, lambda state: state.ended and not run.engine_alive())
                assert "calls are used · b raises the budget" in await settled(pilot)
                assert "spent already" in await after(pilot, "b", *"5calls", "enter")
                await after(pilot, "home", "1", "enter")
                await after(pilot, "enter")
                wait_for(run, lambda state: state.ended and not run.engine_alive())
                assert run.state.caps == Caps(usd=50, calls=15)
        assert len(server.sent("ask")) == 15


async def test_a_resume_that_cannot_start_says_why(opera):
    script = opera()
    script.die()
    (script.folder / "config.toml").write_text("not toml")
    async with viewing(Run(script.folder)) as pilot:
        assert "The audit was not resumed" in await after(pilot, "space")
