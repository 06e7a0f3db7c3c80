"""A run's mix of kinds of fact. A search that leans on one kind would mislead without it."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from sea_tui.audit.rates import Rate, clustered
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Draft

_DATE = re.compile(r"(?<![\d,.])(?:1\d|20)\d\ds?(?![,.]?\d)|\d ?(?:BCE?|CE|AD)\b|\bcentury\b")


class Kind(NamedTuple):
    kind: str
    questions: int  # with a scored asking
    share: float
    findings: int
    error: Rate  # of first askings


def kind_of_fact(draft: Draft) -> str:
    """What a cloze blanked or, for another question, what its answer looks like."""
    answer = draft.answer
    if not answer:
        return "unanswerable"
    if draft.kind:
        return draft.kind
    if _DATE.search(answer):
        return "date"
    if any(word.lstrip("$€£~-")[:1].isdigit() for word in answer.split()[:2]):
        return "number"
    words = answer.split()
    return "name" if len(words) > 1 and words[-1][0].isupper() else "other"


def mix(state: RunState) -> list[Kind]:
    """Commonest first."""
    asked: defaultdict[str, Counter[str]] = defaultdict(Counter)
    missed: Counter[tuple[str, str]] = Counter()
    findings: Counter[str] = Counter()
    for result in state.results.values():
        if result.status != "rejected" and (verdicts := result.verdicts()):
            kind = kind_of_fact(result.draft)
            asked[kind][result.passage] += 1
            missed[kind, result.passage] += verdicts[0] == "wrong"
            findings[kind] += result.status == "finding"
    total = sum(each.total() for each in asked.values())
    kinds = [
        Kind(kind, passages.total(), passages.total() / total, findings[kind], error)
        for kind, passages in asked.items()
        if (error := clustered((missed[kind, each], n) for each, n in passages.items()))
    ]
    return sorted(kinds, key=lambda each: (-each.questions, each.kind))
