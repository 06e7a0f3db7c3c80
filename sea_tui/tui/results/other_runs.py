"""A list in which to tick the runs that go beside one."""

import asyncio
from pathlib import Path

from textual import work
from textual.binding import Binding
from textual.content import Content

from sea_tui.errors import SeaError
from sea_tui.plain import one_line
from sea_tui.store import catalogue
from sea_tui.store.config import read_toml
from sea_tui.store.run import CONFIG
from sea_tui.tui.forms.options import Options


class OtherRuns(Options):
    """A run's retests, and the run that it retests, come first and start ticked."""

    DEFAULT_CSS = "OtherRuns { height: auto; min-height: 3; max-height: 10; }"
    BINDINGS = [
        Binding("space", "select", "tick", id="options.tick", tooltip="Tick or untick this run"),
        Binding("enter", "screen.accept", show=False),
    ]
    BORDER_TITLE = "Other runs"
    hint = "Space ticks a run. Tab leaves the list."

    def __init__(self, folder: Path) -> None:
        super().__init__(name="runs")
        self._folder = folder.resolve()
        self._runs: dict[Path, bool] = {}

    @property
    def ticked(self) -> list[Path]:
        return [entry for entry, ticked in self._runs.items() if ticked]

    def on_mount(self) -> None:
        self._list()

    @work
    async def _list(self) -> None:
        self._runs = await asyncio.to_thread(_others, self._folder)
        self.add_options(map(self._prompt, self._runs))
        self.highlighted = 0 if self._runs else None
        self.border_subtitle = "" if self._runs else "there is none yet"

    def _prompt(self, entry: Path) -> Content:
        tick = Content.styled("✓", "bold $text-success") if self._runs[entry] else " "
        return Content.assemble(" [", tick, "] ", one_line(entry.name))

    def on_option_list_option_selected(self, event: Options.OptionSelected) -> None:
        entry = list(self._runs)[event.option_index]
        self._runs[entry] = not self._runs[entry]
        self.replace_option_prompt_at_index(event.option_index, self._prompt(entry))


def _others(folder: Path) -> dict[Path, bool]:
    source = retested_by(folder)
    related = {
        entry: entry.resolve() == source or retested_by(entry) == folder
        for entry in catalogue.listed()
        if entry.resolve() != folder
    }
    return dict(sorted(related.items(), key=lambda item: not item[1]))


def retested_by(entry: Path) -> Path | None:
    """The run whose findings `entry` asks again. Its config says so sooner than its log."""
    try:
        return Path(read_toml(entry / CONFIG)["retest"]["of"])
    except (SeaError, KeyError, TypeError):
        return None


def in_order(folder: Path, others: list[Path]) -> list[Path]:
    """Audits before retests, so that "fixed" and "new" read from earlier to later."""
    return sorted([folder, *others], key=lambda entry: retested_by(entry) is not None)
