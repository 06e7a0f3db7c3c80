"""The home screen."""

import asyncio
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from sea_tui.audit.settings import Settings
from sea_tui.plain import one_line
from sea_tui.store import catalogue, panel
from sea_tui.tui.screens.home import run_lines
from sea_tui.tui.screens.home.run_list import Headings, RunList
from sea_tui.tui.screens.results import menu
from sea_tui.tui.screens.run_summaries import Summaries, Summary, Unreadable
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.shell.messages import OpenPanel, OpenRun, open_panel_of, open_run
from sea_tui.tui.widgets.fields import Buttons, Entry, Row, Title
from sea_tui.tui.widgets.key_bar import KeyBar
from sea_tui.tui.widgets.prompts import put
from sea_tui.tui.widgets.reader import Page, Reader

_WELCOME = """\
[b $text-primary]Find what a language model does not know.[/]

sea writes questions from your documents and puts them to a model.
Where the model is wrong, it looks for more of the same, until the
budget ends. You watch, check the findings and steer.

Press [b $text-accent]$new[/] to set up your first audit. Its defaults need no key and no
data: a small model on this computer, and Python's documentation.\
"""


class HomeScreen(Screen[None]):
    DEFAULT_CSS = """
    HomeScreen #runs { height: 1fr; min-height: 4; }
    HomeScreen RunList { height: 1fr; }
    HomeScreen Reader { height: 9; max-height: 45%; }
    HomeScreen #welcome { display: none; align: center middle; }
    HomeScreen #welcome > * { width: 68; max-width: 100%; }
    HomeScreen #welcome Buttons { margin-top: 1; align-horizontal: center; }
    HomeScreen.-empty #welcome { display: block; }
    HomeScreen.-empty #runs, HomeScreen.-empty Reader { display: none; }
    HomeScreen > Row { display: none; padding: 0 2; }
    HomeScreen.-finding > Row { display: block; }
    """
    BINDINGS = [
        Binding("enter", "open", "open", id="home.open", tooltip="Open this run"),
        Binding("n", "new", "new audit", id="home.new",
                tooltip="Set up a new audit, or a panel of several testees"),
        Binding("c", "copy", "copy", False, id="home.copy",
                tooltip="Set up an audit like this run"),
        Binding("F", "retest_file", "ask a file", False, id="home.retest_file",
                tooltip="Ask the questions in a CSV or JSON lines file"),
        Binding("r", "resume", "resume", id="home.resume",
                tooltip="Resume this run, or raise its budget"),
        Binding("B", "panel", "panel", id="home.panel",
                tooltip="Show this run's panel: all its testees side by side"),
        Binding("o", "results", "results", id="home.results",
                tooltip="Choose among this run's results"),
        *menu.BINDINGS,
        Binding("slash", "find", "find", id="home.find", tooltip="Filter the runs by name"),
        Binding("escape", "unfind", "clear", id="home.clear", tooltip="Clear the filter"),
        Binding("q", "app.quit", "quit", id="home.quit", tooltip="Quit; audits keep running"),
    ]  # fmt: skip
    AUTO_FOCUS = "RunList"
    HELP_TITLE = "Home"
    HELP = (
        "An audit runs by itself, so you can quit and come back. One marked interrupted "
        "lost its engine, and resumes where it was."
    )

    def __init__(self) -> None:
        super().__init__()
        self._summaries = Summaries()
        self._list, self._detail = RunList(), Reader("Run")
        self._pane = Vertical(Headings(), self._list, id="runs", classes="pane")
        self._filter = Entry("find", "", placeholder="part of a run's name")
        self._entries: list[Path] | None = None
        self._reading = False

    def compose(self) -> ComposeResult:
        yield Title("Runs")
        yield self._pane
        yield Row("Find", self._filter)
        yield self._detail
        with Vertical(id="welcome"):
            yield Static(Content.from_markup(_WELCOME, new=key_for(self, "home.new")))
            yield Buttons({"New audit": "new"})
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_interval(1, self._look)

    @on(RunList.Unread)
    def _read_new_rows(self) -> None:
        self._look(relist=False)

    def on_screen_resume(self) -> None:
        self._look()

    def on_unmount(self) -> None:
        self._summaries.release()

    def _look(self, relist: bool = True) -> None:
        if self._reading:
            return
        if self.is_current:
            self._reading = True
            self._read(relist)
        else:
            self._summaries.release()

    @work
    async def _read(self, relist: bool) -> None:
        """Bring the rows in view up to date, one by one, whichever those are by then."""
        if relist:
            with suppress(OSError):  # a run is being removed; the next look will do
                self._show_entries(await asyncio.to_thread(catalogue.listed))
        runs = self._list
        done: set[str | None] = {None}
        while self.is_current and (
            id := next((each for each in [runs.selected, *runs.in_view] if each not in done), None)
        ):
            done.add(id)
            runs.known[id] = await asyncio.to_thread(self._summaries.of, Path(id))
            runs.redraw()
            if id == runs.selected:
                self._show_detail()
        self._reading = False

    def _show_entries(self, entries: list[Path]) -> None:
        if self.has_class("-empty") != (not entries):
            self.set_class(not entries, "-empty")
            self.set_focus(self._list if entries else next(iter(self.query("#new")), None))
        # Rows do not change places under the cursor merely because a run was used.
        if self._entries is None or set(entries) != set(self._entries):
            self._entries = entries
            self.on_input_changed()

    def on_input_changed(self) -> None:
        words, entries = self._filter.value.lower().split(), self._entries or []
        rows = [str(each) for each in entries if all(word in each.name.lower() for word in words)]
        self._list.set_rows(rows)
        self._list.move_to(self._list.cursor)
        count = f"{len(rows):,} of {len(entries):,}" if words else f"{len(entries):,}"
        self._pane.border_subtitle = count

    @on(RunList.Moved)
    def _show_detail(self) -> None:
        entry, known = self._list.selected, self._known
        self._detail.label(one_line(Path(entry).name) if entry else "Run")
        self._detail.show(
            entry, lambda width: Page(run_lines.detail(known, width) if entry else [])
        )
        self.refresh_bindings()

    @property
    def _known(self) -> run_lines.Known:
        return self._list.known.get(self._list.selected or "")

    @property
    def _entry(self) -> Path:
        return Path(self._list.selected or "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        known = self._known
        if action in ("open", "results", "result"):
            return self._list.selected is not None and not isinstance(known, Unreadable)
        return {
            "resume": isinstance(known, Summary) and not known.live,
            "copy": isinstance(known, Summary) and known.settings.retest is None,
            "panel": isinstance(known, Summary) and bool(known.settings.panel),
            "find": bool(self._entries),
            "unfind": self.has_class("-finding"),
        }.get(action, True)

    @on(RunList.Chosen)
    def action_open(self) -> None:
        open_run(self, self._entry)

    def action_results(self) -> None:
        menu.choose(self, self._entry, self.action_result)

    @work(exclusive=True, group="areas")
    async def _show_areas(self, entry: Path) -> None:
        known = await asyncio.to_thread(self._summaries.of, entry)
        if isinstance(known, Summary) and known.areas is not None:
            open_run(self, entry, at_areas=True)
        else:
            menu.show(self, entry, "areas")

    def action_result(self, name: str) -> None:
        if name == "areas":
            self._show_areas(self._entry)
        else:
            menu.show(self, self._entry, name)

    def action_panel(self) -> None:
        open_panel_of(self, self._entry)

    def action_resume(self) -> None:
        from sea_tui.tui.screens.home.resume import offer_to_resume

        if isinstance(self._known, Summary):
            offer_to_resume(self, self._entry, self._known)

    def action_retest_file(self) -> None:
        from sea_tui.tui.screens.results.retest import RetestDialog

        put(self, RetestDialog(), partial(open_run, self))

    def action_new(self) -> None:
        self._set_up(None)

    def action_copy(self) -> None:
        if isinstance(self._known, Summary):
            self._set_up(replace(self._known.settings, budget=self._known.caps))

    def _set_up(self, like: Settings | None) -> None:
        from sea_tui.tui.screens.home.new_audit import NewAuditScreen

        put(self, NewAuditScreen(like, runs_exist=bool(self._entries)), self._started)

    def _started(self, folder: Path) -> None:
        self.app.post_message(OpenPanel(folder) if panel.is_panel(folder) else OpenRun(folder))

    def action_find(self) -> None:
        self.add_class("-finding")
        self._filter.focus()

    def on_input_submitted(self) -> None:
        self._list.focus()

    def action_unfind(self) -> None:
        self._filter.clear()
        self.remove_class("-finding")
        self._list.focus()
