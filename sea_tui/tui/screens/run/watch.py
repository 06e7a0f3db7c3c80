"""A viewer's hold on one run: reads what is new, and appends the person's decisions."""

import asyncio
import importlib
import time
import uuid
from contextlib import suppress
from typing import TYPE_CHECKING

from sea_tui.audit import team
from sea_tui.audit.events import Claimed, Event
from sea_tui.audit.fold import Changes
from sea_tui.audit.result import Result
from sea_tui.audit.state import Condition
from sea_tui.errors import SeaError
from sea_tui.store.anchor import Gone
from sea_tui.store.log import Damaged
from sea_tui.store.run import Run, whoami

if TYPE_CHECKING:
    from sea_tui.audit.dag import ErrorDag

_READ_ONLY = "This screen is read-only; attach without --read-only to change the run"

_SLICE = 200  # passages


class Watch:
    def __init__(self, run: Run, *, low_bandwidth: bool = False) -> None:
        self.interval = 1.0 if low_bandwidth else 0.25  # seconds between looks at the log
        self.run = run
        self.state = run.state
        self.who = whoami()
        self._seat = uuid.uuid4().hex[:12]  # this screen, among those of reviewers
        self.alive = False
        self.trouble = ""  # why the log can no longer be read
        self.closed = False
        self._dag_loaded = False
        self._unshown = Changes()
        self.first_folder = run.folder  # the run is followed if that is renamed
        self.poll()

    @property
    def condition(self) -> Condition:
        return self.state.condition(self.alive)

    @property
    def refusal(self) -> str:
        """Why no decision can be recorded, if so."""
        return self.trouble or _READ_ONLY * self.run.read_only

    @property
    def dag(self) -> "ErrorDag | None":
        """None for the first moments, while it is loaded behind the first frame."""
        return self.state.dag if self._dag_loaded else None

    async def load_dag(self) -> None:
        """A slice at a time, parents first, so that keys are answered meanwhile."""
        await asyncio.to_thread(importlib.import_module, "sea_tui.audit.dag")
        passages, unseen = list(self.state.nodes), self.state.unseen_by_dag
        for start in range(0, len(passages), _SLICE):
            later = unseen.difference(passages[start : start + _SLICE])
            unseen -= later
            _ = self.state.dag
            unseen |= later
            await asyncio.sleep(0.002)
        self._dag_loaded = True

    def poll(self) -> bool:
        """Whether anything has changed."""
        if self.trouble or self.closed:
            return False
        before = self.alive, self.state.seq, self.run.folder
        try:
            self.alive = self.run.engine_alive()
            self._note(self.run.sync())
        except Gone:
            self.alive = False
            self.trouble = (
                "The run's folder was deleted or moved to another disk, which stops its engine. "
                f"If it was moved, resume it in its new place. It was {self.run.folder}"
            )
            return True
        except (SeaError, OSError) as error:
            self._give_up(error)
            return True
        return before != (self.alive, self.state.seq, self.run.folder)

    def record(self, *events: Event) -> list[str]:
        """Gives the reasons why any related run could not be told."""
        if self.refusal:
            raise SeaError(self.refusal)
        self._append(*events)
        untold, self.run.untold = self.run.untold, []
        return untold

    def is_free(self, question: Result) -> bool:
        """Whether colleagues' screens leave room for this one to take it."""
        return team.has_room(self.state, question, self._seat, time.time())

    def claim(self, question: Result | None) -> None:
        """Keep it from colleagues' screens, in place of any other. `is_free` says who was first."""
        held, id = self.state.claims.get(self._seat), question.id if question else ""
        if id != (held.question if held else "") and not (self.refusal or self.closed):
            # Without a claim, the worst is that two people read one question.
            with suppress(SeaError, OSError):
                self._append(Claimed(self._seat, self.who, id), durable=False)

    def take_changes(self) -> Changes:
        """What has been touched since the last call."""
        changes, self._unshown = self._unshown, Changes()
        return changes

    def close(self) -> None:
        if not self.closed:
            self.claim(None)
            self.closed = True
            self.run.close()

    def _append(self, *events: Event, durable: bool = True) -> None:
        try:
            self._note(self.run.record(*events, durable=durable))
        except Damaged as error:
            self._give_up(error)
            raise

    def _give_up(self, error: Exception) -> None:
        """The fold may have stopped halfway through an event, so it must not go on."""
        self.trouble = f"{error}. This screen no longer follows the run; attach again."

    def _note(self, changes: Changes) -> None:
        self._unshown.events += changes.events
        self._unshown.questions |= changes.questions
        self._unshown.passages |= changes.passages
