import pytest

from sea_tui.audit import decisions, figures
from sea_tui.audit.settings import Caps
from sea_tui.errors import BadInput
from tests.support.runs import FINDING, KNOWN


@pytest.fixture
def family(script):
    """a leads to b, and b to c."""
    made = script(search={"strategy": "adaptive"})
    made.passage("a", FINDING, FINDING, KNOWN)
    made.passage("b", FINDING, FINDING, FINDING, KNOWN, parents=["a"])
    made.passage("c", KNOWN, parents=["b"])
    return made


def decide(made, how, *args, **more):
    made.record(how(made.state, "me", *args, **more))


def test_rejecting_a_finding_demotes_its_source_and_undo_brings_it_back(family):
    state = family.state
    decide(family, decisions.review, "reject", ["b-0", "b-1"], "ambiguous")
    assert (state.tally.findings, state.tally.sources, state.dag.pi("a")) == (3, 1, 0.25)
    assert state.dag.active_sources() == ["a"]
    decide(family, decisions.undo)
    assert (state.tally.findings, state.tally.sources, state.dag.pi("a")) == (5, 2, 0.375)


def test_a_decision_records_who_and_when(family):
    decide(family, decisions.review, "approve", ["a-0"])
    (decision,) = family.state.in_force("a-0")
    assert (decision.event.who, decision.at) == ("me", family.state.updated_at)


def test_undo_walks_back_through_every_decision(family):
    state = family.state
    decide(family, decisions.review, "approve", ["a-0"])
    decide(family, decisions.review, "reject", ["a-0"])
    decide(family, decisions.budget, Caps(usd=3))
    decide(family, decisions.mark, "prune", "a")
    seen = []
    for _ in range(4):
        decide(family, decisions.undo)
        seen.append((dict(state.marks), state.caps.usd, state.results["a-0"].review))
    assert seen == [
        ({}, 3, "rejected"),
        ({}, None, "rejected"),
        ({}, None, "approved"),
        ({}, None, None),
    ]
    with pytest.raises(BadInput, match="no decision to undo"):
        decisions.undo(state, "me")


def test_a_budget_replaces_only_the_cap_that_it_names(family):
    decide(family, decisions.budget, Caps(usd=3))
    assert family.state.caps == Caps(usd=3, calls=1000)


def test_a_corrected_key_rescores_the_askings(family):
    decide(family, decisions.edit, "a-0", key=1)
    question = family.state.results["a-0"]
    assert (question.status, len(question.askings)) == ("known", 3)


def test_new_wording_is_asked_afresh_and_undo_recovers_the_old_askings(family):
    question = family.state.results["a-0"]
    decide(family, decisions.edit, "a-0", stem="In which city did it open?")
    assert (question.status, question.askings, list(family.state.todo)) == (
        "undecided",
        [],
        ["a-0"],
    )
    decide(family, decisions.undo)
    assert (question.status, len(question.askings), family.state.todo) == ("finding", 3, {})


def test_an_edit_cannot_leave_a_question_unaskable(family):
    with pytest.raises(BadInput, match="four different options"):
        decisions.edit(family.state, "me", "a-0", options=["x", "X", "y", "z"])


def test_pruning_a_branch_takes_its_descendants_and_restoring_returns_them(family):
    decide(family, decisions.mark, "prune", "a", branch=True)
    assert family.state.dag.active_sources() == []
    decide(family, decisions.mark, "restore", "a", branch=True)
    assert family.state.dag.active_sources() == ["a", "b"]


def test_a_pruned_source_gains_no_child_from_a_pick_that_it_shared(family):
    decide(family, decisions.mark, "prune", "a")
    family.passage("d", KNOWN, parents=["a", "b"])
    assert family.state.dag.parents("d") == ["b"]


def test_restoring_what_pi_pruned_pins_it(script):
    made = script(search={"strategy": "paper"})
    made.passage("a", "wwwww")
    made.passage("b", "rrrrr", parents=["a"])
    assert made.state.dag.standing("a") == "weak"
    decide(made, decisions.mark, "restore", "a")
    assert made.state.dag.standing("a") == "pinned"


def test_under_review_a_finding_counts_but_steers_only_once_approved(script):
    made = script(review={"mode": "findings"})
    made.passage("a", FINDING, FINDING, KNOWN)
    tally = made.state.tally
    assert (tally.findings, tally.pending, tally.sources) == (2, 2, 0)
    decide(made, decisions.review_passage, "approve", "a")
    assert made.state.dag.active_sources() == ["a"]


def test_the_pass_rate_of_spot_checks_leaves_out_chosen_reviews(family):
    decide(family, decisions.review, "reject", ["a-0"])
    decide(family, decisions.review, "approve", ["b-0"], spot_check=True)
    assert figures.human_pass_rate(family.state).value == 0.5
    assert figures.human_pass_rate(family.state, spot_checks=True).value == 1


def test_an_unknown_id_is_named(family):
    with pytest.raises(BadInput, match="no question 'a'"):
        decisions.review(family.state, "me", "approve", ["a"])
