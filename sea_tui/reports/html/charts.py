"""The geometry of the report's charts, in SVG units."""

import math
from collections import Counter, defaultdict
from itertools import accumulate
from typing import NamedTuple

from sea_tui.analysis.records import Record
from sea_tui.audit.figures import findings_curve
from sea_tui.audit.node import Node
from sea_tui.audit.state import RunState

# How a passage was come by. The word "random" is kept for the one sample that gives a fair rate.
WAYS = {"sample": "in the random sample", "start": "at a starting point", "sought": "by the search"}

_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 500, 12, 212
_MOST_POINTS = 300


class Axis(NamedTuple):
    """From zero to a round number, laid between two SVG coordinates."""

    step: float
    steps: int
    start: float
    end: float

    @classmethod
    def up_to(cls, most: float, start: float, end: float, *, whole: bool = True) -> "Axis":
        rough = max(most / 5, 1 if whole else 1e-9)
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
        return cls(step, max(1, math.ceil(most / step - 1e-9)), start, end)

    def at(self, value: float) -> float:
        return round(self.start + (self.end - self.start) * value / self.step / self.steps, 1)

    def ticks(self, prefix: str = "") -> list[tuple[float, str]]:
        digits = max(0, -math.floor(math.log10(self.step)))
        digits = max(digits, 2) if digits and prefix == "$" else digits
        values = (self.step * number for number in range(self.steps + 1))
        return [(self.at(value), f"{prefix}{value:,.{digits}f}") for value in values]


def way_of(node: Node) -> str:
    if node.control:
        return "sample"
    return "start" if node.pick.arm == "random" else "sought"


def findings_per_step(state: RunState) -> Record:
    """A bar a step, stacked by how the passages were come by. The key's counts add up to all."""
    steps: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for node in state.nodes.values():
        if node.tested:
            steps[node.step][way_of(node)] += node.tally.findings
    last = max(steps, default=1)
    y = Axis.up_to(max((each.total() for each in steps.values()), default=0), _BOTTOM, _TOP)
    slot = (_RIGHT - _LEFT) / last
    width = min(48, slot * (0.75 if slot > 4 else 1))
    every = int(Axis.up_to(last / 2, 0, 1).step)

    def centre(step: int) -> float:
        return round(_LEFT + slot * (step - 0.5), 2)

    def stack(counts: Counter[str]) -> list[Record]:
        tops = accumulate(counts[way] for way in WAYS)
        return [
            {"way": way, "y": y.at(top), "height": round(_BOTTOM - y.at(counts[way]), 1)}
            for way, top in zip(WAYS, tops, strict=True)
            if counts[way]
        ]

    return {
        "bars": [
            {"step": step, "x": round(centre(step) - width / 2, 2)}
            | {"findings": steps[step].total(), "parts": stack(steps[step])}
            for step in sorted(steps)
        ],
        "key": [
            {"way": way, "words": words, "findings": sum(each[way] for each in steps.values())}
            for way, words in WAYS.items()
            if any(way in each for each in steps.values())
        ],
        "width": round(width, 2),
        "x": [(centre(step), str(step)) for step in range(every, last + 1, every)],
        "y": y.ticks(),
    }


def findings_against_cost(state: RunState) -> list[Record]:
    """Against testee calls and, if anything was paid, against dollars."""
    curve = findings_curve(state)
    curve = [*curve[: -1 : 1 + len(curve) // _MOST_POINTS], curve[-1]]
    y = Axis.up_to(curve[-1].findings, _BOTTOM, _TOP)
    costs: dict[str, list[float]] = {"calls": [point.calls for point in curve]}
    if state.ledger.usd:
        costs["dollars"] = [point.usd for point in curve]
    charts = []
    for unit, spent in costs.items():
        x = Axis.up_to(spent[-1], _LEFT, _RIGHT, whole=unit == "calls")
        points = (f"{x.at(c)},{y.at(p.findings)}" for c, p in zip(spent, curve, strict=True))
        charts.append(
            {
                "unit": unit,
                "line": " ".join(points),
                "end": x.at(spent[-1]),
                "x": x.ticks("$" if unit == "dollars" else ""),
                "y": y.ticks(),
            }
        )
    return charts
