"""An engine's life: it loads its models and base, runs the loop, and ends on the record."""

import asyncio
import contextlib
import time
import traceback
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass

from sea_tui.audit.events import EngineEnded, EngineReady
from sea_tui.audit.settings import Caps, ModelSettings, Settings, models_of
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Role
from sea_tui.console import say
from sea_tui.engine import launch
from sea_tui.engine.bank import Bank
from sea_tui.engine.caller import Caller
from sea_tui.engine.interrupts import Signals, to_its_end
from sea_tui.engine.journal import SIGNALLED, Halted, Journal
from sea_tui.engine.loop import Loop
from sea_tui.engine.peers import Peers
from sea_tui.engine.pictures import require_suited
from sea_tui.engine.progress import Progress
from sea_tui.engine.same_base import require_same_base
from sea_tui.engine.sight import try_pictures
from sea_tui.engine.stocktake import Stocktake
from sea_tui.engine.threads import run_to_end
from sea_tui.errors import BadInput, SeaError
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.knowledge.resolve import ensure_base
from sea_tui.knowledge.scope import scoped
from sea_tui.models.registry import Functions, open_model, price_of
from sea_tui.store.run import Run

_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Errand:
    """Paid work other than an audit, in a log of its own. `work` leaves the journal an ending."""

    settings: Settings
    models: Mapping[Role, ModelSettings]
    work: Callable[[Journal, Caller], Awaitable[None]]


@contextlib.contextmanager
def engine_here(
    run: Run,
    caps: Caps | None = None,
    *,
    quiet: bool = False,
    errand: Errand | None = None,
    functions: Functions | None = None,
) -> Iterator["Engine"]:
    """An engine in this process, which alone can call `functions`. It has claimed the run."""
    with launch.claim(run, caps, errand.settings if errand else None, functions):
        watch = None if quiet else Progress().show
        yield Engine(Journal(run, headless=True), watch, errand, functions)


class Engine:
    """Carries out a run whose lock this process holds."""

    def __init__(
        self,
        journal: Journal,
        watch: Callable[[RunState], None] | None = None,
        errand: Errand | None = None,
        functions: Functions | None = None,
        peers: Peers | None = None,
    ) -> None:
        self._peers = peers or Peers()
        self._functions = functions or {}
        self._journal = journal
        self._watch = watch
        self._errand = errand
        self._caller = Caller(journal, {})
        self._base: KnowledgeBase | None = None
        self._scope: KnowledgeBase | None = None
        self._signals = Signals()

    def serve_and_wait(self) -> EngineEnded:
        with self._signals.heard():
            return run_to_end(self.serve())

    async def serve(self) -> EngineEnded:
        return await to_its_end(self._live(), self.interrupt)

    async def _live(self) -> EngineEnded:
        journal = self._journal
        listener = asyncio.create_task(self._listen())
        try:
            with self._failures_recorded():
                await self._work()
            with self._failures_recorded():
                if self._caller.in_flight:
                    journal.announce("ending: waiting for the calls in flight")
            await asyncio.gather(*self._caller.in_flight, return_exceptions=True)
        finally:
            listener.cancel()
            journal.halt("stopped", SIGNALLED)  # if the loop itself is being shut down
            ended = journal.close()
            for model in self._caller.models.values():
                await self._peers.release(model)
            if self._base is not None:
                self._base.close()
        if self._watch:
            self._watch(journal.state)
        return ended

    async def _work(self) -> None:
        if self._errand:
            await self._start_models(self._errand.models)
            await self._errand.work(self._journal, self._caller)
        else:
            await self._load()
            await try_pictures(self._journal.state, self._caller)
            bank = await asyncio.to_thread(Bank.open, self._journal.run, self._peers, say)
            await Loop(self._journal, self._caller, bank, self._base, self._scope).run()

    def interrupt(self) -> None:
        """The first signal waits for the replies that are paid for; a second gives them up."""
        if self._journal.ending:
            for attempt in self._caller.in_flight:
                attempt.cancel()
        self._journal.halt("stopped", SIGNALLED)

    async def _listen(self) -> None:
        with self._failures_recorded():
            while True:
                self._signals.act(self.interrupt)
                self._journal.sync()
                if self._journal.lost:
                    self.interrupt()
                else:
                    self._journal.run.save_snapshot()
                if self._watch:
                    self._watch(self._journal.state)
                await asyncio.sleep(_POLL_SECONDS)

    async def _start_models(self, wanted: Mapping[Role, ModelSettings]) -> None:
        journal = self._journal
        seeing = journal.state.settings.roles_shown_pictures
        models = {
            role: self._peers.shared(
                role,
                model,
                open_model(model, role, self._functions.get(role), pictures=role in seeing),
            )
            for role, model in wanted.items()
        }
        self._caller = Caller(journal, models)
        # Endpoints first, since they fail fastest.
        for role, model in sorted(models.items(), key=lambda each: each[1].local):
            self._report(f"{'loading' if model.local else 'reaching'} {wanted[role].model}")
            await self._peers.start(model)
        if not all(model.local for model in models.values()):
            journal.keep_spare_space()
            self._caller.recall()

    async def _load(self) -> None:
        journal, settings = self._journal, self._journal.state.settings
        wanted = models_of(settings)
        await self._start_models(wanted)
        folder = await self._open_base() if settings.retest is None or settings.kb else ""
        unpriced = tuple(
            role for role, model in wanted.items() if price_of(model, load=True) is None
        )
        journal.record(EngineReady(folder, len(self._scope or ()), unpriced))

    async def _open_base(self) -> str:
        """A retest draws nothing from it, and only checks its questions' evidence."""
        state = self._journal.state
        self._report("opening the knowledge base")
        path = await asyncio.to_thread(ensure_base, state.settings.kb, self._reporter())
        self._base = base = await asyncio.to_thread(KnowledgeBase.open, path)
        if state.settings.retest is None:
            require_suited(state.settings, base)
            await asyncio.to_thread(require_same_base, state, base)
            self._scope = await asyncio.to_thread(scoped, base, *state.settings.search.globs)
        if found := await asyncio.to_thread(Stocktake(state).events, base, self._scope):
            self._journal.record(*found)
        return str(path)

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
