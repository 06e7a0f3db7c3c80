"""All that people did to a question, even what they undid, in words."""

from collections.abc import Iterator

from sea_tui.analysis.records import Record
from sea_tui.audit.events import Decided
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.audit.team import VERDICTS
from sea_tui.audit.values import Draft
from sea_tui.reports.wording import when


def history(state: RunState, result: Result) -> Iterator[Record]:
    """Oldest first."""
    draft = result.question.original
    for id in state.decisions_on.get(result.id, ()):
        decision = state.decisions[id]
        event = decision.event
        yield {
            "who": event.who,
            "when": when(decision.at),
            "did": _deed(event) + " in a related run" * bool(event.origin),
            "reason": event.text if event.action in VERDICTS else "",
            "changes": _changes(draft, event.draft) if event.draft else [],
            "undoneBy": decision.undone_by,
        }
        if event.draft and decision.undone_by is None:
            draft = event.draft


def _deed(event: Decided) -> str:
    if event.action == "edit":
        return "edited it"
    if event.action == "grade":
        return f"graded the reply to asking {(event.asking or 0) + 1} as {event.text}"
    verdict = VERDICTS[event.action]
    if event.scope == "final":
        return f"settled it as {verdict}"
    if event.scope == "passage":
        return f"{verdict} its whole passage"
    return f"{verdict} it" + " in a spot check" * event.spot_check


def _changes(before: Draft, after: Draft) -> list[list[str]]:
    parts = [("Question", before.stem, after.stem), ("Answer", before.answer, after.answer)]
    if set(before.choices) != set(after.choices):
        parts.append(("Options", "; ".join(before.choices), "; ".join(after.choices)))
    return [list(part) for part in parts if part[1] != part[2]]
