"""Starting an engine: on a new audit, on a retest, or on a run that has ended."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from sea_tui import console
from sea_tui.analysis import gate
from sea_tui.api import retesting
from sea_tui.api.retesting import RetestFlags
from sea_tui.api.settings import (
    Budget,
    Flags,
    Function,
    caps_of,
    functions_of,
    table_of,
)
from sea_tui.api.supply import supply
from sea_tui.audit.budget import with_caps
from sea_tui.audit.events import EngineEnded, Event
from sea_tui.audit.settings import Caps, Settings, models_of
from sea_tui.audit.state import RunState
from sea_tui.console import Say, keep_quiet
from sea_tui.engine import launch, preflight
from sea_tui.engine.journal import LOST, MOVED, SIGNALLED
from sea_tui.errors import BadInput, GateFailed, RunFailed
from sea_tui.models.estimate import Estimate, Supply, estimate, typical_picture
from sea_tui.models.registry import Functions, table_for
from sea_tui.reports import output
from sea_tui.store import catalogue
from sea_tui.store.config import to_table
from sea_tui.store.locations import AnyPath, user_path
from sea_tui.store.run import Run, whoami

if TYPE_CHECKING:
    from sea_tui.engine.process import Engine


@dataclass
class Job:
    """Work that is described but not begun: nothing is stored or spent until it is started."""

    settings: Settings
    _open: Callable[[], Run]
    functions: Functions
    _caps: Caps | None = None
    _new: bool = True
    _inherits: bool = False  # its models were named by a run, which someone may have sent
    _outputs: dict[str, Path | None] = field(default_factory=dict)  # by export format
    _supply: Supply | None = None  # a retest's, which is known
    _run: Run | None = None

    @property
    def folder(self) -> Path:
        """The run's, once the job has been started."""
        assert self._run is not None
        return self._run.folder

    def estimate(self) -> Estimate:
        preflight.check(self.settings, keys=False)
        found = self._supply or supply(to_table(self.settings))
        return estimate(self.settings, found, load=not self._inherits)

    def notices(self) -> list[str]:
        """What it is about to run, and where it will send text, if a run's config chose that."""
        return preflight.about_to_run(self.settings, self.functions) if self._inherits else []

    def only_to(self, orders: Callable[[RunState, str], list[Event]]) -> "Job":
        """A resume that does one thing, which `orders` put on record for its engine."""

        def reopen() -> Run:
            run = self._open()
            with ExitStack() as closing_on_failure:
                closing_on_failure.callback(run.close)
                if run.engine_alive():
                    raise BadInput(f"{run.name} is still running; stop it, or wait until it ends")
                run.sync()
                caps = with_caps(run.state.caps, self._caps or Caps())
                preflight.check(self.settings, caps, functions=self.functions)
                run.record(*orders(run.state, whoami()))
                closing_on_failure.pop_all()
            return run

        return replace(self, _open=reopen)

    def detach(self, say: Say = keep_quiet) -> Path:
        """Start an engine in a process of its own, which outlives this one."""
        with self._begin(say) as run:
            launch.spawn(run, self._caps)
        return run.folder

    def run_here(self, say: Say = keep_quiet) -> EngineEnded:
        """Run an engine in this process until it ends or is interrupted."""
        with self._engine(say, self.functions) as engine:
            return engine.serve_and_wait()

    async def run_on_this_loop(self, say: Say = keep_quiet) -> EngineEnded:
        """Cancelling it ends the engine, once the replies that are paid for are back."""
        from sea_tui.engine.threads import awaited_here

        functions = {role: awaited_here(each) for role, each in self.functions.items()}
        with self._engine(say, functions) as engine:
            return await engine.serve()

    def conclude(self, ended: EngineEnded) -> Path:
        """The run's folder, unless its ending is one that Python callers get as an exception."""
        self.raise_if_it_never_began(ended)
        self.write_outputs()
        if interrupted(ended):
            again = "".join(f", {role}=..." for role in self.functions)
            raise KeyboardInterrupt(
                f"continue with sea_tui.resume_run({str(self.folder)!r}{again})"
            )
        self.raise_if_it_failed(ended)
        return self.folder

    def catch_up(self) -> EngineEnded | None:
        """How a detached engine ended, if it has."""
        assert self._run is not None
        if not (self.folder / catalogue.LOG).exists():
            raise RunFailed(
                f"{self.folder} was moved or deleted, which stops an engine; "
                "`sea runs` lists a run that was only renamed"
            )
        with Run(self.folder, read_only=True) as after:
            self._run.state = after.state
        return after.state.ended

    def raise_if_it_never_began(self, ended: EngineEnded) -> None:
        """Such a run is removed, since it would only be in the way of the corrected command."""
        assert self._run is not None
        if ended.bad_input and self._new and self._run.state.ready is None:
            self._run.discard()
            raise BadInput(ended.reason)

    def write_outputs(self) -> None:
        """A retest's files for CI, which are wanted however it ended."""
        from sea_tui.api.exporting import FOR_CI

        assert self._run is not None
        name, state = self._run.name, self._run.state
        for kind, path in self._outputs.items():
            output.write(path, [FOR_CI[kind](name, state)])

    def raise_if_it_failed(self, ended: EngineEnded) -> None:
        assert self._run is not None
        if ended.reason.endswith(LOST):
            raise RunFailed(ended.reason)
        if ended.ending == "failed" or ended.reason.startswith(MOVED):
            command = f"sea resume {shlex.quote(str(self.folder))}"
            if again := "".join(f", {role}=..." for role in self.functions):
                command = f"sea_tui.resume_run({str(self.folder)!r}{again})"
            advice = f"{ended.reason}\nNothing recorded is lost. Continue with: {command}"
            raise (BadInput if ended.bad_input else RunFailed)(advice, folder=self.folder)
        _gate(self._run.state, self.folder)

    @contextmanager
    def _engine(self, say: Say, functions: Functions) -> Iterator["Engine"]:
        from sea_tui.engine.process import engine_here

        with self._begin(console.say) as run:
            say(f"run {run.name} in {run.folder}")
            quiet = say is keep_quiet
            with engine_here(run, self._caps, quiet=quiet, functions=functions) as engine:
                yield engine

    def _begin(self, say: Say) -> Run:
        for notice in self.notices():
            say(notice)
        run = self._run = self._open()
        if catalogue.on_network_disk(run.folder):
            say("warning: the run is on a network disk; open it from this host only")
        return run


