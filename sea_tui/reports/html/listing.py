"""Which questions a page lists, and the ways to narrow the list."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sea_tui.analysis.gate import Outcome, outcome
from sea_tui.analysis.records import Record
from sea_tui.audit import team
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.reports.html.bundle import Bundle
from sea_tui.reports.html.topics import Topics

_OF_AN_AUDIT = {
    "finding": "Findings",
    "verified": "Findings verified by people",
    "disputed": "Findings in dispute",
    "unreviewed": "Unreviewed findings",
    "control": "Findings in the random sample",
    "invented": "Findings that are inventions",
    "rejected": "Rejected by people",
    "declined": "Declined by the model",
    "other": "Others that people looked at",
    "all": "All listed questions",
}
_OF_A_RETEST = {
    "all": "All questions",
    "finding": "Wrong now",
    "right": "Right now",
    "declined": "Declined now",
    "unscored": "Unscored",
    "not reached": "Not reached",
    "set aside": "Set aside",
    "verified": "Wrong now, and verified by people",
    "disputed": "Wrong now, and in dispute",
    "unreviewed": "Wrong now, and unreviewed",
    "rejected": "Rejected by people",
}
_ELSEWHERE = {"right": "Findings right in", "wrong": "Findings also wrong in"}


@dataclass(frozen=True)
class Listed:
    result: Result
    tags: list[str]  # the choices of `Show` that hold it
    elsewhere: dict[int, Outcome]  # its outcome in each other run


def listed(bundle: Bundle, index: int, topics: Topics) -> list[Listed]:
    """All of a retest. Of an audit, its misses and whatever people touched, area by area."""
    state = bundle.runs[index].state
    flagged = {each.id for each in team.flagged(state)}
    wanted = {
        id
        for id, result in state.results.items()
        if state.settings.retest
        or id in flagged
        or id in state.decisions_on
        or result.status == "declined"
    }
    by_area = (each.id for topic in topics.listed for each in topic.questions)
    found = []
    for id in dict.fromkeys([*by_area, *state.results]):
        if id in wanted:
            result = state.results[id]
            others = {n: outcome(each) for n, each in bundle.elsewhere(index, result).items()}
            found.append(Listed(result, list(_tags(state, result, id in flagged, others)), others))
    return sorted(found, key=lambda each: not each.result.askings)


def _tags(
    state: RunState, result: Result, flagged: bool, others: dict[int, Outcome]
) -> Iterator[str]:
    yield "all"
    if result.status == "finding":
        yield "finding"
        yield from (name for name, count in team.standings([result]).items() if count)
        yield from ["control"] * state.nodes[result.passage].control
        yield from ["invented"] * (not result.draft.answerable)
        yield from (f"run{other}-{ended}" for other, ended in others.items() if ended in _ELSEWHERE)
    elif state.settings.retest or result.status == "declined":
        yield outcome(result)
    else:
        yield "rejected" if flagged else "other"


def choices(bundle: Bundle, index: int, questions: list[Listed]) -> list[Record]:
    """Those of `Show` that hold anything. The first is the default."""
    labels = dict(_OF_A_RETEST if bundle.runs[index].state.settings.retest else _OF_AN_AUDIT)
    for run in bundle.labels:
        labels |= {f"{run['id']}-{k}": f"{words} {run['name']}" for k, words in _ELSEWHERE.items()}
    counts = Counter(tag for each in questions for tag in each.tags)
    return [
        {"tag": tag, "label": label, "count": counts[tag]}
        for tag, label in labels.items()
        if counts[tag]
    ]
