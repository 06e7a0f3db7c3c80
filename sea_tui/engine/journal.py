"""The engine's hold on its run: it records events, hears decisions, and knows when to wind down."""

import asyncio
import contextlib
import time
from pathlib import Path

from sea_tui.audit.events import Activity, Ending, EngineEnded, Event, Faulted
from sea_tui.errors import SeaError
from sea_tui.store import catalogue
from sea_tui.store.anchor import Gone
from sea_tui.store.catalogue import LOG
from sea_tui.store.flusher import Flusher
from sea_tui.store.log import Ousted, Unwritable
from sea_tui.store.run import Run

SIGNALLED = "stopped by a signal"
MOVED = "its folder was moved to"
LOST = "so this engine stopped at once"

_SPARE_BYTES = 8 * 2**20


class Halted(Exception):
    """The work is no longer wanted: the engine is ending, or a decision overtook it."""


class Journal:
    def __init__(self, run: Run, *, headless: bool) -> None:
        self.run = run
        self.state = run.state
        self.ending: EngineEnded | None = None
        self._headless = headless
        self._news = asyncio.Event()
        self.lost = False  # the log can take no more, so no reply is worth waiting for
        self._folder = run.folder
        self.flusher = Flusher(run.log)
        run.log.own(run.state.seq)
        run.anchor.watch_too(f"{LOG}-wal")  # it holds the latest events

    @property
    def _spare(self) -> Path:
        return self.run.folder / ".spare"

    def keep_spare_space(self) -> None:
        """Hold some disk, to be given up for the replies in flight should the disk fill."""
        with contextlib.suppress(OSError):
            self._spare.write_bytes(bytes(_SPARE_BYTES))

    def record(self, *events: Event, durable: bool = False) -> None:
        if self.lost:
            raise Halted
        try:
            self.run.record(*events, durable=durable)
        except Ousted as error:
            self._lose(error)
            raise Halted from error
        except Unwritable as error:
            self.halt("failed", str(error))
            self._spare.unlink(missing_ok=True)
            self.run.record(*events, durable=durable)
        self._hear()

    async def secured(self) -> bool:
        """Wait until all that is recorded would survive a power cut. False if it cannot."""
        try:
            await self.flusher.wait()
        except OSError as error:
            self.halt("failed", f"cannot write to {self.run.log.path}: {error.strerror}")
            return False
        self.sync()
        return not self.lost

    def sync(self) -> None:
        """Hear of decisions, and of what was done to the folder. No call is reserved without it."""
        if self.lost:
            return
        try:
            self._follow()
        except Gone as error:
            return self._lose(error)
        if self.run.sync().events:
            self._hear()

    def _follow(self) -> None:
        if self.run.follow() != self._folder:
            # It may have gone to the trash, so following it could be spending unseen.
            self._folder = self.run.folder
            catalogue.register(self._folder)
            self.halt("stopped", f"{MOVED} {self._folder}")

    def announce(self, text: str, until: float | None = None) -> None:
        """Say what the engine is waiting for, or with no text, that it is not."""
        shown = self.state.activity
        if shown and shown.until and until and until < max(shown.until, time.time()) + 1:
            return
        if not self.lost and (shown or Activity("")) != Activity(text, until):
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
        try:
            if not self.lost:
                self._follow()
                self._spare.unlink(missing_ok=True)
                self.run.record(self.ending)
                self.run.save_snapshot()
        except (Gone, Ousted) as error:
            self._lose(error)
        except (SeaError, OSError) as error:
            return EngineEnded("failed", str(error))
        finally:
            self.run.log.disown()
            self.flusher.close()
        return self.ending

    def _lose(self, error: SeaError) -> None:
        self.lost, self.ending = True, EngineEnded("failed", f"{error}, {LOST}")
        self.wake()

    def _hear(self) -> None:
        if self.state.stopping:
            self.halt("stopped", "stopped on request")
        self.wake()
