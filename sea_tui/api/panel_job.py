"""A panel that is ready to start: it opens the runs, sets them going, and says how they ended."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from sea_tui import console
from sea_tui.api import jobs
from sea_tui.api.panel import Panel
from sea_tui.audit.events import EngineEnded
from sea_tui.audit.settings import Caps, Settings
from sea_tui.console import Say, keep_quiet
from sea_tui.engine import launch, preflight
from sea_tui.errors import BadInput, RunFailed
from sea_tui.files import replacing
from sea_tui.models.registry import Functions
from sea_tui.store import catalogue, config, kin, lock, panel
from sea_tui.store import run as stored

if TYPE_CHECKING:
    from sea_tui.engine import panel as engine
    from sea_tui.models.estimate import Estimate

_CORRECTING = "If a testee has never answered, you can correct it and start the same panel again."


@dataclass
class PanelJob:
    """As `jobs.Job`: nothing is stored or spent until it is started."""

    folder: Path
    settings: dict[str, Settings]  # by the name of each run's folder
    functions: dict[str, Functions] = field(default_factory=dict)
    share: Caps | None = None  # each run's new budget, when it is resumed with one
    resumed: bool = False
    corrected: dict[str, Path] = field(default_factory=dict)  # runs with a new testee, as they lie

    def estimates(self) -> dict[str, "Estimate"]:
        """Each as if it bought all its own questions; shared ones take it further."""
        from sea_tui.models.estimate import estimate

        return {name: estimate(each, load=not self.resumed) for name, each in self.settings.items()}

    def notices(self) -> list[str]:
        return [
            f"in {name}, {line}"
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
            if any(self.functions.values()):
                command = "the same call of run_panel"
            advice = f"Nothing recorded is lost. Continue with: {command}"
            if any(each.bad_input for each in failed.values()):
                advice += f"\n{_CORRECTING}"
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
        for run in panel.remaining(self.folder) if self.resumed else ():
            if lock.is_held(run):  # before any of the others is claimed, and so looks interrupted
                raise BadInput(
                    f"{run.name} is still running; watch the panel with `sea attach`, or end it "
                    "with `sea ctl DIR stop`. A run that has ended can be resumed by itself"
                )
        for name, run in self.corrected.items():
            with replacing(run / stored.CONFIG) as draft:
                draft.write_text(config.dumps(self.settings[name]), encoding="utf-8")
            panel.rename(run, name)
            kin.introduce(self.folder / name, self.settings[name])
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
