import pytest

from sea_tui.audit import events, sharing, team
from tests.support.runs import FINDING

LLM = {"generator": {"model": "openai:writer"}, "budget": {"usd": 1.0}}


@pytest.fixture
def runs(script):
    return [script(**LLM) for _ in range(3)]


def test_those_that_took_a_passage_share_its_cost_and_the_caps_never_exceed_the_total(runs):
    for run in runs[:2]:
        run.passage("p", "r")
    runs[0].record(
        events.CallReserved(99, "generator", "write", 0.4, "p"), events.CallSettled(99, 0.4)
    )
    states = [run.state for run in runs]
    assert sharing.fair_transfers(states) == pytest.approx([0.2, -0.2, 0])
    assert sharing.allotments(states, [True, False, True]) == []
    for at, usd in sharing.allotments(states, [True] * 3):
        runs[at].record(events.Allotted(usd))
        assert sum(state.caps.usd for state in states) <= 3
    assert [state.caps.usd for state in states] == pytest.approx([1.2, 0.8, 1])


def test_a_key_that_most_miss_alike_is_checked_again_and_reviewed_first(runs):
    for run, verdicts in zip(runs, [FINDING, FINDING, "r"], strict=True):
        run.passage("p", FINDING if run is runs[0] else "r", verdicts)
    states = [run.state for run in runs]
    runs[0].record(events.Checked("p-0", 0), events.Checked("p-1", 0))
    for at, doubted in list(sharing.doubts(states, sharing.missed(states))):
        runs[at].record(doubted)
    state = states[0]
    assert [(each.status, each.need) for each in state.findings()] == [
        ("finding", ""),
        ("finding", "check"),
    ]
    assert state.nodes["p"].is_source
    assert team.in_turn(state.findings())[0].id == "p-1"
    runs[0].record(events.Checked("p-1", 1))
    assert state.results["p-1"].reason == "the checker disputes the key"
