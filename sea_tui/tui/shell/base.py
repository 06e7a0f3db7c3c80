"""What every screen of the app shares: themes, the user's keys, help and the terminal's limits."""

import os
from collections.abc import Collection, Iterable
from typing import Any

from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.theme import BUILTIN_THEMES

from sea_tui.errors import BadInput
from sea_tui.plain import plain
from sea_tui.tui.screens.help import HelpScreen
from sea_tui.tui.shell import terminal, themes
from sea_tui.tui.shell.driver import Driver
from sea_tui.tui.shell.keymap import Keymap, keys_file, read_keymap
from sea_tui.tui.shell.user_files import unknown


class Shell(App[int]):
    CSS = """
    CommandList > .option-list--option-highlighted {
        color: $block-cursor-foreground; background: $block-cursor-background;
        text-style: $block-cursor-text-style;
    }
    """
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

    def __init__(self, theme: str | None = None) -> None:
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

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        yield SystemCommand("Help", "Every key of this screen", self.action_help)
        if not self.no_color:
            yield SystemCommand("Theme", "Choose the colours", self.action_change_theme)
        yield SystemCommand("Quit", "Leave sea; audits keep running", self.action_quit)
