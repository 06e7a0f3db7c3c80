"""A question as plain data, for the exports and the report."""

import json
import re
from datetime import UTC, datetime
from typing import Any

from sea_tui.audit.events import Asking
from sea_tui.audit.question import Question
from sea_tui.audit.state import RunState
from sea_tui.audit.values import LETTERS
from sea_tui.questions.text import locate

Record = dict[str, Any]

# JSON allows these as they are, but a terminal obeys them or a reader takes them for line ends.
_UNSAFE = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def to_json(value: object, indent: int | None = None) -> str:
    """JSON that loses nothing and is safe to print."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def evidence_span(state: RunState, question: Question) -> tuple[int, int]:
    """Where the evidence lies in the passage; an empty span if it is not there."""
    return locate(question.draft.evidence, state.passage_of(question).text) or (0, 0)


def question_record(state: RunState, question: Question) -> Record:
    node, draft = state.nodes[question.passage], question.draft
    passage = node.pick.passage
    start, end = evidence_span(state, question)
    review = state.decisions[question.reviewed] if question.reviewed is not None else None
    return {
        "id": question.id,
        "input": draft.stem,
        "choices": list(draft.options),
        "target": LETTERS[draft.key : draft.key + 1],
        "passage_id": passage.id,
        "title": passage.title,
        "evidence": passage.text[start:end],
        "status": question.status,
        "review": question.review,
        "reason": question.reason or (review.event.text if review else ""),
        "reviewed_by": review.event.who if review else None,
        "reviewed_at": timestamp(review.at) if review else None,
        "edited": question.edited is not None,
        "grounded": question.grounded,
        "rephrased": any(asking.phrasing for asking in question.askings),
        "kind": draft.kind,
        "origin": passage.origin,
        "category": passage.category,
        "arm": node.pick.arm,
        "step": node.step,
        "testee": state.settings.testee.model,
        "askings": [_asking_record(question, asking) for asking in question.askings],
    }


def _asking_record(question: Question, asking: Asking) -> Record:
    chose = asking.pick is not None and asking.pick in asking.order
    return {
        "input": question.stem(asking.phrasing),
        "choices": question.shown(asking),
        "reply": asking.reply,
        "verdict": question.verdict(asking),
        "picked": question.draft.options[asking.pick or 0] if chose else None,
        "note": asking.note,
        "style": asking.style,
    }
