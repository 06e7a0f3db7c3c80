"""What a person is asked in steering an audit or a panel. `what` says which."""

from collections.abc import Callable, Sequence

from sea_tui.tui.widgets.lines import sentences
from sea_tui.tui.widgets.prompts import Ask, Choice, Choose

SPENT_ALREADY = "that much is spent already; the amount is the total, not an addition"


def for_a_budget(what: str, used: str, *, ended: bool, check: Callable[[str], object]) -> Ask:
    hint = f"{used}\nGive the new total" + (f", and the {what} resumes." if ended else ".")
    return Ask("Budget", hint, placeholder="5usd, 2000calls, or both", check=check)


def to_stop(what: str, *, batches: bool) -> Choose:
    hint = f"The calls in flight are finished and kept, and the {what} can be resumed later."
    hint += " A batch that is out goes on, and is billed; a resume collects it." * batches
    choices = [Choice("stop", "Stop it", "s"), Choice("", "Carry on", "c")]
    return Choose(f"Stop the {what}?", hint, choices)


def to_write_off(left_out: str) -> Choose:
    hint = (
        f"{sentences([left_out])}. Write off only what is gone for good: it is charged "
        "in full, a resume buys those calls again, and this cannot be undone."
    )
    choices = [Choice("", "Keep it", "c"), Choice("yes", "Write it off", "w")]
    return Choose("Write off what is out?", hint, choices)


def to_leave(what: str, paused: bool) -> Choose:
    going = "stays paused" if paused else "keeps running, within its budget"
    choices = [
        Choice("detach", f"Detach: the {what} {going}", "d"),
        Choice("stop", f"Stop the {what}; it can be resumed later", "s"),
    ]
    return Choose("Leave", "", choices)


def to_resume(what: str, notices: Sequence[str]) -> Choose:
    choices = [Choice("yes", "Resume it", "r"), Choice("", "Leave it as it is", "l")]
    return Choose(f"Resume the {what}?", sentences(notices), choices, whole=True)