def audit(*, run: AnyPath | None = None, **flags: Unpack[Flags]) -> Job:
    settings = preflight.resolve(table_of(flags))
    functions = functions_of(flags, settings)
    preflight.check(settings, keys=False)

    def create() -> Run:
        preflight.check(settings, functions=functions)
        return Run.create(settings, _folder(run))

    return Job(settings, create, functions)


def retest(source: AnyPath, /, *, run: AnyPath | None = None, **flags: Unpack[RetestFlags]) -> Job:
    """`source` is a run, or a file of questions."""
    planned = retesting.plan(source, flags)
    functions = functions_of(flags, planned.settings)
    files = {"junit": flags.get("junit"), "summary": flags.get("summary")}
    outputs = {kind: output.target(out) for kind, out in files.items() if out is not None}
    for path in filter(None, outputs.values()):
        output.check_target(path)
    create = partial(planned.create, _folder(run), functions)
    inherits = not Path(planned.settings.draws_on[0]).is_file()
    passages = len({each.passage.id for each in planned.items})
    picture = typical_picture(each.passage for each in planned.items)
    asked = Supply(passages, len(planned.items) / passages, picture)
    return Job(
        planned.settings, create, functions, _inherits=inherits, _outputs=outputs, _supply=asked
    )


def resume(run: AnyPath, /, *, budget: Budget | None = None, **passed: Function) -> Job:
    caps = caps_of(budget)
    with Run.open(run, read_only=True) as ended:
        settings = launch.edited_settings(ended)
    for role, function in passed.items():
        _require_the_same(ended.state, role, function)
    reopen = partial(Run, ended.folder, known=ended.state)
    return Job(settings, reopen, functions_of(passed, settings), caps, _new=False, _inherits=True)


def _require_the_same(state: RunState, role: str, function: Function) -> None:
    """By name, which is all that can be compared: one error rate must not mix two systems."""
    named = {str(each): model.model for each, model in models_of(state.settings).items()}
    if not callable(function) or not named.get(role, "").startswith("python:"):
        raise BadInput(f"{role}= is for passing again a function that the run has as its {role}")
    if table_for(function)["model"].rpartition(":")[2] != named[role].rpartition(":")[2]:
        raise BadInput(
            f"the run's {role} is {named[role]}; pass a function of that name, or give the "
            "other one to run_retest"
        )


def interrupted(ended: EngineEnded) -> bool:
    return ended.reason == SIGNALLED


def _folder(run: AnyPath | None) -> Path | None:
    if run == "":  # as an unset shell variable gives
        raise BadInput("--run is empty; name a folder, or leave it out")
    return None if run is None else user_path(run)


def _gate(state: RunState, folder: Path) -> None:
    if state.settings.retest and (failures := gate.judge(state).failures):
        raise GateFailed("the gate failed: " + "\nand ".join(failures), folder=folder)
