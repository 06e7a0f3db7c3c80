"""A list in which to tick the runs that go beside one."""

import asyncio
import time
from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path

from textual import work
from textual.binding import Binding
from textual.content import Content

from sea_tui.audit.events import RunStarted
from sea_tui.errors import SeaError
from sea_tui.store import catalogue
from sea_tui.store.config import read_toml
from sea_tui.store.log import RunLog
from sea_tui.store.run import CONFIG
from sea_tui.tui.widgets.lines import GOOD, MUTED, safe_line, spread
from sea_tui.tui.widgets.rows import Rows


class OtherRuns(Rows):
    """A run's retests, and the run that it retests, come first."""

    DEFAULT_CSS = "OtherRuns { height: 3; max-height: 10; }"
    BINDINGS = [Binding("space", "tick", "tick", id="runs.tick", tooltip="Tick or untick this run")]

    hint = "Space ticks a run. Tab leaves the list."

    def __init__(self, folder: Path | None, ticked: Collection[Path] = ()) -> None:
        super().__init__("Other runs" if folder else "Runs")
        self._folder, self._first_ticked = folder and folder.resolve(), ticked
        self._about: dict[str, str] = {}
        self._ticks: dict[str, bool] = {}

    @property
    def ticked(self) -> list[Path]:
        return [Path(id) for id, ticked in self._ticks.items() if ticked]

    @property
    def chosen(self) -> list[Path]:
        """The run and those ticked. Audits come first, so "fixed" reads from earlier to later."""
        runs = filter(None, [self._folder, *self.ticked])
        return sorted(runs, key=lambda entry: _retested_by(entry) is not None)

    def on_mount(self) -> None:
        self._list()

    @work
    async def _list(self) -> None:
        with suppress(OSError):
            self._about = await asyncio.to_thread(_others, self._folder)
        self._ticks = {id: Path(id).resolve() in self._first_ticked for id in self._about}
        self.rows = list(self._ticks)
        self.styles.height = max(1, len(self.rows)) + 2
        self.redraw()

    def row(self, id: str, width: int) -> Content:
        tick = ("✓", f"bold {GOOD}") if self._ticks[id] else " "
        about = safe_line(self._about[id], MUTED).truncate(width * 2 // 3, ellipsis=True)
        return spread(Content.assemble("[", tick, "] ", safe_line(Path(id).name)), about, width)

    def empty_text(self) -> str:
        return "There is no other run yet."

    def clicked(self, x: int) -> None:
        self.action_tick()

    def action_tick(self) -> None:
        if self.selected:
            self._ticks[self.selected] ^= True
            self.redraw()


def _others(folder: Path | None) -> dict[str, str]:
    source = folder and _retested_by(folder)
    related = {
        str(entry): bool(folder) and (entry.resolve() == source or _retested_by(entry) == folder)
        for entry in catalogue.listed()
        if entry.resolve() != folder
    }
    return {id: _about(Path(id)) for id in sorted(related, key=lambda id: not related[id])}


def _about(entry: Path) -> str:
    """Its testee, and when it began."""
    with (
        suppress(SeaError, OSError, ValueError, StopIteration),
        closing(RunLog(entry / catalogue.LOG)) as log,
        closing(log.read()) as entries,
    ):
        _, at, start = next(entries)
        if isinstance(start, RunStarted):
            testee = start.settings.testee.model.partition(":")[2].rpartition("/")[2]
            kind = " · retest" * bool(start.settings.retest)
            return f"{testee}{kind} · {time.strftime('%Y-%m-%d %H:%M', time.localtime(at))}"
    return "unreadable"


def _retested_by(entry: Path) -> Path | None:
    """The run whose findings `entry` asks again. Its config says so sooner than its log."""
    try:
        return Path(read_toml(entry / CONFIG)["retest"]["of"])
    except (SeaError, KeyError, TypeError):
        return None
