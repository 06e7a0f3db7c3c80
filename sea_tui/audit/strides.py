"""How a batched audit spreads its budget over few round trips.

A stride is a number of the strategy's steps that are planned at once, from the results before it.
"""

import math

from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Role

LEAST_LEFT = 0.05  # of the budget: less is not worth more round trips

_FIRST = 0.1  # of the audit
_GROWTH = 1.5  # times all that came before
_SURVEY = 0.1  # of the audit, in each: a lead takes several strides to become an area
_FEWEST, _MOST = 24, 10_000  # passages
_HELD = 5  # times a call's cost, roughly, is reserved for it


def next_stride(settings: Settings, picked: float, more: float) -> float:
    """Its passages, when the budget should reach `more` beyond those `picked`."""
    if settings.search.batch:
        return min(more, settings.search.batch)
    total = picked + more
    surveys = settings.search.method.surveys
    wanted = max(_FEWEST, total * _SURVEY if surveys else max(total * _FIRST, picked * _GROWTH))
    return min(_MOST, more if more < 1.5 * wanted else wanted)


def learns_early(settings: Settings) -> bool:
    """Whether a stride follows from first askings, while their misses are still being confirmed.

    A finding that awaits review must steer nothing, so a reviewed audit waits for the findings.
    """
    return settings.search.method.asking == "once" and settings.review.mode == "off"


def round_trips(settings: Settings, passages: float, usd: float | None) -> int:
    """About how many an audit of so many `passages` takes, if they cost `usd`."""
    batched = settings.batched

    def trips(*roles: Role) -> int:
        return sum(role in batched for role in roles)

    asking = trips("testee", "judge")
    if settings.retest:
        each, last = asking * (1 if settings.retest.mode == "open-book" else 3), 0
    elif settings.search.method.asking == "all":
        each, last = trips("generator", "generator", "checker") + asking, 0
    else:
        each, last = trips("generator", "checker") + asking, 2 * trips("generator") + 3 * asking
        if not learns_early(settings):
            each, last = each + last, 0

    # Only so much can be reserved at once, so a stride late in the budget takes longer.
    cap = settings.budget.usd
    covered = passages * cap / usd if cap and usd else math.inf
    total, picked = float(last), 0.0
    while passages - picked > max(0.5, LEAST_LEFT * min(passages, covered) * (picked > 0)):
        left = covered - picked
        stride = passages if settings.retest else next_stride(settings, picked, passages - picked)
        picked += stride
        spent = math.log(left / max(left - stride, LEAST_LEFT * covered)) if left < math.inf else 0
        total += max(each, spent / -math.log1p(-1 / _HELD))
    return math.ceil(total)
