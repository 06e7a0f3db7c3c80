"""A question as plain data, for the exports and the report."""

import json
import re
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from sea_tui.audit.events import Asking
from sea_tui.audit.result import Result
from sea_tui.audit.state import Decision, RunState
from sea_tui.audit.team import VERDICTS
from sea_tui.audit.values import LETTERS, Draft
from sea_tui.questions.words import locate
from sea_tui.store.pictures import name_of

Record = dict[str, Any]


# JSON allows these as they are, but a terminal obeys them or a reader takes them for line ends.
_UNSAFE = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def to_json(value: object, indent: int | None = None) -> str:
    """JSON that loses nothing and is safe to print."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def evidence_span(state: RunState, result: Result) -> tuple[int, int]:
    """Where the evidence lies in the passage; an empty span if it is not there."""
    return locate(result.draft.evidence, state.passage_of(result).text) or (0, 0)


def question_record(state: RunState, result: Result) -> Record:
    node, draft = state.nodes[result.passage], result.draft
    passage = node.pick.passage
    start, end = evidence_span(state, result)
    review = (
        state.decisions[result.question.reviewed] if result.question.reviewed is not None else None
    )
    decided = [state.decisions[each] for each in state.decisions_on.get(result.id, ())]
    return {
        "id": result.id,
        "input": draft.stem,
        "choices": list(draft.choices),
        "target": LETTERS[draft.key : draft.key + 1] if draft.choices else draft.answer,
        "answer": draft.answer,
        "aliases": list(draft.aliases),
        "known_wrong": [] if draft.choices else list(draft.wrong),
        "answerable": draft.answerable,
        "passage_id": passage.id,
        "title": passage.title,
        "evidence": passage.text[start:end],
        "searched": "" if draft.answerable else draft.evidence,
        "status": result.status,
        "set_aside": result.question.outdated,
        "review": result.review,
        "usual_mistake": usual_mistake(result),
        "reason": result.reason or (review.event.text if review else ""),
        "reviewed_by": review.event.who if review else None,
        "reviewed_at": timestamp(review.at) if review else None,
        "standing": result.question.consensus.standing,
        "reviews": [
            _review_record(each)
            for each in decided
            if each.event.action in VERDICTS and not each.undone_by
        ],
        "history": [_history_record(each) for each in decided],
        "original": _wording_record(result.question.original),
        "edited": result.question.edited is not None,
        "grounded": result.question.grounded,
        "rephrased": any(asking.phrasing for asking in result.askings),
        "kind": draft.kind,
        "origin": passage.origin,
        "category": passage.category,
        "arm": node.pick.arm,
        "step": node.step,
        "testee": state.settings.testee.model,
        "askings": [_asking_record(result, asking) for asking in result.askings],
    } | ({"picture": name_of(passage.picture), "label": passage.label} if passage.picture else {})


def _review_record(decision: Decision) -> Record:
    event = decision.event
    return {
        "who": event.who,
        "verdict": VERDICTS[event.action],
        "reason": event.text,
        "at": timestamp(decision.at),
        "settles": event.scope == "final",
        "whole_passage": event.scope == "passage",
        "spot_check": event.spot_check,
    }


def _history_record(decision: Decision) -> Record:
    """Any decision on the question, even one that was undone."""
    event = decision.event
    return {
        "who": event.who,
        "action": event.action,
        "at": timestamp(decision.at),
        "text": event.text,
        "to": _wording_record(event.draft) if event.draft else None,
        "settles": event.scope == "final",
        "in_another_run": bool(event.origin),
        "undone_by": decision.undone_by,
    }


def history(state: RunState) -> list[Record]:
    """Every decision on any question, oldest first."""
    return [
        {"id": target, "title": state.passage_of(result).title}
        | _history_record(decision)
        | {"standing": result.question.consensus.standing}
        for decision in sorted(state.decisions.values(), key=lambda each: each.at)
        for target in decision.event.targets
        if (result := state.results.get(target))
    ]


def _wording_record(draft: Draft) -> Record:
    return {"input": draft.stem, "choices": list(draft.choices), "answer": draft.answer}


def brief_record(state: RunState, result: Result) -> Record:
    """A question as an example shows it."""
    passage, draft = state.passage_of(result), result.draft
    start, end = evidence_span(state, result)
    return {
        "id": result.id,
        "title": passage.title,
        "input": draft.stem,
        "answer": draft.answer,
        "mistake": usual_mistake(result),
        "evidence": passage.text[start:end],
        "passage_id": passage.id,
    }


def usual_mistake(result: Result) -> str:
    """The wrong option picked most often or, for a free response, the wrong reply."""
    mistakes = Counter(
        _picked(result, asking) or asking.reply
        for asking in result.askings
        if result.verdict(asking) == "wrong"
    )
    return max(mistakes, key=mistakes.__getitem__, default="")


def _picked(result: Result, asking: Asking) -> str | None:
    return None if asking.pick is None else result.draft.options[asking.pick]


def _grader(result: Result, asking: Asking) -> str | None:
    """Whose word the verdict on a free reply is."""
    if asking.order:
        return None
    return (
        "person"
        if asking.reply in result.overruled
        else "judge"
        if result.ruling(asking)
        else "sea"
    )


def _asking_record(result: Result, asking: Asking) -> Record:
    return {
        "input": result.question.stem(asking.phrasing),
        "choices": result.shown(asking),
        "reply": asking.reply,
        "verdict": result.verdict(asking),
        "declined": result.declined(asking),
        "graded_by": _grader(result, asking),
        "picked": _picked(result, asking),
        "note": asking.note,
        "style": asking.style,
    }
