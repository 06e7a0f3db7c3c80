"""A team's review: who has done what, what is left for whom, and how far they agree."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from functools import cache
from itertools import combinations
from typing import NamedTuple

from sea_tui.audit.events import Decided
from sea_tui.audit.question import Question
from sea_tui.audit.rates import Rate, wilson
from sea_tui.audit.result import Result
from sea_tui.audit.rules import mostly_wrong
from sea_tui.audit.state import Decision, RunState

LEASE = 600.0  # seconds for which a question on someone's screen is kept from the others
VERDICTS = {"approve": "approved", "reject": "rejected"}  # by the action that gives each

_MARGIN = 0.1  # of a spot check's interval, at the least helpful share


class Agreement(NamedTuple):
    questions: int  # with the verdicts of two or more people
    observed: float
    kappa: float | None  # Fleiss's. None: everyone always said the same, so chance explains it all


def verdicts_on(state: RunState, question: str) -> list[Decision]:
    """The approvals and rejections that were not undone, oldest first."""
    return [each for each in state.in_force(question) if each.event.action in ("approve", "reject")]


def spot_checked(state: RunState, result: Result) -> bool:
    """Whether people judged the question because it was drawn at random."""
    judged = result.question.consensus.looked_at
    return judged and any(each.event.spot_check for each in verdicts_on(state, result.id))


def wanted(state: RunState, result: Result) -> int:
    return max(state.settings.review.reviewers, result.question.consensus.wanted)


def awaits(state: RunState, result: Result, who: str) -> bool:
    """Whether the question still needs a verdict that `who` could give."""
    now = result.question.consensus
    over = now.looked_at or now.standing == "rejected" or len(now.voters) >= wanted(state, result)
    return not over and who not in now.voters


def doubtful(state: RunState, who: str) -> list[Result]:
    """The standing questions that most of a panel missed alike, and that `who` could judge."""
    return [
        each
        for each in state.results.values()
        if each.question.wording.doubted
        and not (each.status == "rejected" or each.question.vouched)
        and awaits(state, each, who)
    ]


def hidden_from(state: RunState, result: Result, who: str) -> bool:
    """Whether colleagues' verdicts must be kept from `who`, so that theirs is independent."""
    return wanted(state, result) > 1 and awaits(state, result, who)


def is_secret(state: RunState, decision: Decided, who: str) -> bool:
    """Whether it is such a verdict."""
    return (
        decision.action in VERDICTS
        and decision.who != who
        and any(hidden_from(state, state.results[each], who) for each in decision.targets)
    )


def has_room(state: RunState, result: Result, seat: str, now: float) -> bool:
    """Whether the screen `seat` may take the question, given the others that hold it.

    Of two screens that took it at the same moment, the one that is later in the log gives way.
    """
    so_far, ahead = result.question.consensus, []
    for holder, claim in state.claims.items():
        if claim.question == result.id and now - claim.at < LEASE:
            if holder == seat:
                break
            ahead.append(claim.who)
    if so_far.standing == "disputed":  # it takes one person to settle
        return not ahead
    own = state.claims.get(seat)
    twice = own is not None and own.who in ahead  # one person, at two screens
    return not twice and len({*ahead, *so_far.voters}) < wanted(state, result)


def shuffled(state: RunState, pool: Iterable[Result], purpose: str) -> list[Result]:
    """The same random order on every screen, so that any part that is done is a fair sample."""
    salt = f"{state.settings.seed}/{purpose}/"
    return sorted(pool, key=lambda each: _digest(salt + each.id))


@cache
def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


def in_turn(pool: Iterable[Result]) -> list[Result]:
    """Doubtful keys come first, then those part-way; last, those passed with their passage."""
    places = {"partial": -1, "unseen": 1}

    def place(result: Result) -> tuple[int, int]:
        question = result.question
        wording = question.wordings.get(question.revision)
        return -wording.doubted if wording else 0, places.get(question.consensus.standing, 0)

    return sorted(pool, key=place)


def disputes(state: RunState) -> list[Result]:
    return [
        each for each in state.results.values() if each.question.consensus.standing == "disputed"
    ]


def flagged(state: RunState) -> list[Result]:
    """The findings, with those that people went on to reject."""
    return [
        each
        for each in state.results.values()
        if each.status == "finding" or (each.review == "rejected" and mostly_wrong(each.verdicts()))
    ]


