"""Asking the reworded questions of a run that has ended, and nothing else."""

from sea_tui.audit.result import Result
from sea_tui.audit.rules import MOST_ASKINGS, MOST_REPHRASE_TRIES
from sea_tui.audit.settings import Caps
from sea_tui.audit.state import RunState

_LONGER = 1.25  # a new wording may cost more than any before it


def reworded(state: RunState) -> list[Result]:
    """The questions that a person changed, and that have yet to be decided anew."""
    return [result for each in state.todo if (result := state.results[each]).question.revision]


def calls_for(questions: list[Result]) -> int:
    """The most testee calls that they can take."""
    return sum(MOST_ASKINGS - len(each.askings) for each in questions)


def dollars_for(state: RunState, questions: list[Result]) -> float:
    """The most that they can cost, going by the dearest calls so far."""
    dearest = state.ledger.dearest
    asking = dearest.get("ask", 0.0) + dearest.get("judge", 0.0)
    rephrasing = dearest.get("rephrase", dearest.get("write", 0.0)) * state.rules.rephrases
    return _LONGER * (
        calls_for(questions) * asking + len(questions) * MOST_REPHRASE_TRIES * rephrasing
    )


def caps_for(state: RunState, questions: list[Result]) -> Caps | None:
    """The caps that must rise for them, if any."""
    ledger, caps = state.ledger, state.caps
    calls = ledger.testee_calls + calls_for(questions)
    usd = ledger.usd + ledger.reserved_usd + dollars_for(state, questions)
    raised = Caps(
        usd if caps.usd is not None and caps.usd < usd else None,
        calls if caps.calls is not None and caps.calls < calls else None,
    )
    return None if raised == Caps() else raised
