"""What a run's leads come to as a whole, and what its budget was too small to show."""

from collections.abc import Sequence
from typing import NamedTuple

from sea_tui.audit.leads.evidence import Sample, ceiling, divergence, shortfall
from sea_tui.audit.leads.view import Lead, sample_of
from sea_tui.audit.state import RunState
from sea_tui.wording import counted

CHANCE = 0.75  # of missing, by a guess among four options

_NEAR = 0.05
_ENOUGH = 30  # passages, to say anything of the base rate
_SHARES = (0.01, 0.1)  # of the base
_TO_NOTICE = 3.0  # misses expected in an area beyond its due, for the survey to come upon it
_LUCK = 1.6  # times the evidence needed, so that four samples in five bring enough


class Blind(NamedTuple):
    """An area that covers `share` of the base could have been missed at any rate below `rate`."""

    share: float
    rate: float | None  # None: at any rate at all


def guesses(base: Sample) -> bool:
    return base.size >= _ENOUGH and base.hits / base.size >= CHANCE - _NEAR


def near_chance(state: RunState) -> bool:
    base = sample_of(state, state.inquiry.base, "errors")
    return not state.settings.asks_openly and guesses(base)


def blind_spots(state: RunState) -> list[Blind]:
    """A rough guide, from the sizes of the samples that this run could afford."""
    base, design = sample_of(state, state.inquiry.base, "errors"), state.inquiry.design
    if design is None or not base.size:
        return []
    usual, null = base.hits / base.size, ceiling(base)
    lacking = _LUCK * shortfall(Sample(), min(null, 0.999), state.inquiry.tests + 1)

    def found(share: float, rate: float) -> bool:
        fresh = min(share * (design.units - base.size), base.size / 3) * design.questions
        noticed = share * base.size * (rate - usual) >= _TO_NOTICE
        return noticed and fresh * divergence(rate, null) >= lacking

    rates = [percent / 100 for percent in range(1, 101)]
    return [Blind(share, next((r for r in rates if found(share, r)), None)) for share in _SHARES]


def conclusion(state: RunState, leads: Sequence[Lead]) -> str:
    """A sentence or three, to stand above the list. `leads` are those of `leads_of`."""
    base = sample_of(state, state.inquiry.base, "errors")
    confirmed = sum(lead.confirmed for lead in leads)
    if not base.size:
        return "No weak area is confirmed: no lead has been tested on fresh questions."
    if base.size < _ENOUGH and not confirmed:
        return "No weak area is confirmed: too few random questions have been asked to tell."
    usual = f"{base.hits / base.size:.0%}"
    if confirmed:
        return f"{counted(confirmed, 'weak area')} confirmed, against a base error rate of {usual}."
    if near_chance(state):
        return (
            f"The testee is near chance everywhere: it misses {usual} of random questions, and "
            f"guessing would miss {CHANCE:.0%}. No area can be much weaker than the rest."
        )
    gaps = [
        f"{each.share:.0%} of the base "
        + (f"with an error rate under about {each.rate:.0%}" if each.rate else "at any error rate")
        for each in blind_spots(state)
    ]
    return (
        f"No weak area is confirmed, against a base error rate of {usual}. "
        f"This budget could have missed one that covers {', or '.join(gaps)}."
    )
