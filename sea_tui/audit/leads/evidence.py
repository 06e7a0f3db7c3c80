"""Whether a region's fresh sample fails more often than the base does.

The evidence is an e-value: the winnings of a bet that is fair, or worse, where there is nothing to
find. The chance that such winnings ever reach 1/α is at most α (Ville), however often one looks.
A fifth of α is staked on the base rate being no higher than it seems, and the rest is shared out
among the regions in the order that they were fixed. So the chance that a run confirms any false
area at all is at most α.
"""

import math
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sea_tui.audit.events import Signal
from sea_tui.audit.node import First
from sea_tui.audit.rates import Rate, clustered

ALPHA = 0.05

_FOR_THE_BASE = 0.2
_EARLY_TESTS = 12  # this many share half of what is left, and all later ones the other half
# Each bet is that the rate lies this share of the way from the null to certainty.
_REGION_BETS = (0.1, 0.2, 0.35, 0.55, 0.8)
_BASE_BETS = (0.04, 0.08, 0.16, 0.3, 0.55, 0.9)
_HALVINGS = 14


class Sample(NamedTuple):
    """How many passages had each (hits, questions). A passage is one draw, however many it has."""

    counts: tuple[tuple[tuple[int, int], int], ...] = ()

    @classmethod
    def of(cls, firsts: Iterable[First], signal: Signal) -> "Sample":
        """`firsts` may be a `Counter` of them."""
        counts: Counter[tuple[int, int]] = Counter()
        for first, passages in Counter(firsts).items():
            if (score := first.score(signal))[1]:
                counts[score] += passages
        return cls(tuple(sorted(counts.items())))

    @property
    def size(self) -> int:
        return sum(passages for _, passages in self.counts)

    @property
    def hits(self) -> float:
        return sum(passages * hits / asked for (hits, asked), passages in self.counts)

    def rate(self) -> Rate | None:
        return clustered(score for score, passages in self.counts for _ in range(passages))


def stake(test: int) -> float:
    """The share of α that belongs to the run's region number `test`, from 1."""
    place = test + _EARLY_TESTS
    return (1 - _FOR_THE_BASE) * _EARLY_TESTS / (place * (place - 1))


@lru_cache(maxsize=4096)
def p_value(region: Sample, base: Sample, test: int) -> float:
    """The least α at which the region is confirmed. It allows for every other region and look."""
    if not region.counts or not base.counts:
        return 1.0
    # The higher the true base rate, the more the base's sample denies it, and the less the
    # region's stands out. The rate at which the two meet is the one hardest to refute.
    low, high, evidence = 0.0, 1.0, -math.inf
    for _ in range(_HALVINGS):
        null = (low + high) / 2
        above, below = _above(region, null) + math.log(stake(test)), _below(base, null)
        evidence = max(evidence, min(above, below))
        low, high = (null, high) if above > below else (low, null)
    return math.exp(-max(0.0, evidence))


@lru_cache(maxsize=64)
def ceiling(base: Sample) -> float:
    """The highest base rate that its sample allows: what a region has to beat."""
    low, high = 0.0, 1.0
    for _ in range(_HALVINGS):
        null = (low + high) / 2
        low, high = (low, null) if _below(base, null) >= -math.log(ALPHA) else (null, high)
    return high


def shortfall(region: Sample, null: float, test: int) -> float:
    """The evidence still lacking, in nats, if the base rate is `null`."""
    return -math.log(ALPHA * stake(test)) - _above(region, null)


def divergence(rate: float, null: float) -> float:
    """The nats that one question adds on average, where `rate` is the truth. None unless higher."""
    if rate <= null:
        return 0.0
    rest = (1 - rate) * math.log((1 - rate) / (1 - null)) if rate < 1 else 0.0
    return rate * math.log(rate / null) + rest


def _above(sample: Sample, null: float) -> float:
    shares = [(hits / asked, passages) for (hits, asked), passages in sample.counts]
    return _winnings(shares, null, _REGION_BETS)


def _below(sample: Sample, null: float) -> float:
    shares = [(1 - hits / asked, passages) for (hits, asked), passages in sample.counts]
    return _winnings(shares, 1 - null, _BASE_BETS) + math.log(_FOR_THE_BASE)


def _winnings(shares: list[tuple[float, int]], null: float, bets: tuple[float, ...]) -> float:
    """The log of the mean winnings of bets that `shares` average more than `null`."""
    logs = [
        sum(count * math.log1p(bet * (share / null - 1)) for share, count in shares) for bet in bets
    ]
    best = max(logs)
    return best + math.log(sum(math.exp(each - best) for each in logs) / len(logs))
