"""Sets runs side by side, on the questions that they have in common."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sea_tui.analysis.records import Record, brief_record, timestamp
from sea_tui.audit.figures import control_rate, not_reached, rate_fields
from sea_tui.audit.rates import Rate, clustered
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.questions.asking import OPEN_BOOK_STYLES
from sea_tui.store.run import Run

_DRAWS = 2000

SELECTED = (
    "Findings are selected: they are hard questions, and hardest for the model that failed them. "
    "Accuracy on them is not accuracy in general; only the random-sample rate is unbiased."
)
BY_LUCK = (
    "Some findings count as fixed by luck: pure guessing passes a retest of four options about "
    "one time in ten. Retest the same model for the level to beat."
)
NOTHING_IN_COMMON = (
    "These runs decided no question in common. To compare them on the same questions, "
    "ask one's findings of the other's model with `sea retest`."
)
OTHER_SAMPLES = (
    "The audits differ in knowledge base or generator, so their random-sample rates measure "
    "different things."
)


class Identity(NamedTuple):
    """What makes two runs' questions the same one. An id outlives an edit, so it will not do."""

    passage: str
    stem: str
    answer: tuple[str, ...]
    options: frozenset[str]


Decided = dict[Identity, Result]


def mode_of(state: RunState) -> str:
    return state.settings.retest.mode if state.settings.retest else "audit"


def compare(runs: Sequence[Run]) -> Record:
    """The fields of `sea compare --json`. A question rejected in one run counts in none."""
    states = [run.state for run in runs]
    rejected = {
        identity(each)
        for state in states
        for each in state.results.values()
        if each.status == "rejected"
        and (each.review or not each.question.flaw)  # a flaw may be the run's
    }
    decided = [_decided(state, rejected) for state in states]
    pairs = [
        {"first": one, "second": other} | _pair(states[one], decided[one], decided[other])
        for one, other in combinations(range(len(runs)), 2)
    ]
    sources = [_source(state, runs) for state in states]
    # A run failed its own findings, and its retests' findings, by definition.
    accuracy = [
        [
            None if number in (row, source) else rate_fields(_accuracy(decided[row], answerer))
            for number, answerer in enumerate(decided)
        ]
        for row, source in enumerate(sources)
    ]
    return {
        "runs": list(map(_run, runs, decided, sources)),
        "accuracy": accuracy,
        "pairs": pairs,
        "notes": _notes(states, pairs),
    }


def _style_accuracy(questions: Iterable[Result]) -> dict[str, Rate]:
    """For an open-book retest: right askings among scored ones, by how the passage was shown."""
    scores: dict[str, list[tuple[str, bool]]] = defaultdict(list)
    for result in questions:
        for asking in result.askings:
            if asking.style and (verdict := result.verdict(asking)) != "unscored":
                scores[asking.style].append((result.passage, verdict == "right"))
    rates = {style: _by_passage(scores[style]) for style in (*OPEN_BOOK_STYLES, *scores)}
    return {style: rate for style, rate in rates.items() if rate}


def identity(result: Result) -> Identity:
    draft = result.draft
    answer = draft.options[draft.key : draft.key + 1]
    return Identity(result.passage, draft.stem, answer, frozenset(draft.options))


def _decided(state: RunState, rejected: set[Identity]) -> Decided:
    settled = (each for each in state.results.values() if each.status in ("finding", "known"))
    return {key: each for each in settled if (key := identity(each)) not in rejected}


def _source(state: RunState, runs: Sequence[Run]) -> int | None:
    """Which of `runs` is the audit that a retest repeats. Both may have been moved since."""
    if state.settings.retest is None:
        return None
    name = Path(state.settings.retest.of).name
    fits = (
        run.name == name
        and run.state.settings.retest is None
        and state.results.keys() <= run.state.results.keys()
        for run in runs
    )
    return next((number for number, fit in enumerate(fits) if fit), None)


