"""A panel, to read and to steer, whether or not its engines are working."""

from collections.abc import Callable
from pathlib import Path

from sea_tui.api import analyses
from sea_tui.api.run import Run
from sea_tui.api.settings import Budget, caps_of
from sea_tui.api.tables import Record
from sea_tui.audit import sharing
from sea_tui.audit.budget import describe_caps
from sea_tui.audit.settings import Caps
from sea_tui.store import panel
from sea_tui.store import run as stored
from sea_tui.store.locations import AnyPath, user_path


class Panel:
    """Always current, like its `runs`, each of which is an ordinary run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.runs = [Run(each) for each in panel.remaining(folder)]

    @property
    def live(self) -> bool:
        """Whether an engine is working on any of its runs."""
        return any(run.live for run in self.runs)

    def status(self) -> Record:
        """The fields of `sea status DIR --json`: the testees side by side, and each run's own."""
        together = analyses.side_by_side(self.runs)
        runs = [run.status() for run in self.runs]
        there = {run.name for run in self.runs}
        missing = [each.name for each in panel.members(self.folder) if each.name not in there]
        about = {"name": self.folder.name, "folder": str(self.folder), "missing": missing}
        return {**about, **together, "runs": runs}

    def report(self, out: AnyPath) -> Path | None:
        return analyses.write_report(self.runs, out)

    def budget(self, amount: Budget) -> str:
        """Set the total budget, which the runs share evenly."""
        total = caps_of(amount or "") or Caps()
        share = share_of(total, self.folder)
        self._each(lambda run: run.budget(share))
        return f"budget {describe_caps(total)}: {describe_caps(share)} for each testee"

    def pause(self) -> str:
        return self._each(Run.pause)

    def resume(self) -> str:
        """Lift a pause. It starts no engine: `run_panel` continues a panel that has ended."""
        return self._each(Run.resume)

    def stop(self) -> str:
        return self._each(Run.stop)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"sea_tui.open_panel({str(self.folder)!r})"

    def __str__(self) -> str:
        from sea_tui.reports.panel_text import describe

        return describe(self.status())

    def _each(self, decide: Callable[[Run], str]) -> str:
        return "\n".join(dict.fromkeys([decide(run) for run in self.runs]))


def share_of(total: Caps, folder: Path) -> Caps:
    """Each run's part of a new total. A deleted run keeps its part, which it may have spent."""
    states = {}
    for member in panel.remaining(folder):
        with stored.Run(member, read_only=True) as run:
            states[run.name] = run.state
    return sharing.new_share(total, len(panel.members(folder)), states)


def open_panel(folder: AnyPath) -> Panel:
    return Panel(user_path(folder))


def is_panel(name: AnyPath) -> bool:
    return panel.is_panel(user_path(name))


def panel_of(run: Path) -> Path | None:
    """The folder of the panel that a run belongs to."""
    return panel.holding(run)
