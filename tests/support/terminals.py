"""Runs a program on a pseudo-terminal, and reads the screen as a terminal would show it."""

import os
import pty
import select
import subprocess
import sys
import termios
import time

import pyte

SEA = [sys.executable, "-m", "sea_tui"]


class Terminal:
    """`environment` goes over the test's own, where None removes a variable."""

    def __init__(self, command, encoding="utf-8", **environment):
        unset = dict.fromkeys(("LC_ALL", "LC_CTYPE", "COLORTERM", "TMUX", "COLUMNS", "LINES"))
        merged = os.environ | unset | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | environment
        self.received = b""
        self.screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)
        self._stream.use_utf8 = encoding == "utf-8"
        self._master, slave = pty.openpty()
        termios.tcsetwinsize(slave, (24, 80))
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env={name: value for name, value in merged.items() if value is not None},
            start_new_session=True,
        )
        os.close(slave)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def type(self, keys):
        os.write(self._master, keys if isinstance(keys, bytes) else keys.encode())

    def wait_for(self, wanted, patience=90):
        """Read until some text shows, or a function holds."""
        deadline = time.monotonic() + patience
        while not (wanted() if callable(wanted) else wanted in self.text):
            assert time.monotonic() < deadline, f"never saw {wanted!r} in\n{self.text}"
            if select.select([self._master], [], [], 0.05)[0]:
                try:
                    data = os.read(self._master, 65536)
                except OSError:  # the program has closed its end
                    assert callable(wanted), f"it ended before {wanted!r}, with\n{self.text}"
                    time.sleep(0.05)
                    continue
                self.received += data
                self._stream.feed(data)

    def hang_up(self):
        """The terminal dies, as when its tmux is killed."""
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self._master)

    def exit_status(self):
        self.wait_for(lambda: self.process.poll() is not None)
        return self.process.returncode

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
