"""Starting an engine: on a new audit, on a retest, or on a run that has ended."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from sea_tui.api.settings import Budget, Flags, ModelFlags, caps_of, table_of
from sea_tui.audit import figures
from sea_tui.audit.events import EngineEnded
from sea_tui.audit.settings import Caps, RetestMode, Settings
from sea_tui.audit.state import RunState
from sea_tui.console import Say, keep_quiet
from sea_tui.engine import launch, preflight
from sea_tui.engine.journal import SIGNALLED
from sea_tui.engine.retest import create_retest, retest_settings
from sea_tui.errors import BadInput, GateFailed, RunFailed
from sea_tui.store import catalogue
from sea_tui.store.locations import AnyPath, user_path
from sea_tui.store.run import Run

if TYPE_CHECKING:
    from sea_tui.models.estimate import Estimate


@dataclass
class Job:
    """Work that is described but not begun: nothing is stored or spent until it is started."""

    settings: Settings
    _open: Callable[[], Run]
    _caps: Caps | None = None
    _new: bool = True
    _run: Run | None = None

    @property
    def folder(self) -> Path:
        """The run's, once the job has been started."""
        assert self._run is not None
        return self._run.folder

    def estimate(self) -> "Estimate":
        from sea_tui.models.estimate import estimate

        preflight.check(self.settings, keys=False)
        return estimate(self.settings)

    def notices(self) -> list[str]:
        """What to tell a person before starting."""
        return []

    def detach(self, say: Say = keep_quiet) -> Path:
        """Start an engine in a process of its own, which outlives this one."""
        with self._begin(say) as run:
            launch.spawn(run, self._caps)
        return run.folder

    def run_here(self, say: Say = keep_quiet) -> EngineEnded:
        """Run an engine in this process until it ends or is interrupted."""
        from sea_tui.engine.process import run_headless

        with self._begin(say, announce=True) as run:
            return run_headless(run, self._caps, quiet=say is keep_quiet)

    async def run_on_this_loop(self, say: Say = keep_quiet) -> EngineEnded:
        """Cancelling it ends the engine, once the replies that are paid for are back."""
        from sea_tui.engine.process import run_on_this_loop

        with self._begin(say, announce=True) as run:
            return await run_on_this_loop(run, self._caps, quiet=say is keep_quiet)

    def catch_up(self) -> EngineEnded | None:
        """How a detached engine ended, if it has."""
        with Run(self.folder, read_only=True) as self._run:
            return self._run.state.ended

    def raise_if_it_never_began(self, ended: EngineEnded) -> None:
        """Such a run is removed, since it would only be in the way of the corrected command."""
        assert self._run is not None
        if ended.bad_input and self._new and self._run.state.ready is None:
            self._run.discard()
            raise BadInput(ended.reason)

    def raise_if_it_failed(self, ended: EngineEnded) -> None:
        assert self._run is not None
        if ended.ending == "failed":
            command = f"sea resume {shlex.quote(str(self.folder))}"
            advice = f"{ended.reason}\nNothing recorded is lost. Continue with: {command}"
            raise (BadInput if ended.bad_input else RunFailed)(advice, folder=self.folder)
        _gate(self._run.state, self.folder)

    def _begin(self, say: Say, *, announce: bool = False) -> Run:
        for notice in self.notices():
            say(notice)
        run = self._run = self._open()
        if catalogue.on_network_disk(run.folder):
            say("warning: the run is on a network disk; open it from this host only")
        if announce:
            say(f"run {run.name} in {run.folder}")
        return run


def audit(*, run: AnyPath | None = None, **flags: Unpack[Flags]) -> Job:
    settings = preflight.resolve(table_of(flags))
    preflight.check(settings, keys=False)

    def create() -> Run:
        preflight.check(settings)
        return Run.create(settings, _folder(run))

    return Job(settings, create)


def retest(
    source: AnyPath,
    /,
    *,
    run: AnyPath | None = None,
    mode: RetestMode = "closed",
    fail_above: float | None = None,
    **flags: Unpack[ModelFlags],
) -> Job:
    table = table_of(flags, ModelFlags)
    if fail_above is not None:
        table["retest"] = {"fail_above": fail_above}
    with Run.open(source, read_only=True) as asked:
        settings = retest_settings(asked, table, mode)
    return Job(settings, lambda: create_retest(asked, table, mode, _folder(run)))


def resume(run: AnyPath, /, *, budget: Budget | None = None) -> Job:
    caps = caps_of(budget)
    with Run.open(run, read_only=True) as ended:
        settings = launch.edited_settings(ended)
    return Job(settings, lambda: Run(ended.folder, known=ended.state), caps, _new=False)


def interrupted(ended: EngineEnded) -> bool:
    return ended.reason == SIGNALLED


def _folder(run: AnyPath | None) -> Path | None:
    return None if run is None else user_path(run)


def _gate(state: RunState, folder: Path) -> None:
    """A retest with `--fail-above` passes only on a measured rate at or below it."""
    retest = state.settings.retest
    if retest is None or retest.fail_above is None:
        return
    rate = figures.finding_rate(state)
    if rate is None or (state.ended and state.ended.ending == "stopped"):
        raise GateFailed("the retest did not get far enough to pass its gate", folder=folder)
    if rate.value > retest.fail_above:
        raise GateFailed(
            f"{rate.value:.1%} of the findings still fail; the gate is {retest.fail_above:.1%}",
            folder=folder,
        )
