"""A retest's before and after."""

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath
from typing import get_args

from sea_tui.analysis import gate
from sea_tui.analysis.records import Record
from sea_tui.audit.figures import rate_fields
from sea_tui.audit.rates import clustered
from sea_tui.audit.result import Result
from sea_tui.reports.html.bundle import Bundle
from sea_tui.reports.html.topics import Topics


def before_and_after(bundle: Bundle, index: int, topics: Topics) -> Record:
    """`topics` are those of the audit that it repeats."""
    state, source = bundle.runs[index].state, bundle.source_of(index)
    assert state.settings.retest is not None
    of = PurePath(state.settings.retest.of)
    from_file = source is None and bool(of.suffix)
    from_file &= not any(node.pick.passage.document for node in state.nodes.values())
    known = set(state.retest.known)
    groups: dict[str, list[Result]] = {}
    for result in state.results.values():
        earlier = "Right before" if result.id in known else "Missed before"
        groups.setdefault("All questions" if from_file else earlier, []).append(result)
    judged = gate.judge(state)
    areas = [
        {"rank": rank, "confirmed": topic.confirmed} | _row(topic.name, asked)
        for rank, topic in enumerate(topics.listed[: topics.coloured], 1)
        if (asked := [state.results[e.id] for e in topic.questions if e.id in state.results])
    ]
    return {
        "of": of.name if source is None else bundle.labels[source]["name"],
        "source": None if source is None else bundle.labels[source],
        "from_file": from_file,
        "selected": not from_file and not known,
        "outcomes": [each for each in get_args(gate.Outcome) if judged.counts[each]],
        "counts": judged.counts,
        "rows": [_row(name, results) for name, results in sorted(groups.items())],
        "areas": areas,
        "passed": judged.passed,
        "remarks": [bundle.paths.message(each) for each in (*judged.failures, *judged.remarks)],
    }


def _row(name: str, results: list[Result]) -> Record:
    return {
        "name": name,
        "questions": len(results),
        "counts": Counter(map(gate.outcome, results)),
        "right": _share_right(results),
    }


def _share_right(results: Iterable[Result]) -> Record | None:
    """Of those that were reached. To decline, or to be unreadable, is not to be right."""
    reached: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for result in results:
        ended = gate.outcome(result)
        reached[result.passage] += ended in ("right", "wrong", "declined", "unscored")
        right[result.passage] += ended == "right"
    return rate_fields(clustered((right[each], count) for each, count in reached.items()))
