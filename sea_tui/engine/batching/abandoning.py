"""Gives up batches that can no longer be collected."""

from msgspec.structs import replace

from sea_tui.audit.budget import dollars
from sea_tui.audit.events import CallSettled
from sea_tui.audit.shipping import CLOSED
from sea_tui.errors import BadInput
from sea_tui.store import lock
from sea_tui.store.run import Run
from sea_tui.wording import counted


def abandon(run: Run) -> str:
    """Their calls are charged in full, and a resume makes them again."""
    if run.engine_alive():
        raise BadInput(f"{run.name} is still running; stop it first")
    with lock.holding(run.folder):
        run.sync()
        calls, out = run.state.ledger.shipped(), run.state.shipping.out.values()
        if not out:
            raise BadInput(f"{run.name} has no batch out")
        run.record(
            *(CallSettled(call.call, call.usd, fault="its batch was abandoned") for call in calls),
            *(replace(each.news, status=CLOSED) for each in out),
        )
    charge = dollars(sum(call.usd for call in calls))
    return f"wrote off {counted(len(calls), 'call')}, at {charge}; a resume makes them again"