def _run(run: Run, decided: Decided, source: int | None) -> Record:
    styles = _style_accuracy(decided.values())
    return {
        "name": run.name,
        "testee": run.state.settings.testee.model,
        "mode": mode_of(run.state),
        "started": timestamp(run.state.started_at),
        "partial": not_reached(run.state) > 0,
        "retest_of": source,
        "decided": len(decided),
        "findings": sum(each.status == "finding" for each in decided.values()),
        "control_error": rate_fields(control_rate(run.state)),
        "styles": {style: rate_fields(rate) for style, rate in styles.items()},
    }


def _by_passage(scores: Iterable[tuple[str, bool]]) -> Rate | None:
    groups: dict[str, list[bool]] = defaultdict(list)
    for passage, hit in scores:
        groups[passage].append(hit)
    return clustered((sum(hits), len(hits)) for hits in groups.values())


def _accuracy(finder: Decided, answerer: Decided) -> Rate | None:
    return _by_passage(
        (key.passage, answerer[key].status == "known")
        for key, result in finder.items()
        if result.status == "finding" and key in answerer
    )


def _pair(state: RunState, first: Decided, second: Decided) -> Record:
    # The cells of a 2×2 table: known to both, new, fixed, shared.
    cells: list[list[Result]] = [[], [], [], []]
    tables: dict[str, list[int]] = defaultdict(lambda: [0] * 4)
    for key, result in first.items():
        if key in second:
            cell = 2 * (result.status == "finding") + (second[key].status == "finding")
            cells[cell].append(result)
            tables[key.passage][cell] += 1
    known, new, fixed, shared = cells
    correlation = error_correlation(np.array(list(tables.values())).reshape(-1, 4))
    note = ""
    if not tables:
        note = "no question in common"
    elif correlation is None:
        note = "one run failed all or none of the common questions, so nothing varies to correlate"
    return {
        "common": sum(map(len, cells)),
        "both_known": len(known),
        "shared": [brief_record(state, each) for each in shared],
        "fixed": [brief_record(state, each) for each in fixed],
        "new": [brief_record(state, each) for each in new],
        "not_asked": _unmatched(first, second),
        "second_only": _unmatched(second, first),
        "correlation": correlation,
        "note": note,
    }


def _unmatched(finder: Decided, other: Decided) -> int:
    return sum(each.status == "finding" and key not in other for key, each in finder.items())


def error_correlation(tables: NDArray[np.int_]) -> Record | None:
    """φ from each passage's 2×2 table, with a 95% interval; None where it is undefined.

    The interval is a Bayesian bootstrap over passages, since their questions fail together.
    Half a count in each cell keeps a handful of questions from looking certain.
    """
    with np.errstate(invalid="ignore"):
        value = float(_phi(tables.sum(axis=0).astype(float)))
    if np.isnan(value):
        return None
    kinds, counts = np.unique(tables, axis=0, return_counts=True)
    chance = np.random.default_rng(0)
    draws = chance.gamma(counts, size=(_DRAWS, len(kinds))) @ kinds
    low, high = np.quantile(_phi(draws + chance.gamma(0.5, size=draws.shape)), [0.025, 0.975])
    return {"value": value, "interval": [min(float(low), value), max(float(high), value)]}


def _phi(cells: NDArray[np.float64]) -> NDArray[np.float64]:
    a, b, c, d = cells.T
    return np.asarray((a * d - b * c) / np.sqrt((a + b) * (c + d) * (a + c) * (b + d)))


def _notes(states: Sequence[RunState], pairs: Sequence[Record]) -> list[str]:
    audits = [state.settings for state in states if state.settings.retest is None]
    overlap = any(pair["common"] for pair in pairs)
    holds = {
        NOTHING_IN_COMMON: bool(pairs) and not overlap,
        SELECTED: overlap,
        BY_LUCK: any(
            pair["fixed"] and not states[pair["second"]].settings.asks_openly for pair in pairs
        ),
        OTHER_SAMPLES: len({(each.kb, each.generator.model) for each in audits}) > 1,
    }
    return [note for note, held in holds.items() if held]
