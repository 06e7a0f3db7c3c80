"""Textual's driver, mended for terminals that die or lack UTF-8, and for keys in bursts."""

import asyncio
import concurrent.futures
import io
import os
import signal
import sys
import threading
import time
from typing import Any

from textual import events
from textual.app import App
from textual.drivers import linux_driver
from textual.message import Message

from sea_tui.tui.shell.graphics import Answers, Graphics, detect
from sea_tui.tui.shell.terminal import narrowed, terminal_encoding

_PATIENCE = 3.0  # seconds that one key may hold up the next


class Driver(linux_driver.LinuxDriver):
    _encoding = "utf-8"

    def start_application_mode(self) -> None:
        self._encoding = terminal_encoding()
        if isinstance(sys.__stderr__, io.TextIOWrapper):
            sys.__stderr__.reconfigure(encoding=self._encoding, errors="replace")
        # Textual's input thread has no hook for this, and one stray byte would end the app.
        typed = "utf-8" if self._encoding == "ascii" else self._encoding
        self._answers = Answers(typed)
        vars(linux_driver)["getincrementaldecoder"] = lambda _: lambda: self._answers
        if os.isatty(self.fileno):
            threading.Thread(target=_end_with_terminal, args=[self.fileno], daemon=True).start()
        super().start_application_mode()

    def write(self, data: str) -> None:
        super().write(data if self._encoding == "utf-8" else narrowed(data, self._encoding))

    async def graphics(self) -> Graphics:
        found = await detect(self._answers, self.write, self.fileno)
        unwritable = found.way == "kitty" and self._encoding != "utf-8"  # its placeholders
        return Graphics() if unwritable else found

    def process_message(self, message: Message) -> None:
        """Holds the input thread until a key has had its effect.

        A slow connection delivers keys in bursts, and Textual would give them all to the widget
        that had the focus before the first: "/ar" would open the filter, approve and reject.
        """
        super().process_message(message)
        if isinstance(message, events.Key):
            handled = asyncio.run_coroutine_threadsafe(_caught_up(self._app), self._loop)
            deadline = time.monotonic() + _PATIENCE
            while not (handled.done() or self.exit_event.is_set() or time.monotonic() > deadline):
                concurrent.futures.wait([handled], 0.05)
            handled.cancel()


def _end_with_terminal(descriptor: int) -> None:
    """Does what the hang-up would have, had a parent such as `make` not kept it from us.

    Textual would spin on the end of its input, and cannot shut down without writing to the
    terminal. Nothing is lost: each decision is on disk, and the engine has its own session.
    """
    while os.isatty(descriptor):
        time.sleep(0.5)
    os._exit(128 + signal.SIGHUP)


async def _caught_up(app: App[Any]) -> None:
    """Follow a key from the app to the focus and back, then do so for what it set off."""
    for _ in range(3):
        for node in (app, *(app.focused or app.screen).ancestors_with_self):
            reached = asyncio.get_running_loop().create_future()
            node.call_later(reached.set_result, None)
            while not reached.done() and node.is_attached:  # the key may have closed its screen
                await asyncio.wait([reached], timeout=0.01)
