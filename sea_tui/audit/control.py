"""The control arm's error rate, corrected for the questions that were thrown out.

Misses get a scrutiny that right answers do not: the checker sees every one, and people review
findings. Dropping the bad questions among misses alone would leave the rate too low. So each
question that escaped a scrutiny counts only for its chance of passing it. That chance is measured
on a sample. Until the sample says otherwise, the rate takes bad questions to be as common there as
among the misses, and its interval reaches to their being absent.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sea_tui.audit.node import Node
from sea_tui.audit.rates import Rate, clustered, wilson
from sea_tui.audit.result import Result, Verdict
from sea_tui.audit.rules import mostly_wrong
from sea_tui.audit.state import RunState
from sea_tui.audit.team import spot_checked

_PRIOR = 2  # questions' worth of belief that the misses' share of bad ones holds for the rest
_MOST_ASSUMED = 0.5
_MEASURED = 15  # in a smaller sample the bad share is a range of assumptions, not an estimate


class _Asked(NamedTuple):
    hit: bool
    unchecked: bool
    unreviewed: bool


@dataclass
class _Scrutiny:
    """Counts of the checker's work, or of people's."""

    suspects: int = 0
    bad_suspects: int = 0
    others: int = 0
    bad_others: int = 0
    sampled: int = 0  # of the others, looked at whatever the testee had answered
    bad_sampled: int = 0

    def note(self, *, suspect: bool, sampled: bool, bad: bool) -> None:
        if suspect:
            self.suspects += 1
            self.bad_suspects += bad
        elif sampled:
            self.sampled += 1
            self.bad_sampled += bad
        else:
            self.others += 1
            self.bad_others += bad

    def passing(self) -> tuple[float, float, float]:
        """The share that would pass among those not looked at: likeliest, least and most."""
        if not self.bad_suspects and not self.bad_sampled:
            return 1.0, 1.0, 1.0
        among_misses = wilson(self.bad_suspects, self.suspects or 1)
        assumed = min(among_misses.value, _MOST_ASSUMED)
        bad = (self.bad_sampled + _PRIOR * assumed) / (self.sampled + _PRIOR)
        seen = wilson(self.bad_sampled, self.sampled) if self.sampled else Rate(0, 0, 1, 0)
        most = max(bad, min(seen.high, among_misses.high))
        # Those that a person threw out by choice are part of the bad share, and are gone already.
        left = 1 - self.bad_others / (self.others or 1) or 1.0
        likeliest, least, greatest = (
            min(1.0, (1 - share) / left) for share in (bad, most, min(bad, seen.low))
        )
        return likeliest, least, greatest


def fair_rate(state: RunState, nodes: Iterable[Node], of: Verdict) -> Rate | None:
    """The share of first askings on `nodes` that had the verdict `of`."""
    checker, people = _Scrutiny(), _Scrutiny()
    groups = [
        [asked for each in results if (asked := _weigh(state, each, of, checker, people))]
        for results in map(state.results_of, nodes)
    ]

    def rate(checked: float, reviewed: float) -> Rate | None:
        weighed = (
            [(each.hit, checked**each.unchecked * reviewed**each.unreviewed) for each in group]
            for group in groups
        )
        return clustered(
            (sum(weight for hit, weight in group if hit), sum(weight for _, weight in group))
            for group in weighed
        )

    shares = list(zip(checker.passing(), people.passing(), strict=True))
    likeliest = rate(*shares[0])
    if likeliest is None or len(set(shares)) == 1:
        return likeliest
    value = likeliest.value
    bounds = [likeliest, *filter(None, (rate(*pair) for pair in shares[1:]))]
    if any(each.bad_suspects and each.sampled < _MEASURED for each in (checker, people)):
        low, high = min(each.low for each in bounds), max(each.high for each in bounds)
    else:  # two independent sampling errors
        values = [each.value for each in bounds]
        low = value - math.hypot(value - likeliest.low, value - min(values))
        high = value + math.hypot(likeliest.high - value, max(values) - value)
    return Rate(value, max(0.0, low), min(1.0, high), sum(map(len, groups)))


def _weigh(
    state: RunState, result: Result, of: Verdict, checker: _Scrutiny, people: _Scrutiny
) -> _Asked | None:
    """Count the question's scrutiny. It is returned if it stands."""
    question, verdicts = result.question, result.verdicts()
    if not verdicts or not result.draft.answerable or question.outdated:
        return None
    missed = mostly_wrong(verdicts)
    suspect = missed or (state.rules.asking == "once" and verdicts[0] == "wrong")
    checked = question.checked is not None
    if checked and (suspect or question.sampled):
        checker.note(suspect=suspect, sampled=True, bad=bool(result.reason))
    if result.reason:
        return None
    drawn = spot_checked(state, result)
    people.note(suspect=missed, sampled=drawn, bad=question.review == "rejected")
    if question.review == "rejected":
        return None
    return _Asked(
        verdicts[0] == of,
        not (checked or suspect or question.vouched),
        not (missed or drawn),
    )
