"""A retest's outcome, and whether it passes its gate. Only a right answer counts for the testee."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from sea_tui.analysis.records import Record
from sea_tui.audit.events import Baseline
from sea_tui.audit.listing import page_of
from sea_tui.audit.result import Result
from sea_tui.audit.rules import MAJORITY
from sea_tui.audit.state import RunState
from sea_tui.wording import counted

if TYPE_CHECKING:
    from sea_tui.analysis.regression import Shift

Outcome = Literal["right", "wrong", "declined", "unscored", "not reached", "set aside", "rejected"]
FAILING: tuple[Outcome, ...] = ("wrong", "declined", "unscored", "not reached")

_NAMED = 3  # broken questions
_DECIDED: dict[str, Outcome] = {"known": "right", "finding": "wrong", "declined": "declined"}


@dataclass(frozen=True)
class Gate:
    passed: bool | None  # None: the run has no gate
    counts: Counter[Outcome]
    failures: list[str]  # why it did not pass
    remarks: list[str]
    shift: "Shift | None"

    @property
    def tally(self) -> str:
        return _listed(self.counts, get_args(Outcome)) or "no questions"

    @property
    def verdict(self) -> str:
        if self.passed is None:
            return ""
        return "passed" if self.passed else f"failed: {'; '.join(self.failures)}"

    def fields(self) -> Record:
        return {
            "passed": self.passed,
            **{name.replace(" ", "_"): self.counts[name] for name in get_args(Outcome)},
            "failures": self.failures,
            "remarks": self.remarks,
            "baseline": self.shift and self.shift._asdict() | {"regressed": self.shift.regressed},
        }


def outcome(result: Result) -> Outcome:
    if result.status == "rejected":
        return "set aside" if result.question.outdated else "rejected"
    if result.status != "undecided":
        return _DECIDED[result.status]
    if result.need:
        return "not reached"
    # A declined multiple-choice asking is unscored, and so is never settled by a majority.
    unscored = [each for each in result.askings if result.verdict(each) != "right"]
    declined = result.draft.answerable and 2 * sum(map(result.declined, unscored)) >= len(unscored)
    return "declined" if declined and unscored else "unscored"


def judge(state: RunState) -> Gate:
    outcomes = {id: outcome(result) for id, result in state.results.items()}
    counts = Counter(outcomes.values())
    limit = state.settings.retest.fail_above if state.settings.retest else None
    baseline = state.retest.baseline
    shift = _shift(state, baseline, outcomes) if baseline else None
    failures = list(_unfinished(state, counts))
    remarks: list[str] = []
    if limit is not None:
        passed, said = _against_limit(outcomes.values(), "questions", limit)
        (remarks if passed else failures).append(said)
        known = [outcomes[each] for each in state.retest.known]
        # Many mended findings must not hide the loss of what was known.
        held, said = _against_limit(known, "questions that were known", limit)
        if passed and not held:
            failures.append(said)
    if baseline and shift:
        (failures if shift.regressed else remarks).append(_against_baseline(baseline.name, shift))
        if not shift.regressed:
            remarks += _broken(state, baseline, outcomes)
        remarks += _blind_spots(baseline, outcomes)
    if counts["set aside"]:
        aside = counted(counts["set aside"], "question")
        remarks.append(f"{aside} set aside: the documents no longer hold the evidence")
    if limit is None and baseline is None:
        return Gate(None, counts, [], failures + remarks, None)
    if shift and not shift.paired and not failures:
        failures.append("no question was left to compare with the baseline")
    return Gate(not failures, counts, failures, remarks, shift)


def _unfinished(state: RunState, counts: Counter[Outcome]) -> Iterator[str]:
    standing = counts["right"] + sum(counts[each] for each in FAILING)
    if not standing:
        yield "no question was left to ask"
    elif counts["not reached"]:
        why = f" ({state.ended.reason})" if state.ended else ""
        yield f"the run is partial: {counts['not reached']:,} of {standing:,} not reached{why}"


def _against_limit(outcomes: Iterable[Outcome], what: str, limit: float) -> tuple[bool, str]:
    counts = Counter(outcomes)
    failing = sum(counts[each] for each in FAILING)
    total = failing + counts["right"]
    share = failing / total if total else 0.0
    causes = f" ({_listed(counts, FAILING)})" if failing else ""
    said = f"{share:.1%} of the {total:,} {what} fail{causes}; the gate is {limit:.1%}"
    return share <= limit + 1e-12, said


def _listed(counts: Counter[Outcome], names: Iterable[Outcome]) -> str:
    return ", ".join(f"{counts[name]:,} {name}" for name in names if counts[name])


def _shift(state: RunState, baseline: Baseline, outcomes: dict[str, Outcome]) -> "Shift":
    from sea_tui.analysis.regression import Pair, shift  # numpy is slow to import

    pairs = [
        Pair(
            page_of(state.passage_of(result)),
            baseline.rights[id],
            [result.verdict(asking) == "right" for asking in result.askings[:MAJORITY]],
        )
        for id, result in state.results.items()
        if id in baseline.rights and outcomes[id] in ("right", "wrong", "declined", "unscored")
    ]
    return shift(pairs, baseline.left_out, baseline.sifted)


def _against_baseline(name: str, shift: "Shift") -> str:
    where = f" in {shift.where}" if shift.where else ""
    chance = "p < 0.001" if shift.p_value < 0.001 else f"p = {shift.p_value:.2g}"
    return (
        f"{'a' if shift.regressed else 'no clear'} regression from {name}{where}: of "
        f"{counted(shift.paired, 'question')}, {shift.worse:,} did worse and {shift.better:,} "
        f"better ({chance})"
    )


def _broken(state: RunState, baseline: Baseline, outcomes: dict[str, Outcome]) -> Iterator[str]:
    """Noise may explain these, but a testee that always replies alike has none."""
    broken = [
        f"{id} ({page})" if (page := page_of(state.passage_of(result))) else id
        for id, result in state.results.items()
        if all(baseline.rights.get(id, (False,))) and outcomes[id] in FAILING[:3]
        if "right" not in result.verdicts()
    ]
    if broken:
        named = ", ".join(broken[:_NAMED]) + (" and others" if len(broken) > _NAMED else "")
        yield (
            f"warning: {counted(len(broken), 'question')} went from always right to never, which "
            f"noise could explain; --fail-above holds a steady testee to each one: {named}"
        )


def _blind_spots(baseline: Baseline, outcomes: dict[str, Outcome]) -> Iterator[str]:
    if new := sum(id not in baseline.rights for id in outcomes):
        yield f"{counted(new, 'question')} not in the baseline, and so not compared"
    if not any(map(any, baseline.rights.values())):
        yield "the baseline missed all of these questions, so none could get worse"
