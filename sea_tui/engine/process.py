"""An engine's life: it loads its models and base, runs the loop, and ends on the record."""

import asyncio
import contextlib
import os
import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator

from sea_tui.audit.events import EngineEnded, EngineReady
from sea_tui.audit.settings import Caps, models_of
from sea_tui.audit.state import RunState
from sea_tui.engine import launch
from sea_tui.engine.caller import Caller
from sea_tui.engine.journal import Halted, Journal
from sea_tui.engine.loop import Loop
from sea_tui.engine.progress import Progress
from sea_tui.errors import BadInput, SeaError
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.knowledge.resolve import ensure_base
from sea_tui.models.choose import open_model
from sea_tui.models.prices import price_of
from sea_tui.store.run import Run

SIGNALLED = "stopped by a signal"

_POLL_SECONDS = 0.05


def run_headless(run: Run, caps: Caps | None = None, quiet: bool = False) -> EngineEnded:
    """Run an engine in this process until it ends."""
    lock = launch.claim(run, caps)
    try:
        return asyncio.run(serve(run, headless=True, watch=None if quiet else Progress().show))
    finally:
        os.close(lock)


async def serve(
    run: Run, *, headless: bool, watch: Callable[[RunState], None] | None = None
) -> EngineEnded:
    """Carry out a run whose lock this process holds."""
    engine = _Engine(Journal(run, headless=headless), watch)
    with _signals(engine.interrupt):
        return await engine.serve()


class _Engine:
    def __init__(self, journal: Journal, watch: Callable[[RunState], None] | None) -> None:
        self._journal = journal
        self._watch = watch
        self._caller = Caller(journal, {})
        self._base: KnowledgeBase | None = None

    async def serve(self) -> EngineEnded:
        journal = self._journal
        listener = asyncio.create_task(self._listen())
        with self._failures_recorded():
            await self._load()
            await Loop(journal, self._caller, self._base).run()
        with self._failures_recorded():
            if self._caller.in_flight:
                journal.announce("ending: waiting for the calls in flight")
        await asyncio.gather(*self._caller.in_flight, return_exceptions=True)
        listener.cancel()
        ended = journal.close()
        for model in self._caller.models.values():
            await model.close()
        if self._base is not None:
            self._base.close()
        return ended

    def interrupt(self) -> None:
        """The first signal waits for the replies that are paid for; a second gives them up."""
        if self._journal.ending:
            for attempt in self._caller.in_flight:
                attempt.cancel()
        self._journal.halt("stopped", SIGNALLED)

    async def _listen(self) -> None:
        with self._failures_recorded():
            while True:
                self._journal.sync()
                self._journal.run.save_snapshot()
                if self._watch:
                    self._watch(self._journal.state)
                await asyncio.sleep(_POLL_SECONDS)

    async def _load(self) -> None:
        journal, settings = self._journal, self._journal.state.settings
        wanted = models_of(settings)
        models = {role: open_model(model, role) for role, model in wanted.items()}
        self._caller = Caller(journal, models)
        # Endpoints first, since they fail fastest.
        for role, model in sorted(models.items(), key=lambda each: each[1].local):
            self._report(f"{'loading' if model.local else 'reaching'} {wanted[role].model}")
            await model.start()
        if not all(model.local for model in models.values()):
            journal.keep_spare_space()
            self._caller.recall()
        folder = ""
        if settings.retest is None:
            self._report("opening the knowledge base")
            path = await asyncio.to_thread(ensure_base, settings.kb, self._reporter())
            self._base = await asyncio.to_thread(KnowledgeBase.open, path)
            folder = str(path)
        unpriced = tuple(role for role, model in wanted.items() if price_of(model) is None)
        journal.record(EngineReady(folder, len(self._base or ()), unpriced))

    def _report(self, text: str) -> None:
        if self._journal.ending:
            raise Halted
        self._journal.announce(text)

    def _reporter(self) -> Callable[[str], None]:
        """`_report` for another thread, at most twice a second."""
        loop, last = asyncio.get_running_loop(), 0.0

        def report(text: str) -> None:
            nonlocal last
            if self._journal.ending:
                raise Halted
            if time.monotonic() - last > 0.5:
                last = time.monotonic()
                loop.call_soon_threadsafe(self._journal.announce, text)

        return report

    @contextlib.contextmanager
    def _failures_recorded(self) -> Iterator[None]:
        try:
            yield
        except Halted:
            pass
        except (SeaError, OSError) as error:
            self._journal.halt("failed", str(error), bad_input=isinstance(error, BadInput))
        except Exception as error:
            traceback.print_exc()
            self._journal.halt("failed", f"a bug in sea: {error!r}. Nothing recorded is lost")


@contextlib.contextmanager
def _signals(interrupt: Callable[[], None]) -> Iterator[None]:
    """An audit outlives its terminal, so a hang-up is ignored."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    loop = asyncio.get_running_loop()
    handlers = {signal.SIGINT: interrupt, signal.SIGTERM: interrupt, signal.SIGHUP: lambda: None}
    for number, handler in handlers.items():
        loop.add_signal_handler(number, handler)
    try:
        yield
    finally:
        for number in handlers:
            loop.remove_signal_handler(number)
