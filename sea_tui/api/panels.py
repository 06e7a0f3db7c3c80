"""Starting a panel: several testees audited on shared questions, under one budget."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from msgspec.structs import replace

from sea_tui import console
from sea_tui.api import jobs
from sea_tui.api.panel import Panel, is_panel, panel_of, share_of
from sea_tui.api.settings import Budget, Flags, Function, caps_of, functions_of, set_tier, table_of
from sea_tui.audit import sharing
from sea_tui.audit.events import EngineEnded
from sea_tui.audit.settings import Caps, Settings
from sea_tui.console import Say, keep_quiet
from sea_tui.engine import launch, preflight
from sea_tui.errors import BadInput, RunFailed
from sea_tui.models.registry import Functions, table_for
from sea_tui.store import catalogue, kin, panel
from sea_tui.store import run as stored
from sea_tui.store.config import Table
from sea_tui.store.locations import AnyPath, require_utf8, user_path

if TYPE_CHECKING:
    from sea_tui.engine import panel as engine
    from sea_tui.models.estimate import Estimate

__all__ = ["Panel", "is_panel", "panel_of"]

Testee = str | Function

MOST_TESTEES = 32


@dataclass
class PanelJob:
    """As `jobs.Job`: nothing is stored or spent until it is started."""

    folder: Path
    settings: dict[str, Settings]  # by the name of each run's folder
    functions: dict[str, Functions] = field(default_factory=dict)
    share: Caps | None = None  # each run's new budget, when it is resumed with one
    resumed: bool = False

    def estimates(self) -> dict[str, "Estimate"]:
        """Each as if it bought all its own questions; shared ones take it further."""
        from sea_tui.models.estimate import estimate

        return {name: estimate(each, load=not self.resumed) for name, each in self.settings.items()}

    def notices(self) -> list[str]:
        return [
            f"{name}: {line}"
            for name, each in (self.settings.items() if self.resumed else ())
            for line in preflight.about_to_run(each, self.functions.get(name, {}))
        ]

    def detach(self, say: Say = keep_quiet) -> Path:
        with self._opened(say) as runs:
            launch.spawn_together(runs, self.share)
        return self.folder

    def run_here(self, say: Say = keep_quiet) -> list[EngineEnded]:
        with self._engine(say) as working:
            return working.serve_and_wait()

    def conclude(self, endings: Sequence[EngineEnded]) -> Panel:
        """The panel, unless a testee's run failed. The others' results stand even then."""
        self.raise_if_any_failed(endings)
        if any(map(jobs.interrupted, endings)):
            raise KeyboardInterrupt(f"run the same panel again to continue it in {self.folder}")
        return Panel(self.folder)

    def catch_up(self) -> list[EngineEnded | None]:
        """How each detached engine ended, if it has."""
        endings = []
        for name in self.settings:
            with stored.Run.open(self.folder / name, read_only=True) as run:
                endings.append(run.state.ended)
        return endings

    def raise_if_any_failed(self, endings: Sequence[EngineEnded | None]) -> None:
        if None in endings:  # it goes on, and cannot be resumed yet
            return
        ended = dict(zip(self.settings, filter(None, endings), strict=True))
        self.raise_if_it_never_began(list(ended.values()))
        failed = {name: each for name, each in ended.items() if each.ending == "failed"}
        if failed:
            reasons = [f"{name}: {each.reason}" for name, each in failed.items()]
            command = f"sea resume {shlex.quote(str(self.folder))}"
            advice = f"Nothing recorded is lost. Continue with: {command}"
            error = BadInput if all(each.bad_input for each in failed.values()) else RunFailed
            raise error("\n".join([*reasons, advice]), folder=self.folder)

    def raise_if_it_never_began(self, endings: Sequence[EngineEnded]) -> None:
        """Such a panel is removed, since it would only be in the way of the corrected command."""
        if self.resumed or not all(each.bad_input for each in endings):
            return
        with ExitStack() as stack:
            runs = [stack.enter_context(stored.Run(each)) for each in panel.members(self.folder)]
            if not any(run.state.ready for run in runs):
                for run in runs:
                    (run.folder / kin.RELATED).unlink(missing_ok=True)
                    run.discard()
                panel.remove(self.folder)
                raise BadInput("\n".join(dict.fromkeys(each.reason for each in endings)))

    @contextmanager
    def _engine(self, say: Say) -> Iterator["engine.Panel"]:
        from sea_tui.engine import panel as engine

        with self._opened(console.say) as runs, ExitStack() as everything:
            members = []
            for run in runs:
                held = everything.enter_context(ExitStack())
                functions = self.functions.get(run.name, {})
                held.enter_context(launch.claim(run, self.share, functions=functions))
                members.append(engine.Member(run, held, functions))
            say(f"panel of {', '.join(self.settings)} in {self.folder}")
            yield engine.Panel(members, headless=True, quiet=say is keep_quiet)

    @contextmanager
    def _opened(self, say: Say) -> Iterator[list[stored.Run]]:
        for notice in self.notices():
            say(notice)
        for name, settings in self.settings.items():
            preflight.check(settings, self.share, functions=self.functions.get(name, {}))
        with ExitStack() as stack:
            runs = [stack.enter_context(self._run(*each)) for each in self.settings.items()]
            if not self.resumed:
                panel.declare(self.folder, list(self.settings))
            yield runs

    def _run(self, name: str, settings: Settings) -> stored.Run:
        folder = self.folder / name
        if (folder / catalogue.LOG).is_file():
            run = stored.Run(folder)
            if self.resumed or run.state.settings == settings:  # made by a start that was cut off
                return run
            run.close()
        return stored.Run.create(settings, folder)


def job(*, out: AnyPath, testees: Sequence[Testee] = (), **flags: Unpack[Flags]) -> PanelJob:
    """A new panel, or the one in `out` again, which then takes only a new budget."""
    if out == "":  # as an unset shell variable gives
        raise BadInput("--out is empty; name a folder for the panel")
    folder = user_path(out).resolve()
    require_utf8(folder, "--out")
    if folder.is_file() or (folder / catalogue.LOG).exists():
        raise BadInput(f"{folder} is in use for something else; give --out a new folder")
    if isinstance(testees, str) or callable(testees) or flags.get("testee") is not None:
        raise BadInput("a panel takes a list: testees=[...]")
    table = table_of({**flags, "tier": None})
    own = _tables(table, testees)
    set_tier(flags.get("tier"), table, own)
    if not 2 <= len(own) <= MOST_TESTEES:
        raise BadInput(
            f"a panel needs from 2 to {MOST_TESTEES} testees; give --testee for each, "
            "or [[testees]] tables in the config"
        )
    if not table.get("budget"):
        raise BadInput("a panel needs a total budget, such as --budget 5usd or --budget 3000calls")
    names = panel.names_for([each["model"] for each in own])
    made = PanelJob(folder, {})
    for at, name in enumerate(names):
        settings = preflight.resolve(table | {"testee": own[at]})
        peers = [str(folder / each) for each in names if each != name]
        settings = replace(settings, panel=peers, budget=sharing.share(settings.budget, len(names)))
        preflight.check(settings, keys=False)
        made.settings[name] = settings
        made.functions[name] = _functions(flags, settings, testees, at)
    return _again(made, Caps(**table["budget"])) if panel.is_panel(folder) else made


def resume(folder: AnyPath, *, budget: Budget | None = None) -> PanelJob:
    """`budget` is the panel's new total."""
    members, total = panel.members(user_path(folder)), caps_of(budget)
    settings = {each.name: jobs.resume(each).settings for each in members}
    share = total and share_of(total, members)
    return PanelJob(members[0].parent, settings, share=share, resumed=True)


