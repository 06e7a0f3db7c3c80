"""Rates with 95% intervals."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Rate:
    value: float
    low: float
    high: float
    count: float  # what it is a share of


def wilson(hits: float, count: float, z: float = 1.96) -> Rate:
    """Wilson's interval for independent trials. `count` must be above zero."""
    share, spread = hits / count, z * z / count
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(max(0.0, spread * share * (1 - share)) + spread**2 / 4) / (1 + spread)
    return Rate(share, max(0.0, centre - half), min(1.0, centre + half), count)


def clustered(groups: Iterable[tuple[float, float]]) -> Rate | None:
    """The pooled rate of (hits, count) groups, such as the questions of each passage.

    Questions that share a passage fail together, so the count is shrunk by the design effect.
    """
    sized = [(hits, count) for hits, count in groups if count]
    if not sized:
        return None
    total = sum(count for _, count in sized)
    share = sum(hits for hits, _ in sized) / total
    size = len(sized)
    effective = float(size)
    if size > 1 and 0 < share < 1:
        residual = sum((hits - share * count) ** 2 for hits, count in sized)
        variance = residual * size / (size - 1) / total**2
        effective = min(total, share * (1 - share) / variance) if variance else total
    z = 1.96 + 2.4 / max(1, size - 1)  # close to Student's t
    return replace(wilson(share * effective, effective, z), value=share, count=total)


def mean_of(values: Sequence[float]) -> Rate:
    """The mean of independent runs, with Student's interval. One run has no spread to show."""
    from scipy.special import stdtrit  # slow to import, and viewers do not need it

    count, mean = len(values), statistics.fmean(values)
    half = stdtrit(count - 1, 0.975) * statistics.stdev(values) / count**0.5 if count > 1 else 0.0
    return Rate(mean, mean - float(half), mean + float(half), count)
