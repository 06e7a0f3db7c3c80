"""What a run's leads come to as a whole, and what its budget was too small to show."""

from collections.abc import Sequence
from typing import NamedTuple

from sea_tui.audit.events import Signal
from sea_tui.audit.leads.evidence import Sample, ceiling, divergence, shortfall
from sea_tui.audit.leads.view import Lead, base_rate, base_sample
from sea_tui.audit.state import RunState
from sea_tui.wording import counted

CHANCE = 0.75  # of missing, by a guess among four options

_NEAR = 0.05
_SURELY = 0.15  # below chance, at most, is the base rate's lower bound
_ENOUGH = 30  # passages, to say anything of the base rate
_SHARES = (0.01, 0.1)  # of the base
_TO_NOTICE = 3.0  # misses expected in an area beyond its due, for the survey to come upon it
_NOUNS: dict[Signal, str] = {"errors": "error", "declines": "decline"}
_LUCK = 1.6  # times the evidence needed, so that four samples in five bring enough


class Blind(NamedTuple):
    """An area that covers `share` of the base could have been missed at any rate below `rate`."""

    share: float
    rate: float | None  # None: at any rate at all


def guesses(base: Sample) -> bool:
    """Whether it does no better than a guess."""
    if base.size < _ENOUGH or base.hits / base.size < CHANCE - _NEAR:
        return False
    rate = base.rate()
    return rate is not None and rate.low >= CHANCE - _SURELY


def near_chance(state: RunState) -> bool:
    return not state.settings.asks_openly and guesses(base_sample(state))


def blind_spots(state: RunState) -> list[Blind]:
    """A rough guide, from the sizes of the samples that this run could afford."""
    base, design = base_sample(state), state.inquiry.design
    if design is None or (seen := base.rate()) is None:
        return []
    # Units that give no question are no help, and a small base has few others.
    drawn = [node for each in state.inquiry.base if (node := state.nodes.get(each)) and node.first]
    usable = design.units * base.size / len(drawn)
    unasked = max(usable - base.size, usable / 2)  # when an area's test would have begun
    usual, null = base.hits / base.size, ceiling(base)
    lacking = _LUCK * shortfall(Sample(), min(null, 0.999), state.inquiry.tests + 1)

    def found(share: float, rate: float) -> bool:
        fresh = min(share * unasked, base.size / 3) * seen.count / base.size
        noticed = share * base.size * (rate - usual) >= _TO_NOTICE
        return noticed and fresh * divergence(rate, null) >= lacking

    rates = [percent / 100 for percent in range(1, 101)]
    return [Blind(share, next((r for r in rates if found(share, r)), None)) for share in _SHARES]


def conclusion(state: RunState, leads: Sequence[Lead]) -> str:
    """A sentence or three, to stand above the list. `leads` are those of `leads_of`."""
    if signals := [lead.signal for lead in leads if lead.confirmed]:
        rates = (
            f"a base {noun} rate of {rate.value:.0%}"
            for signal, noun in _NOUNS.items()
            if signal in signals and (rate := base_rate(state, signal))
        )
        return f"{counted(len(signals), 'weak area')} confirmed, against {' and '.join(rates)}."
    base = base_sample(state)
    if (rate := base.rate()) is None:
        return "No weak area is confirmed: no lead has been tested on fresh questions."
    if base.size < _ENOUGH:
        return "No weak area is confirmed: too few random questions have been asked to tell."
    usual = f"{rate.value:.0%}"
    if near_chance(state) and rate.low > CHANCE + _NEAR:
        return (
            f"No weak area is confirmed. The testee misses {usual} of random questions, more than "
            f"the {CHANCE:.0%} that guessing would; check the questions' keys and its replies."
        )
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
        f"This budget could have missed one that covers {', or '.join(gaps)}, "
        "or any whose documents share no word, place or subject."
    )
