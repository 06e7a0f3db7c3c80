"""The home screen."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from textual import on, work
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Input, Static

from sea_tui.plain import one_line
from sea_tui.store import catalogue, config
from sea_tui.tui.forms.fields import Buttons, Entry, Row
from sea_tui.tui.home import wording
from sea_tui.tui.home.run_list import RunList
from sea_tui.tui.keymap import key_for
from sea_tui.tui.results.menu import commands, open_results, open_run
from sea_tui.tui.summaries import Summaries, Summary, Unreadable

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
    HomeScreen > .title { height: 1; padding: 0 1; background: $panel; }
    HomeScreen RunList { height: 1fr; border: round $border-blurred; }
    HomeScreen RunList:focus { border: round $border; }
    HomeScreen #detail { height: auto; min-height: 8; max-height: 50%; padding: 0 1;
                         border: round $border-blurred; }
    HomeScreen RunList, HomeScreen #detail {
        border-title-color: $foreground; border-subtitle-color: $text-muted;
    }
    HomeScreen #welcome { display: none; align: center middle; }
    HomeScreen #welcome > * { width: 68; max-width: 100%; }
    HomeScreen #welcome Buttons { margin-top: 1; align-horizontal: center; }
    HomeScreen.-empty #welcome { display: block; }
    HomeScreen.-empty RunList, HomeScreen.-empty #detail { display: none; }
    HomeScreen > Row { display: none; padding: 0 1; }
    HomeScreen.-finding > Row { display: block; }
    """
    BINDINGS = [
        Binding("enter", "open", "open", id="home.open", tooltip="Watch and steer this run"),
        Binding("n", "new", "new audit", id="home.new", tooltip="Set up a new audit"),
        Binding("r", "resume", "resume", id="home.resume",
                tooltip="Go on with a run that has ended, with more budget if it needs it"),
        Binding("o", "results", "results", id="home.results",
                tooltip="Weak areas, retest, compare, report and export"),
        Binding("c", "copy", "copy", False, id="home.copy",
                tooltip="Set up a new audit with this run's settings"),
        Binding("slash", "find", "find", id="home.find", tooltip="Filter the runs by name"),
        Binding("escape", "unfind", "clear", False, id="home.clear", tooltip="Clear the filter"),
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
        self._list = RunList()
        self._filter = Entry("find", "", placeholder="part of a run's name")
        self._entries: list[Path] = []
        self._drawn: list[Content] = []
        self._wanted = asyncio.Event()

    def compose(self) -> ComposeResult:
        yield Static("[b $text-primary]sea[/] · Stochastic Error Ascent", classes="title")
        yield self._list
        yield Row("Find", self._filter)
        yield Static(id="detail")
        with Vertical(id="welcome"):
            yield Static(Content.from_markup(_WELCOME, new=key_for(self, "home.new")))
            yield Buttons({"New audit": "new"})
        yield Footer(show_command_palette=False)

    def on_mount(self) -> None:
        self._list.border_title = "Runs"
        self.set_interval(1, self._wanted.set)
        self._follow()

    def on_screen_resume(self) -> None:
        self._wanted.set()

    def on_unmount(self) -> None:
        self._summaries.release()

    @work
    async def _follow(self) -> None:
        """Keeps the rows in view up to date while this screen is in front."""
        listed_at = float("-inf")
        clock = asyncio.get_running_loop().time
        while True:
            await self._wanted.wait()
            self._wanted.clear()
            if not self.is_current:
                await asyncio.to_thread(self._summaries.release)
                continue
            if clock() - listed_at > 0.9:
                self._show_entries(await asyncio.to_thread(catalogue.listed))
                listed_at = clock()
            for entry in dict.fromkeys([self._list.current, *self._list.in_view]):
                if entry in self._list.in_view or (entry and entry == self._list.current):
                    self._list.known[entry] = await asyncio.to_thread(self._summaries.of, entry)
                    self._draw()

    def _show_entries(self, entries: list[Path]) -> None:
        if self.has_class("-empty") != (not entries):
            self.set_class(not entries, "-empty")
            self.set_focus(self._list if entries else self.query_one("#new"))
            self.refresh_bindings()
        if set(entries) != set(self._entries):  # rows do not change places under the cursor
            self._entries = entries
            self._apply_filter()

    @on(Input.Changed)
    def _apply_filter(self) -> None:
        words = self._filter.value.lower().split()
        shown = [each for each in self._entries if all(w in each.name.lower() for w in words)]
        self._list.show(shown)
        total = len(self._entries)
        self._list.border_subtitle = f"{len(shown):,} of {total:,}" if words else f"{total:,}"

    def on_run_list_moved(self) -> None:
        self._draw()
        self._wanted.set()

    def _draw(self) -> None:
        """Sends nothing to the terminal unless something in view has changed."""
        runs, current = self._list, self._list.current
        name = Content(one_line(current.name) if current else "")
        detail = wording.detail(self._known) if current else Content()
        rows = [wording.row(each, runs.known.get(each), runs.size.width) for each in runs.in_view]
        if rows != self._drawn[2:]:
            runs.refresh()
        if [name, detail] != self._drawn[:2]:
            pane = self.query_one("#detail", Static)
            pane.border_title = name
            pane.update(detail)
            self.refresh_bindings()
        self._drawn = [name, detail, *rows]

    @property
    def chosen_run(self) -> Path | None:
        return None if isinstance(self._known, Unreadable) else self._list.current

    @property
    def _known(self) -> wording.Known:
        return self._list.known.get(self._list.current or Path())

    @property
    def _summary(self) -> Summary | None:
        return self._known if isinstance(self._known, Summary) else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        summary = self._summary
        possible = {
            "open": self.chosen_run is not None,
            "results": self.chosen_run is not None,
            "resume": summary is not None and not summary.live,
            "copy": summary is not None and summary.settings.retest is None,
            "find": bool(self._entries),
        }
        return possible.get(action, True) or (None if self._entries else False)

    def palette_commands(self) -> Iterator[SystemCommand]:
        yield SystemCommand("New audit", "Set up a new audit", self.action_new)
        if self.chosen_run:
            yield SystemCommand("Open", "Watch and steer this run", self.action_open)
            if self.check_action("resume", ()):
                yield SystemCommand("Resume", "Go on with this run", self.action_resume)
            if self.check_action("copy", ()):
                yield SystemCommand("Copy", "A new audit with these settings", self.action_copy)
            yield from commands(self.app, self.chosen_run)

    @on(RunList.Chosen)
    def action_open(self) -> None:
        open_run(self.app, self.chosen_run)

    def action_results(self) -> None:
        if self.chosen_run:
            open_results(self.app, self.chosen_run)

    def action_resume(self) -> None:
        from sea_tui.tui.home.resume import ResumeDialog

        if self.chosen_run and self._summary:
            self.app.push_screen(ResumeDialog(self.chosen_run, self._summary), self._started)

    def action_new(self) -> None:
        self._set_up(None)

    def action_copy(self) -> None:
        if summary := self._summary:
            caps = {"usd": summary.caps.usd, "calls": summary.caps.calls}
            budget = {name: cap for name, cap in caps.items() if cap is not None}
            self._set_up(config.to_table(summary.settings) | {"budget": budget})

    def _set_up(self, table: config.Table | None) -> None:
        from sea_tui.tui.home.new_audit import NewAuditScreen

        self.app.push_screen(NewAuditScreen(table), self._started)

    def _started(self, folder: Path | None) -> None:
        open_run(self.app, folder)

    def action_find(self) -> None:
        self.add_class("-finding")
        self._filter.focus()

    def on_input_submitted(self) -> None:
        self._list.focus()

    def action_unfind(self) -> None:
        if self.has_class("-finding"):
            self._filter.clear()
            self.remove_class("-finding")
            self._list.focus()
