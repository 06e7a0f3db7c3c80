"""The engine's hold on its run: it records events, hears decisions, and knows when to wind down."""

import asyncio
import contextlib
import time

from sea_tui.audit.events import Activity, Ending, EngineEnded, Event, Faulted
from sea_tui.errors import SeaError
from sea_tui.store.log import Unwritable
from sea_tui.store.run import Run

SIGNALLED = "stopped by a signal"

_SPARE_BYTES = 8 * 2**20


class Halted(Exception):
    """The work is no longer wanted: the engine is ending, or a decision overtook it."""


class Journal:
    def __init__(self, run: Run, *, headless: bool) -> None:
        self.run = run
        self.state = run.state
        self.ending: EngineEnded | None = None
        self._headless = headless
        self._spare = run.folder / ".spare"
        self._news = asyncio.Event()

    def keep_spare_space(self) -> None:
        """Hold some disk, to be given up for the replies in flight should the disk fill."""
        with contextlib.suppress(OSError):
            self._spare.write_bytes(bytes(_SPARE_BYTES))

    def record(self, *events: Event, durable: bool = False) -> None:
        try:
            self.run.record(*events, durable=durable)
        except Unwritable as error:
            self.halt("failed", str(error))
            self._spare.unlink(missing_ok=True)
            self.run.record(*events, durable=durable)
        self._hear()

    def sync(self) -> None:
        if self.run.sync().events:
            self._hear()

    def announce(self, text: str, until: float | None = None) -> None:
        """Say what the engine is waiting for, or with no text, that it is not."""
        shown = self.state.activity
        if shown and shown.until and until and until < max(shown.until, time.time()) + 1:
            return
        if (shown or Activity("")) != Activity(text, until):
            self.record(Activity(text, until))

    def wake(self) -> None:
        self._news.set()
        self._news = asyncio.Event()

    async def news(self) -> None:
        """Wait until anything changes."""
        await self._news.wait()

    def halt(self, ending: Ending, reason: str, *, bad_input: bool = False) -> None:
        """Start no more calls. The first reason given stands."""
        self.ending = self.ending or EngineEnded(ending, reason, bad_input)
        self.wake()

    def fault(self, reason: str) -> None:
        """Pause for a person to look, or fail where nobody is watching."""
        if self._headless:
            self.halt("failed", reason)
        elif self.state.paused is None:
            self.record(Faulted(reason))

    def close(self) -> EngineEnded:
        assert self.ending is not None
        self._spare.unlink(missing_ok=True)
        try:
            self.run.record(self.ending)
        except SeaError as error:
            return EngineEnded("failed", str(error))
        self.run.save_snapshot()
        return self.ending

    def _hear(self) -> None:
        if self.state.stopping:
            self.halt("stopped", "stopped on request")
        self.wake()
