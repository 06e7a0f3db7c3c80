"""Asking again the questions that people reworded after their run had ended."""

from sea_tui.api import jobs
from sea_tui.api.settings import Budget, Function, caps_of
from sea_tui.audit import reasking
from sea_tui.audit.events import Decided
from sea_tui.errors import BadInput
from sea_tui.store.locations import AnyPath
from sea_tui.store.run import Run


def ask_again(run: AnyPath, /, *, budget: Budget | None = None, **passed: Function) -> jobs.Job:
    """Without a new total `budget`, a cap rises only as far as those questions can need."""
    with Run.open(run, read_only=True) as ended:
        questions = reasking.reworded(ended.state)
    if not questions:
        raise BadInput(f"{ended.name} has no reworded question that waits to be asked")
    caps = caps_of(budget) or reasking.caps_for(ended.state, questions)
    ids = tuple(each.id for each in questions)
    job = jobs.resume(ended.folder, budget=caps, **passed)
    return job.only_to(lambda _, who: [Decided("reask", who, ids)])
