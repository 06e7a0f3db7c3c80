"""The data that the page's script searches and shows: passages, questions and area names."""

from collections.abc import Mapping, Sequence
from typing import Any

from sea_tui.analysis.gate import outcome
from sea_tui.analysis.records import Record, evidence_span
from sea_tui.audit.events import Asking
from sea_tui.audit.listing import page_of
from sea_tui.audit.node import Node
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.reports.html.charts import WAYS, way_of
from sea_tui.reports.html.history import history
from sea_tui.reports.html.listing import Listed
from sea_tui.reports.html.paths import LocalPaths
from sea_tui.reports.html.topics import Topics
from sea_tui.reports.wording import STYLES

_LONGEST_REPLY = 4000
_MOST_PARENTS = 12


def payload(
    state: RunState,
    nodes: Sequence[Node],
    questions: Sequence[Listed],
    topics: Topics,
    paths: LocalPaths,
) -> Any:
    """A passage's number is its place among `nodes`."""
    numbers = {node.id: number for number, node in enumerate(nodes)}
    ranks = topics.ranks_of_questions()
    data = {
        "areas": [{"name": each.name, "confirmed": each.confirmed} for each in topics.listed],
        "passages": [_passage(state, node, numbers, paths) for node in nodes],
        "questions": [
            _question(state, each.result, paths)
            | {"passage": numbers[each.result.passage], "areas": ranks.get(each.result.id)}
            | {"tags": each.tags, "elsewhere": each.elsewhere}
            for each in questions
        ],
    }
    return {name: _fit_to_send(part, paths) for name, part in data.items()}


def _passage(state: RunState, node: Node, numbers: Mapping[str, int], paths: LocalPaths) -> Record:
    passage, dag = node.pick.passage, state.dag
    record: Record = {
        "title": passage.title or "Untitled",
        "text": passage.text,
        "origin": paths.origin(passage.origin),
        "page": paths.origin(page_of(passage)),
        "picture": passage.picture and passage.picture.id,
    }
    if state.settings.retest or not node.tested:
        return record
    return record | {
        "way": WAYS[way_of(node)],
        "step": node.step,
        "findings": node.tally.findings,
        "asked": node.tally.first_scored + node.tally.unanswerable,
        "reach": dag.reach(node.id),
        "pi": dag.pi(node.id),
        "standing": dag.standing(node.id),
        "parents": [numbers[each] for each in dag.parents(node.id)[:_MOST_PARENTS]],
    }


def _question(state: RunState, result: Result, paths: LocalPaths) -> Record:
    draft, consensus = result.draft, result.question.consensus
    start, end = evidence_span(state, result)
    offered = any(each.order for each in result.askings)
    return {
        "id": result.id,
        "stem": draft.stem,
        "answer": draft.answer,
        "aliases": list(draft.aliases),
        "options": list(draft.options) if offered else None,
        "evidence": state.passage_of(result).text[start:end],
        "outcome": outcome(result),
        "standing": consensus.standing,
        "objection": result.reason,
        "ungrounded": not result.question.grounded,
        "askings": [_asking(result, each, paths) for each in result.askings],
        "history": list(history(state, result)),
    }


def _asking(result: Result, asking: Asking, paths: LocalPaths) -> Record:
    cut = len(asking.reply) - _LONGEST_REPLY
    return {
        "order": list(asking.order),
        "pick": asking.pick,
        "reply": asking.reply[:_LONGEST_REPLY] + f"… ({cut:,} more characters)" * (cut > 0),
        "verdict": result.verdict(asking),
        "declined": result.declined(asking),
        "stem": result.question.stem(asking.phrasing) if asking.phrasing else None,
        "style": STYLES.get(asking.style, asking.style),
        "note": paths.message(asking.note),
        "grades": None if asking.order else _grades(result, asking),
    }


def _grades(result: Result, asking: Asking) -> list[str]:
    """Each word on a free reply. The last is the one that counts."""
    words = {
        "built-in grader": asking.grade or "cannot tell",
        "judge": result.ruling(asking),
        "a person": result.overruled.get(asking.reply),
    }
    return [f"{who}: {word}" for who, word in words.items() if word]


def _fit_to_send(value: Any, paths: LocalPaths) -> Any:
    """With every text made safe, and without the fields that say nothing."""
    if isinstance(value, str):
        return paths.text(value)
    if isinstance(value, list):
        return [_fit_to_send(each, paths) for each in value]
    if isinstance(value, dict):
        kept = ((name, each) for name, each in value.items() if each or type(each) in (int, float))
        return {name: _fit_to_send(each, paths) for name, each in kept}
    return value
