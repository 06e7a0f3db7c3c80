"""Several people review one run."""

import random

import pytest

from sea_tui.audit import decisions, figures, team
from sea_tui.audit.events import Claimed, Decided
from sea_tui.errors import BadInput
from tests.support.runs import FINDING, KNOWN


def judge(run, who, action, id="p-0", **how):
    run.record(decisions.review(run.state, who, action, [id], **how))
    return run.state.results[id].question.consensus.standing


@pytest.fixture
def run(script):
    made = script()
    made.passage("p", FINDING, FINDING, KNOWN)
    return made


@pytest.fixture
def pair(script):
    made = script(review={"reviewers": 2})
    made.passage("p", FINDING, FINDING, KNOWN)
    return made


def test_a_disagreement_is_a_dispute_until_it_is_settled(run):
    result = run.state.results["p-0"]
    assert [judge(run, "ann", "approve"), judge(run, "bob", "reject")] == ["verified", "disputed"]
    assert (team.disputes(run.state), result.status, result.review) == ([result], "finding", None)
    assert judge(run, "cy", "reject", settle=True) == result.status == "rejected"
    assert judge(run, "dee", "approve") == "rejected"
    assert [each.event.who for each in team.verdicts_on(run.state, "p-0")] == [
        "ann",
        "bob",
        "cy",
        "dee",
    ]
    run.record(decisions.undo(run.state, "cy", own=True))
    assert team.disputes(run.state) == [result]


def test_a_person_may_change_their_own_mind(run):
    assert [judge(run, "ann", each) for each in ("approve", "reject")] == ["verified", "rejected"]


def test_verdicts_stored_by_the_last_release_keep_their_result(run):
    run.record(Decided("reject", "ann", ("p-0",)), Decided("approve", "bob", ("p-0",)))
    assert run.state.results["p-0"].review == "approved"


def test_one_of_two_verdicts_has_no_effect_and_is_hidden(pair):
    state, result = pair.state, pair.state.results["p-0"]
    assert (judge(pair, "ann", "reject"), result.status) == ("partial", "finding")
    assert [team.hidden_from(state, result, who) for who in ("ann", "bob")] == [False, True]
    assert [team.awaits(state, result, who) for who in ("ann", "bob")] == [False, True]
    assert judge(pair, "bob", "reject") == result.status == "rejected"
    assert not team.hidden_from(state, result, "cy")


def test_a_verdict_on_a_passage_overwrites_nobody_and_verifies_nothing(run):
    judge(run, "ann", "approve")
    run.record(decisions.review_passage(run.state, "bob", "approve", "p"))
    told = figures.review_fields(run.state)
    assert told["findings"] == {"verified": 1, "rejected": 0, "disputed": 0, "unreviewed": 1}
    assert told["people"]["bob"] == {"approved": 0, "rejected": 0, "settled": 0, "unseen": 2}
    assert figures.human_pass_rate(run.state).count == 1
    assert judge(run, "cy", "reject", "p-1") == "rejected"
    run.record(decisions.review_passage(run.state, "bob", "reject", "p"))
    assert [each.review for each in run.state.results.values()] == [
        "approved",
        "rejected",
        "rejected",
    ]


def test_a_verdict_on_a_passage_takes_no_reviewers_place(pair):
    state, result = pair.state, pair.state.results["p-0"]
    pair.record(decisions.review_passage(state, "ann", "reject", "p"))
    assert judge(pair, "bob", "approve") == "partial"
    assert team.awaits(state, result, "ann") and team.has_room(state, result, "1", 0)
    assert judge(pair, "ann", "approve") == "verified"


def test_nothing_tells_the_last_reviewer_that_the_others_disagree(script):
    run = script(review={"reviewers": 3})
    run.passage("p", FINDING)
    assert [judge(run, "ann", "approve"), judge(run, "bob", "reject")] == ["partial"] * 2
    counts = team.by_person(run.state, "cy")["bob"]
    assert (counts["rejected"], counts["hidden"]) == (0, 1)
    assert judge(run, "cy", "approve") == "disputed"


def test_a_finding_that_a_corrected_key_overturns_lowers_the_valid_share(run):
    judge(run, "ann", "approve")
    run.record(decisions.edit(run.state, "ann", "p-1", key=1))
    judge(run, "ann", "approve", "p-1")
    assert team.valid_share(run.state).value == 0.5


def test_a_spot_check_asks_for_no_more_than_can_still_be_drawn(script):
    run = script()
    run.passage("p", *[FINDING] * 5)
    assert team.spot_check_size(run.state) == 5
    run.record(
        decisions.review(run.state, "ann", "approve", ["p-0"]),
        decisions.review(run.state, "ann", "reject", ["p-1"]),
        decisions.review(run.state, "ann", "reject", ["p-2"], spot_check=True),
    )
    assert team.spot_check_size(run.state) == 3


def test_the_later_of_two_claims_gives_way_and_a_stale_one_lapses(run):
    run.record(Claimed("1", "ann", "p-0"), Claimed("2", "bob", "p-0"))
    state, result = run.state, run.state.results["p-0"]
    assert [team.has_room(state, result, seat, state.updated_at) for seat in "12"] == [True, False]
    assert team.has_room(state, result, "2", state.updated_at + team.LEASE + 1)


@pytest.mark.parametrize(("copying", "kappa"), [(0.0, 0.0), (0.6, 0.6), (1.0, 1.0)])
def test_agreement_is_corrected_for_chance(script, copying, kappa):
    run, chance = script(review={"reviewers": 2}), random.Random(1)
    run.passage("p", *[""] * 600)
    verdicts = []
    for id in run.state.results:
        first, other = chance.choices(["approve", "reject"], [4, 1], k=2)
        second = first if chance.random() < copying else other
        verdicts += [
            decisions.review(run.state, *each, [id]) for each in (("ann", first), ("bob", second))
        ]
    run.record(*verdicts)
    agreement = team.agreement(run.state)
    assert (agreement.questions, agreement.kappa) == (600, pytest.approx(kappa, abs=0.09))
    assert agreement.observed > 0.6


def test_the_valid_share_narrows_to_the_truth_as_findings_are_reviewed(script):
    run = script()
    run.passage("p", *[FINDING] * 20)
    shares = []
    for number in range(20):
        judge(run, "ann", "reject" if number % 4 == 0 else "approve", f"p-{number}")
        shares.append(team.valid_share(run.state))
    assert all(each.low <= 0.75 <= each.high for each in shares)
    assert (shares[-1].low, shares[-1].high, shares[3].high - shares[3].low > 0.4) == (
        0.75,
        0.75,
        True,
    )


def test_a_new_wording_keeps_the_key_that_a_colleague_corrected_meanwhile(run):
    state, opened = run.state, run.state.results["p-0"].draft
    run.record(decisions.edit(state, "bob", "p-0", key=2))
    run.record(decisions.edit(state, "ann", "p-0", stem="Where, then?", key=0, seen=opened))
    assert (state.results["p-0"].draft.stem, state.results["p-0"].draft.key) == ("Where, then?", 2)
    with pytest.raises(BadInput, match=r"changed the answer.*Lyon"):
        decisions.edit(state, "cy", "p-0", key=1, seen=opened)
