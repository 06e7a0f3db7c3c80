"""The app: the home screen and the runs opened over it, in the user's theme and keys."""

import asyncio
import contextlib
import gc
import os
import subprocess
from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import RenderableType
from textual import work
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.markup import escape
from textual.screen import Screen
from textual.theme import BUILTIN_THEMES

from sea_tui.errors import BadInput, SeaError
from sea_tui.plain import plain
from sea_tui.store.run import Run
from sea_tui.tui.pictures.overlay import Overlay
from sea_tui.tui.screens.audit.screen import AuditScreen
from sea_tui.tui.screens.help import HelpScreen
from sea_tui.tui.screens.panel.screen import PanelScreen
from sea_tui.tui.screens.panel.view import PanelView
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.shell import terminal, themes
from sea_tui.tui.shell.driver import Driver
from sea_tui.tui.shell.keymap import Keymap, keys_file, read_keymap
from sea_tui.tui.shell.messages import OpenPanel, OpenRun, tell
from sea_tui.tui.shell.user_files import unknown


class SeaApp(App[int]):
    """Shows a run or a panel, or else the home screen. It closes the runs that it shows."""

    TITLE = "sea"
    CSS_PATH = "base.tcss"
    BINDINGS = [
        Binding("question_mark", "help", "help", priority=True, id="app.help",
                tooltip="Show or hide the help"),
        Binding("f1", "help", "help", False, priority=True, id="app.help_typing",
                tooltip="The same, also while typing"),
        Binding("ctrl+p", "command_palette", "palette", False, priority=True, id="app.palette",
                tooltip="Find any command by its name"),
        Binding("ctrl+t", "next_theme", "theme", False, priority=True, id="app.theme",
                tooltip="Switch to the next theme"),
        Binding("ctrl+q", "quit", "quit", False, priority=True, id="app.quit",
                tooltip="Quit at once; audits keep running"),
    ]  # fmt: skip
    HELP_TITLE = "Everywhere"

    def __init__(
        self,
        subject: Run | PanelView | None = None,
        *,
        low_bandwidth: bool = False,
        theme: str | None = None,
    ) -> None:
        colourless = terminal.wants_no_colour()
        if not colourless:
            os.environ.pop("NO_COLOR", None)  # Textual heeds an empty one too
        super().__init__(driver_class=Driver, ansi_color=colourless or None)
        available, self._problems = themes.load_themes()
        if theme is not None and theme not in available:
            raise BadInput("; ".join([unknown("theme", theme, available), *self._problems]))
        for each in available.values():
            self.register_theme(each)
        # Without colour, only this theme's text styles show where the cursor is.
        self.theme = themes.SIXTEEN if colourless else theme or self._usual_theme(available)
        for name in BUILTIN_THEMES.keys() - available.keys():
            self.unregister_theme(name)
        self._unicode = terminal.terminal_encoding() == "utf-8"
        self.remapped = self._users_keys()
        self.animation_level = "none"
        self.watches: list[Watch] = []  # of every run opened, oldest first
        self.panels: dict[Path, PanelView] = {}  # likewise
        self._first, self._low_bandwidth = subject, low_bandwidth
        self._read_only = bool(subject and subject.read_only)  # and so is all that it leads to
        self.overlay = Overlay(self, sparing=low_bandwidth)

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        """Textual's own hook does not say which cells a frame has written."""
        super()._display(screen, renderable)
        if renderable is not None:
            self.overlay.painted(renderable)

    def _usual_theme(self, available: Collection[str]) -> str:
        try:
            if (name := themes.remembered()) and name in available:
                return name
        except BadInput as error:
            self._problems.append(str(error))
        return themes.SIXTEEN if terminal.has_few_colours() else themes.DEFAULT

    def _users_keys(self) -> Keymap:
        try:
            return read_keymap(keys_file()) if keys_file().exists() else {}
        except BadInput as error:
            self._problems.append(f"{error}\nThe default keys apply.")
            return {}

    def on_mount(self) -> None:
        if self.remapped:
            self.set_keymap(self.remapped)
        # A slip in one of these files must not keep anyone from a running audit.
        for problem in self._problems:
            self._warn("A file was not used", problem)
        self.watch(self, "theme", self._remember_theme, init=False)
        if isinstance(self._first, PanelView):
            self._show_panel(self._first)
        elif self._first:
            self._show(self._first)
        else:
            from sea_tui.tui.screens.home.screen import HomeScreen

            self.push_screen(HomeScreen())

    def _remember_theme(self, name: str) -> None:
        try:
            themes.remember(name)
        except BadInput as error:
            self._warn("The theme will not be remembered", str(error))

    def _warn(self, title: str, problem: str) -> None:
        self.notify(plain(problem), title=title, severity="warning", timeout=20, markup=False)

    def get_key_display(self, binding: Binding) -> str:
        # Many fonts lack Enter's symbol, and an ASCII "v" for ↓ would read as that letter's key.
        by_name = ["enter"] if self._unicode else ["enter", "up", "down", "left", "right"]
        return binding.key if binding.key in by_name else super().get_key_display(binding)

    def action_next_theme(self) -> None:
        if self.no_color:
            self.notify("NO_COLOR is set, so themes are off.")
            return
        names = sorted(self.available_themes)
        self.theme = names[(names.index(self.theme) + 1) % len(names)]
        self.notify(f"Theme: {self.theme}", timeout=1.5)

    def action_help(self) -> None:
        if isinstance(self.screen, HelpScreen):
            self.screen.dismiss()
        else:
            self.push_screen(HelpScreen(self.screen))

    @work(exclusive=True, group="open")
    async def on_open_run(self, wanted: OpenRun) -> None:
        folder = wanted.folder
        for screen in self.screen_stack if wanted.at_areas or wanted.subset else ():
            if isinstance(screen, AuditScreen) and screen.watched.run.folder == folder.resolve():
                while not screen.is_active and not wanted.review:  # it is open, beneath
                    await self.pop_screen()
                screen.go_to(wanted)
                return
        slow = self.set_timer(0.5, partial(tell, self, f"Reading the log of {folder.name}…"))
        try:
            run = await asyncio.to_thread(Run, folder, read_only=self._read_only)
        except (SeaError, OSError) as error:
            tell(self, str(error), "error")
        else:
            self.clear_notifications()
            opened = self._show(run)
            opened.call_after_refresh(opened.go_to, wanted)
        finally:
            slow.stop()

    def _show(self, run: Run) -> AuditScreen:
        if not self.is_headless:
            gc.freeze()  # or building the first frame would sweep all of a long run's records
        watch = Watch(run, low_bandwidth=self._low_bandwidth)
        self.watches = [each for each in self.watches if not each.closed] + [watch]
        self.push_screen(screen := AuditScreen(watch, over_panel=bool(self._panels_open())))
        return screen

    async def on_open_panel(self, wanted: OpenPanel) -> None:
        for screen in self._panels_open():
            if screen.view.folder == wanted.folder.resolve():
                while not screen.is_active:  # it is open, beneath
                    await self.pop_screen()
                return
        try:
            view = PanelView(wanted.folder, read_only=self._read_only)
        except (SeaError, OSError) as error:
            tell(self, str(error), "error")
        else:
            self._show_panel(view, resume=wanted.resume)

    def _show_panel(self, view: PanelView, *, resume: bool = False) -> None:
        self.panels[view.folder] = view
        self.push_screen(PanelScreen(view, low_bandwidth=self._low_bandwidth, resume=resume))

    def _panels_open(self) -> list[PanelScreen]:
        return [each for each in self.screen_stack if isinstance(each, PanelScreen)]

    def on_leave(self) -> None:
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.exit(0)

    async def action_help_quit(self) -> None:  # type: ignore[override]
        """Ctrl+C, with nothing to copy: leave as the audit screen does, or quit."""
        audits = [each for each in self.screen_stack if isinstance(each, AuditScreen)]
        watching = self._panels_open() or audits
        if watching and not watching[-1].steering.leaving:
            watching[-1].steering.ask_to_leave(partial(self.exit, 0))
        else:
            self.exit(0)

    def copy_to_clipboard(self, text: str) -> None:
        text = plain(text)
        super().copy_to_clipboard(text)
        if os.environ.get("TMUX"):
            self.run_worker(partial(_copy_through_tmux, text), thread=True)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """Whatever a key can do on `screen`, apart from moving about."""
        listed = set()
        for node, binding, enabled, _ in screen.active_bindings.values():
            moves = (binding.id or "").startswith(("app.", "move.", "page."))
            if enabled and binding.id and binding.tooltip and not moves:
                if binding.id not in listed:
                    key = escape(self.get_key_display(binding))
                    run = partial(self.run_action, binding.action, node)
                    yield SystemCommand(binding.tooltip, f"key: {key}", run)
                listed.add(binding.id)
        yield SystemCommand("Help", "Every key of this screen", self.action_help)
        if not self.no_color:
            yield SystemCommand("Theme", "Choose the colours", self.action_change_theme)
        yield SystemCommand("Quit", "Leave sea; audits keep running", self.action_quit)


def _copy_through_tmux(text: str) -> None:
    """By default tmux drops a program's OSC 52, but it will send its own."""
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        command = ["tmux", "load-buffer", "-w", "-"]
        subprocess.run(command, input=text.encode(), capture_output=True, timeout=5)
