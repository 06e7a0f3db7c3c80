"""Sets finished audits side by side: their yield, its spread over documents, and its sources."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sea_tui.audit.figures import Point, findings_curve
from sea_tui.audit.rates import Rate, mean_of
from sea_tui.audit.state import RunState
from sea_tui.bench.replay import skill_of
from sea_tui.bench.text import plot
from sea_tui.wording import table

BASELINE = "paper"

# What asking once gains over the baseline, and what searching then adds.
_SPLIT = {"asking": ("random-once", BASELINE), "searching": ("adaptive", "random-once")}


class Result(NamedTuple):
    """What a comparison keeps of one run."""

    curve: list[Point]
    first_missed: float  # the share of questions whose first asking was wrong
    documents: list[int]  # the findings in each
    control_findings: int
    isolated_findings: int  # of those, in a document that no other source is in
    forecasts: list[tuple[float, bool]]  # of the control arm: predicted error, and if a source

    @classmethod
    def of(cls, state: RunState) -> "Result":
        nodes, tally = state.nodes.values(), state.tally
        documents = Counter(state.passage_of(each).document for each in state.findings())
        sources = Counter(node.pick.passage.document for node in nodes if node.is_source)
        control = [node for node in nodes if node.pick.arm == "control"]
        isolated = [n for n in control if sources[n.pick.passage.document] == n.is_source]
        return cls(
            findings_curve(state),
            tally.first_wrong / max(1, tally.first_scored),
            list(documents.values()),
            sum(node.tally.findings for node in control),
            sum(node.tally.findings for node in isolated),
            [
                (n.pick.score, n.is_source)
                for n in control
                if n.outcome and n.pick.score is not None
            ],
        )

    @property
    def end(self) -> Point:
        return self.curve[-1]


def distinct_documents(documents: Sequence[int], sample: int) -> float:
    """How many documents a random sample of the findings is expected to touch."""
    left = sum(documents) - np.arange(sample)
    return float(sum(1 - np.prod(np.maximum(0, 1 - count / left)) for count in documents))


class Comparison:
    """`results` holds each arm's run for each seed."""

    def __init__(self, results: Mapping[str, Mapping[int, Result]]) -> None:
        self._results = results
        runs = [run for seeds in results.values() for run in seeds.values()]
        self._in_dollars = all(run.end.usd > 0 for run in runs)
        self._sample = min((run.end.findings for run in runs if run.end.findings), default=0)

    def fields(self) -> dict[str, Any]:
        return {
            "cost": "usd" if self._in_dollars else "calls",
            "sample": self._sample,
            "arms": {arm: self._arm(arm) for arm in self._results},
            "split": {name: _fields(self._gain(*pair)) for name, pair in _SPLIT.items()},
        }

    def describe(self) -> str:
        fields, unit = self.fields(), "dollar" if self._in_dollars else "call"
        yields = [["arm", "seeds", "findings", f"× {BASELINE}, a {unit}", "calls", "spent"]]
        spread = [["arm", "first missed", f"documents in {self._sample}", "control", "isolated"]]
        notes = [f"Gain from {k}: {_told(v, '.2f')}" for k, v in fields["split"].items() if v]
        for arm, each in fields["arms"].items():
            found, gain = _told(each["findings"], ",.0f"), _told(each["gain"], ".2f")
            cost = f"{each['calls']:,.0f}", f"${each['usd']:,.2f}"
            yields.append([arm, str(len(each["seeds"])), found, gain, *cost])
            counts = f"{each['control_findings']:.0f}", f"{each['isolated_findings']:.0f}"
            missed, documents = f"{each['first_missed']:.0%}", _told(each["documents"], ".0f")
            spread.append([arm, missed, documents, *counts])
            if skill := each["surrogate"]:
                notes.append(
                    f"Surrogate of {arm}, on {skill['passages']} control passages: AUC "
                    f"{skill['auc']:.2f}, accuracy {skill['accuracy']:.0%} "
                    f"(majority {skill['majority']:.0%})"
                )
        notes.append("Figures are means over seeds, with 95% intervals where there are several.")
        curves = {arm: self._curve(seeds.values()) for arm, seeds in self._results.items()}
        chart = plot(curves, "dollars" if self._in_dollars else "testee calls", "findings")
        return "\n\n".join([table(yields), table(spread), "\n".join(notes), chart])

    def _arm(self, arm: str) -> dict[str, Any]:
        runs = list(self._results[arm].values())
        forecasts = [each for run in runs for each in run.forecasts]
        skill = skill_of([score for score, _ in forecasts], [source for _, source in forecasts])
        documents = [distinct_documents(run.documents, self._sample) for run in runs]
        return {
            "seeds": {seed: run.end.findings for seed, run in self._results[arm].items()},
            "findings": _fields(mean_of([run.end.findings for run in runs])),
            "gain": None if arm == BASELINE else _fields(self._gain(arm, BASELINE)),
            "calls": mean_of([run.end.calls for run in runs]).value,
            "usd": mean_of([run.end.usd for run in runs]).value,
            "first_missed": mean_of([run.first_missed for run in runs]).value,
            "documents": _fields(mean_of(documents)),
            "control_findings": mean_of([run.control_findings for run in runs]).value,
            "isolated_findings": mean_of([run.isolated_findings for run in runs]).value,
            "surrogate": skill and {**skill._asdict(), "passages": len(forecasts)},
        }

    def _cost(self, point: Point) -> float:
        return point.usd if self._in_dollars else point.calls

    def _gain(self, arm: str, over: str) -> Rate | None:
        """The ratio of findings for the same cost, seed by seed."""
        ours, theirs = self._results.get(arm, {}), self._results.get(over, {})
        ends = [(ours[seed].end, theirs[seed].end) for seed in ours if seed in theirs]
        ratios = [
            one.findings / self._cost(one) / (other.findings / self._cost(other))
            for one, other in ends
            if other.findings and self._cost(one)
        ]
        return mean_of(ratios) if ratios else None

    def _curve(self, runs: Iterable[Result]) -> list[tuple[float, float]]:
        curves = [
            (sorted(map(self._cost, run.curve)), [point.findings for point in run.curve])
            for run in runs
        ]
        costs = np.linspace(0, max(spent[-1] for spent, _ in curves), 100)
        mean = np.mean([np.interp(costs, spent, found) for spent, found in curves], axis=0)
        return list(zip(costs.tolist(), mean.tolist(), strict=True))


def _fields(rate: Rate | None) -> dict[str, Any] | None:
    if rate is None:
        return None
    interval = [max(0.0, rate.low), rate.high] if rate.count > 1 else None
    return {"mean": rate.value, "interval": interval}


def _told(fields: dict[str, Any] | None, form: str) -> str:
    if fields is None:
        return ""
    interval = "-".join(format(end, form) for end in fields["interval"] or ())
    return format(fields["mean"], form) + (f" ({interval})" if interval else "")