def _again(made: PanelJob, total: Caps) -> PanelJob:
    """The panel that is in the job's folder already, if the job describes that one."""

    def identity(each: Settings) -> object:
        models = each.testee.model, each.generator.model
        return models, each.kb, each.seed, each.search, each.questions, each.prior

    again = resume(made.folder, budget=total)
    if list(map(identity, made.settings.values())) != list(map(identity, again.settings.values())):
        raise BadInput(
            f"{made.folder} holds another panel, of {', '.join(again.settings)}; continue that "
            "with `sea resume`, or give --out a new folder"
        )
    again.functions = dict(zip(again.settings, made.functions.values(), strict=True))
    return again


def _tables(table: Table, testees: Sequence[Testee]) -> list[Table]:
    """Takes the testees out of `table`. Each is laid over [testee], and flags override a config."""
    common, listed = table.pop("testee", {}), table.pop("testees", [])
    by_model = {each.get("model"): each for each in listed}
    named = [table_for(each) if callable(each) else {"model": each} for each in testees]
    chosen = [by_model.get(each["model"], {}) | each for each in named] or listed
    if not all(each.get("model") for each in chosen):
        raise BadInput("every [[testees]] table needs a model")
    # Without a model of its own, [testee] is what they have in common, prices included.
    return [preflight.overlay({"model": each["model"]} | common, each) for each in chosen]


def _functions(flags: Flags, settings: Settings, testees: Sequence[Testee], at: int) -> Functions:
    return functions_of({**flags, "testee": testees[at] if testees else None}, settings)


def run_panel(
    *, out: AnyPath, testees: Sequence[Testee] = (), progress: bool = True, **flags: Unpack[Flags]
) -> Panel:
    """Audit `testees` on shared questions until the total `budget` is reached.

    The other keywords are those of `run_audit`. Calling it again with the same `out` resumes.
    """
    work = job(out=out, testees=testees, **flags)
    return work.conclude(work.run_here(console.say if progress else keep_quiet))
