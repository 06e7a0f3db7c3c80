"""What a person decides changes what the engine does next."""

import pytest

from sea_tui.audit import decisions
from sea_tui.audit.events import Decided
from sea_tui.audit.settings import Caps
from sea_tui.errors import BadInput
from sea_tui.store.run import Run
from tests.support.audits import new_audit, run_headless, under_way, wait_for
from tests.support.world import World

SMALL_PAPER = {"strategy": "paper", "batch": 4, "questions": 1, "neighbours": 5}


def idle(state):
    return state.activity and "waiting for questions" in state.activity.text


def test_with_review_all_only_approved_questions_cost_a_call(tmp_path, base, server):
    review = {"mode": "all", "ahead": 10}
    with new_audit(tmp_path, base, server, review=review) as run, under_way(run) as watcher:
        state = wait_for(watcher, idle)
        assert not server.sent("ask")
        assert 10 <= len(state.pending) < 15
        yes, no, *_ = state.pending
        watcher.record(decisions.review(state, "me", "reject", [no]))
        watcher.record(decisions.review(state, "me", "approve", [yes]))
        wait_for(watcher, lambda state: state.results[yes].status != "undecided")
    assert [each.id for each in state.results.values() if each.askings] == [yes]
    assert state.ended.ending == "stopped"


def test_unapproved_findings_lead_nowhere(tmp_path, base, server):
    server.script = World(knows=lambda title: False)
    table = {"search": SMALL_PAPER, "review": {"mode": "findings"}, "budget": {"calls": 40}}
    with new_audit(tmp_path, base, server, **table) as run:
        run_headless(run, quiet=True)
        state = run.state
        assert (state.tally.findings, state.dag.graph.number_of_edges()) == (8, 0)
        approved = state.findings()[0]
        run.record(decisions.review(state, "me", "approve", [approved.id]))
        run_headless(run, Caps(calls=80), quiet=True)
        assert {parent for parent, _ in state.dag.graph.edges} == {approved.passage}


def test_a_pruned_source_leads_to_nothing_more_even_if_it_was_planned(tmp_path, base, server):
    server.script = World(knows=lambda title: False)
    with new_audit(tmp_path, base, server, search=SMALL_PAPER, budget={"calls": 25}) as run:
        run_headless(run, quiet=True)
        state = run.state
        assert all(state.nodes[each].pick.parents for each in state.unwritten) and state.unwritten
        pruned = set(state.dag.active_sources())
        tested = set(state.dag.graph)
        run.record(*(decisions.mark(state, "me", "prune", each) for each in pruned))
        run_headless(run, Caps(calls=50), quiet=True)
        later = set(state.dag.graph) - tested
        assert later
        assert not any(pruned.intersection(state.dag.parents(each)) for each in later)


def test_a_pause_holds_every_call_and_a_stop_keeps_those_in_flight(tmp_path, base, server):
    server.latency = 0.05
    with (
        new_audit(tmp_path, base, server, budget={"calls": 9000}) as run,
        under_way(run) as watcher,
    ):
        wait_for(watcher, lambda state: state.tally.tested)
        watcher.record(Decided("pause", "me"))
        state = wait_for(watcher, lambda state: not state.ledger.open)
        with pytest.raises(BadInput, match="another engine"), Run(tmp_path) as second:
            run_headless(second, quiet=True)
        watcher.sync()
        held = len(server.requests)
        assert watcher.condition() == "paused"
        assert state.ledger.next_call - 1 == held
        watcher.record(Decided("resume", "me"))
        wait_for(watcher, lambda state: state.ledger.next_call > held + 5)
    assert state.ledger.lost_calls == 0
    assert state.ledger.usd == pytest.approx(server.spent)


def test_a_lowered_budget_ends_a_live_run(tmp_path, base, server):
    server.latency = 0.02
    with (
        new_audit(tmp_path, base, server, budget={"calls": 9000}) as run,
        under_way(run) as watcher,
    ):
        watcher.record(decisions.budget(watcher.state, "me", Caps(calls=1)))
        assert wait_for(watcher, lambda state: state.ended).ended.ending == "finished"
    assert watcher.state.unwritten


def test_a_topic_is_tested_before_what_was_waiting(tmp_path, base, server):
    with new_audit(tmp_path, base, server, search=SMALL_PAPER, budget={"calls": 5}) as run:
        run_headless(run, quiet=True)
        run.record(decisions.steer(run.state, "me", "comet telescope galaxy"))
        run_headless(run, Caps(calls=20), quiet=True)
    later = [node for node in run.state.nodes.values() if node.tested][1:]
    assert [(node.pick.arm, "comet" in node.title) for node in later] == [("steered", True)] * 3


def test_a_resume_refuses_a_config_for_another_audit(tmp_path, base, server):
    with new_audit(tmp_path, base, server, llm=False, budget={"calls": 2}) as run:
        run_headless(run, quiet=True)
        saved = tmp_path / "config.toml"
        saved.write_text(saved.read_text().replace("openai:scripted", "openai:other"))
        with pytest.raises(BadInput, match="another audit"):
            run_headless(run, quiet=True)
        assert run.condition() == "finished"
