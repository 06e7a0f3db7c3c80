import contextlib
import tempfile
from pathlib import Path

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sea_tui.audit import decisions, events, figures
from sea_tui.audit.fold import begin, fold
from sea_tui.audit.state import RunState
from sea_tui.errors import BadInput
from tests.support.runs import FINDING, KNOWN, Script

PASSAGES = st.lists(
    st.tuples(
        st.lists(st.text("rwwu", min_size=1, max_size=5), min_size=1, max_size=3),
        st.sets(st.integers(0, 5), max_size=2),
    ),
    min_size=1,
    max_size=6,
)
DECISIONS = st.lists(
    st.tuples(
        st.sampled_from(["approve", "reject", "key", "prune", "pin", "undo"]), st.integers(0, 50)
    ),
    max_size=8,
)
TABLES = st.fixed_dictionaries(
    {
        "search": st.fixed_dictionaries({"strategy": st.sampled_from(["paper", "adaptive"])}),
        "review": st.fixed_dictionaries({"mode": st.sampled_from(["off", "findings", "all"])}),
    }
)
quick = settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])


@contextlib.contextmanager
def played(table, passages):
    with tempfile.TemporaryDirectory() as folder:
        made = Script(Path(folder), **table)
        for number, (questions, parents) in enumerate(passages):
            made.passage(f"p{number}", *questions, parents=[f"p{n}" for n in parents if n < number])
        with made.run:
            yield made


def decide(made, action, choice):
    state = made.state
    question = list(state.results)[choice % len(state.results)]
    with contextlib.suppress(BadInput):
        if action == "undo":
            made.record(decisions.undo(state, "me"))
        elif action == "key":
            made.record(decisions.edit(state, "me", question, key=choice % 4))
        elif action in ("prune", "pin"):
            made.record(decisions.mark(state, "me", action, state.results[question].passage))
        else:
            made.record(decisions.review(state, "me", action, [question]))


def picture(state):
    dag = state.dag
    return (
        figures.summary(state, engine_alive=False),
        {id: (each.status, each.review, each.need) for id, each in state.results.items()},
        {id: (dag.standing(id), dag.pi(id), dag.parents(id)) for id in dag.graph},
        (set(state.todo), set(state.pending), set(state.busy)),
    )


@quick
@given(TABLES, PASSAGES, DECISIONS, st.floats(0, 1))
def test_the_state_is_the_same_live_replayed_or_from_a_snapshot(table, passages, made_up, cut):
    with played(table, passages) as made:
        for action, choice in made_up:
            decide(made, action, choice)
            made.state.dag.active_sources()
        first, *rest = made.run.log.read()
        at = int(cut * len(rest))
        whole, saved = begin(first), begin(first)
        fold(whole, rest)
        fold(saved, rest[:at])
        saved = msgspec.msgpack.decode(msgspec.msgpack.encode(saved), type=RunState)
        fold(saved, rest[at:])
        assert picture(whole) == picture(saved) == picture(made.state)


@quick
@given(TABLES, PASSAGES, DECISIONS)
def test_undoing_everything_leaves_no_trace(table, passages, made_up):
    with played(table, passages) as made:
        before = picture(made.state)
        for action, choice in made_up:
            decide(made, action, choice)
        for _ in made_up:
            decide(made, "undo", 0)
        assert picture(made.state) == before


@quick
@given(TABLES, PASSAGES)
def test_a_finding_always_has_three_wrong_askings(table, passages):
    with played(table, passages) as made:
        for question in made.state.results.values():
            wrong = [question.verdict(each) for each in question.askings].count("wrong")
            assert (question.status == "finding") == (wrong >= 3)


def test_a_call_cut_off_by_a_crash_stays_charged_in_full(script):
    made = script()
    made.record(events.CallReserved(1, "generator", "write", 0.02))
    assert figures.summary(made.state, engine_alive=True)["spent_usd"] == 0
    assert figures.summary(made.state, engine_alive=False)["spent_usd"] == 0.02
    made.record(events.EngineStarted())
    told = figures.summary(made.state, engine_alive=True)
    assert (told["spent_usd"], told["lost_calls"]) == (0.02, 1)


def test_unscored_askings_are_counted_and_steer_nothing(script):
    made = script(search={"strategy": "paper"})
    made.passage("a", "uuuuu", "wwuuu")
    assert (made.state.tally.unscored, made.state.tally.sources) == (8, 0)


def test_the_curve_drops_a_rejected_finding(script):
    made = script()
    made.passage("a", FINDING, KNOWN, FINDING, usd=0.5)
    made.record(decisions.review(made.state, "me", "reject", ["a-0"]))
    assert figures.findings_curve(made.state)[1] == pytest.approx((1, 7, 3.5))
