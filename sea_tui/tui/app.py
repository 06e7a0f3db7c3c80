"""The app: the home screen, and the runs opened over it."""

import asyncio
import contextlib
import gc
import os
import subprocess
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

from textual import work
from textual.app import SystemCommand
from textual.markup import escape
from textual.notifications import SeverityLevel
from textual.screen import Screen

from sea_tui.errors import SeaError
from sea_tui.plain import plain
from sea_tui.store.run import Run
from sea_tui.tui.screens.audit.screen import AuditScreen
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.shell.base import Shell


class SeaApp(Shell):
    """Shows `run`, or without one the home screen. It closes the runs that it shows."""

    TITLE = "sea"
    CSS_PATH = "base.tcss"

    def __init__(
        self, run: Run | None = None, *, low_bandwidth: bool = False, theme: str | None = None
    ) -> None:
        super().__init__(theme)
        self.low_bandwidth = low_bandwidth
        self.animation_level = "none"
        self.watches: list[Watch] = []  # of every run opened, oldest first
        self._first = run

    def on_mount(self) -> None:
        if self._first:
            self._show(self._first)
        else:
            from sea_tui.tui.screens.home.screen import HomeScreen

            self.push_screen(HomeScreen())

    @work(exclusive=True, group="open")
    async def open_run(self, folder: Path) -> None:
        slow = self.set_timer(0.5, partial(self.tell, f"Reading the log of {folder.name}…"))
        try:
            run = await asyncio.to_thread(Run, folder)
        except (SeaError, OSError) as error:
            self.tell(str(error), "error")
        else:
            self.clear_notifications()
            self._show(run)
        finally:
            slow.stop()

    def _show(self, run: Run) -> None:
        if not self.is_headless:
            gc.freeze()  # or building the first frame would sweep all of a long run's records
        watch = Watch(run)
        self.watches = [each for each in self.watches if not each.closed] + [watch]
        self.push_screen(AuditScreen(watch))

    def go_back(self) -> None:
        """Close the top screen, and with the last one the app."""
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.exit(0)

    async def action_help_quit(self) -> None:  # type: ignore[override]
        """Ctrl+C, with nothing to copy: leave as the audit screen does, or quit."""
        audits = [each for each in self.screen_stack if isinstance(each, AuditScreen)]
        if audits and not audits[-1].leaving:
            audits[-1].ask_to_leave(partial(self.exit, 0))
        else:
            self.exit(0)

    def tell(self, text: str, severity: SeverityLevel = "information") -> None:
        timeout = 15 if severity == "error" else 5
        self.notify(plain(text[:2000]), severity=severity, timeout=timeout, markup=False)

    def copy(self, text: str) -> None:
        self.copy_to_clipboard(plain(text))

    def copy_to_clipboard(self, text: str) -> None:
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
        yield from super().get_system_commands(screen)


def _copy_through_tmux(text: str) -> None:
    """By default tmux drops a program's OSC 52, but it will send its own."""
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        command = ["tmux", "load-buffer", "-w", "-"]
        subprocess.run(command, input=text.encode(), capture_output=True, timeout=5)
