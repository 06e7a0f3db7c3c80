"""Follows a panel for a screen, which runs this `Apart` and so never holds the runs itself."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from sea_tui.api.tables import Record
from sea_tui.audit import team
from sea_tui.errors import SeaError
from sea_tui.store import panel
from sea_tui.store.locations import AnyPath
from sea_tui.store.run import Run, whoami

_LEAST_WAIT = 3.0  # seconds between two workings of the figures, while an engine is at work
_IDLE = 10  # times as long as the last one took


def looks(folder: AnyPath) -> Iterator[Record]:
    """Each has the `runs` as they are now, and some have new figures: `together` and `doubts`.

    `doubts` counts, for each run, the doubtful keys that this person could review there.
    """
    with ExitStack() as stack:
        members = [_Member(each, stack) for each in panel.members(Path(folder))]
        yield {"runs": [each.look() for each in members]}  # before the slow imports

        from sea_tui.analysis.panel import side_by_side

        worked_at, due = None, 0.0
        while True:
            look: Record = {"runs": [each.look() for each in members]}
            runs = {each.name: each.run for each in members if each.run}
            places = [run.state.seq for run in runs.values()], [e["alive"] for e in look["runs"]]
            busy = any(each["state"] == "running" for each in look["runs"])
            if places != worked_at and (not busy or time.monotonic() >= due):
                began = time.process_time()
                look["together"] = side_by_side(runs)
                look["doubts"] = {name: _doubts(run) for name, run in runs.items()}
                wait = max(_LEAST_WAIT, _IDLE * (time.process_time() - began))
                worked_at, due = places, time.monotonic() + wait
            yield look


def _doubts(run: Run) -> int:
    return len(team.doubtful(run.state, whoami()))


class _Member:
    """One that cannot be read says why, and the others are shown without it."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.name, self._folder, self._stack = folder.name, folder, stack
        self.run: Run | None = None
        self._trouble = ""

    def look(self) -> Record:
        if not self._trouble:
            try:
                self.run = self.run or self._stack.enter_context(Run(self._folder, read_only=True))
                alive = self.run.engine_alive()
                self.run.sync()
                return {"name": self.name} | _fields(self.run, alive)
            except (SeaError, OSError) as error:
                self.run, self._trouble = None, str(error)
        return {"name": self.name, "state": "unreadable", "reason": self._trouble, "alive": False}


def _fields(run: Run, alive: bool) -> Record:
    """Only what costs nothing to find, however long the run."""
    state = run.state
    ledger, activity = state.ledger, state.activity if alive else None
    awaited = state.shipping.awaited(time.time()) if alive else ""
    return {
        "state": state.condition(alive),
        "alive": alive,
        "stopping": alive and state.stopping,
        "reason": (state.ended.reason if state.ended else state.paused) or "",
        "activity": awaited or (activity.text if activity else ""),
        "batches": state.shipping.left_out(ledger),
        "kb": state.settings.kb,
        "strategy": state.settings.search.strategy,
        "budget": {"usd": state.caps.usd, "calls": state.caps.calls},
        # Calls that a dead engine left in flight are charged in full.
        "usd": ledger.usd + (0 if alive else ledger.in_flight_usd),
        "calls": ledger.testee_calls,
        "findings": state.tally.findings,
        "pending": state.tally.pending,
    }