def _touched(state: RunState) -> Iterator[Result]:
    """The questions that people have made any decision on."""
    return filter(None, map(state.results.get, state.decisions_on))


def corrected(state: RunState) -> list[Result]:
    """What was a finding until a person changed its key, its wording or a grade."""

    def as_found(result: Result) -> Result:
        return Result(Question(result.id, result.passage, result.question.original), result.trials)

    return [
        each
        for each in _touched(state)
        if (each.question.edited or each.overruled)
        and not mostly_wrong(each.verdicts())
        and mostly_wrong(as_found(each).verdicts())
    ]


def standings(findings: Iterable[Result]) -> dict[str, int]:
    """They add up to all. `unreviewed` takes in those that are part-way, and those never seen."""
    counts = Counter(each.question.consensus.standing for each in findings)
    apart = {name: counts.pop(name, 0) for name in ("verified", "rejected", "disputed")}
    return {**apart, "unreviewed": counts.total()}


def valid_share(state: RunState) -> Rate | None:
    """The share of the machine's findings that hold, taking the rest to be like those reviewed."""
    findings, mended = flagged(state), corrected(state)
    seen = [each for each in findings if each.question.consensus.looked_at] + mended
    if not seen:
        return None
    counts, total = standings(findings), len(findings) + len(mended)
    share, least = counts["verified"] / len(seen), counts["verified"] / total
    most = least + (counts["unreviewed"] + counts["disputed"]) / total
    # The sample is a large part of the whole, which makes it worth more than its size.
    size = len(seen) / max(1 - len(seen) / total, 1e-9)
    estimate = wilson(share * size, size)
    value, low, high = (min(max(each, least), most) for each in astuple(estimate)[:3])
    return Rate(value, low, high, len(seen))


def spot_check_size(state: RunState) -> int:
    """The configured size, or else enough to know the valid share within ten points.

    What people have decided in other ways is not drawn again, so it cannot count towards it.
    """
    questions = state.tally.questions - state.tally.invalid
    unlimited = (1.96 / 2 / _MARGIN) ** 2
    enough = math.ceil(unlimited * questions / (unlimited + questions - 1))
    gone = sum(
        each.question.consensus.looked_at and not each.reason and not spot_checked(state, each)
        for each in _touched(state)
    )
    return min(questions - gone, state.settings.review.sample or enough)


def agreement(state: RunState) -> Agreement | None:
    """Of each person's first verdict on a question: a later one may follow a colleague's."""
    groups = []
    for question in state.decisions_on.keys() & state.results.keys():
        firsts = {
            each.event.who: each.event.action == "approve"
            for each in reversed(verdicts_on(state, question))
            if each.event.scope in ("", "own")
        }
        if len(firsts) > 1:
            groups.append(list(firsts.values()))
    if not groups:
        return None
    pairs = ([one == other for one, other in combinations(group, 2)] for group in groups)
    observed = math.fsum(sum(each) / len(each) for each in pairs) / len(groups)
    approving = math.fsum(sum(group) / len(group) for group in groups) / len(groups)
    chance = approving**2 + (1 - approving) ** 2
    return Agreement(
        len(groups), observed, (observed - chance) / (1 - chance) if chance < 1 else None
    )


def by_person(state: RunState, viewer: str = "") -> dict[str, dict[str, int]]:
    """Questions by each person's latest verdict on them, busiest person first.

    Verdicts that a `viewer` may not see yet are counted apart, or the counts would give them away.
    """
    people: dict[str, Counter[str]] = {}
    for question in state.decisions_on.keys() & state.results.keys():
        verdicts = [each.event for each in verdicts_on(state, question)]
        for event in {(each.who, each.scope == "final"): each for each in verdicts}.values():
            kind = {"final": "settled", "passage": "unseen"}.get(
                event.scope, VERDICTS[event.action]
            )
            if viewer and is_secret(state, event, viewer):
                kind = "hidden"
            people.setdefault(event.who, Counter())[kind] += 1
    ranked = sorted(people.items(), key=lambda each: (-each[1].total(), each[0]))
    kinds = ("approved", "rejected", "settled", "unseen", *["hidden"] * bool(viewer))
    return {who: {kind: counts[kind] for kind in kinds} for who, counts in ranked}
