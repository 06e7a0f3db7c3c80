"""A person's word on a question, restated for the logs of other runs that share the question."""

from collections.abc import Iterable

from msgspec.structs import replace

from sea_tui.audit.events import Decided, Event, Undone
from sea_tui.audit.state import Decision, RunState

_VERDICTS = ("approve", "reject")
_ON_THE_QUESTION = (*_VERDICTS, "edit")  # a grade is about one testee's reply


def of_news(state: RunState, events: Iterable[Event]) -> list[Event]:
    """For decisions and undoings that `state` has just folded in."""
    echoes: list[Event] = []
    for event in events:
        if isinstance(event, Decided) and event.action in _ON_THE_QUESTION:
            made = (each for each in reversed(state.decisions.values()) if each.event == event)
            echoes += _echoes(state, next(made))
        elif isinstance(event, Undone):
            undone = state.decisions[event.decision]
            if undone.event.action in _ON_THE_QUESTION:
                echoes.append(Undone(0, event.who, _origin(state, undone)))
    return echoes


def of_history(state: RunState, *, edits: bool) -> list[Event]:
    """Every verdict in force, for a new run. A retest takes its questions as already edited."""
    actions = _ON_THE_QUESTION if edits else _VERDICTS
    decisions = sorted((state.decisions | state.early).items())
    kept = (each for _, each in decisions if each.undone_by is None)
    return [echo for each in kept if each.event.action in actions for echo in _echoes(state, each)]


def _echoes(state: RunState, decision: Decision) -> list[Decided]:
    # A spot check is a sample of its own run, and of no other.
    event = replace(
        decision.event, origin=_origin(state, decision), made=decision.at, spot_check=False
    )
    return [replace(event, targets=(target,)) for target in event.targets]


def _origin(state: RunState, decision: Decision) -> str:
    """A copied run keeps its id, so the time is part of the name."""
    return decision.event.origin or f"{state.id}/{decision.id}/{decision.at}"
