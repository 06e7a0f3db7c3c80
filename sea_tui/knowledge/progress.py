"""How indexing reports on itself."""

import time
from collections.abc import Callable

from sea_tui.wording import duration


class Progress:
    """Plain lines, at most one every `every` seconds while a stage advances."""

    def __init__(self, say: Callable[[str], None], every: float = 5.0) -> None:
        self.say = say
        self._every = every
        self._stage = ""
        self._total = 1
        self._began = self._shown = 0.0

    def begin(self, stage: str, total: int) -> None:
        self._stage, self._total = stage, max(total, 1)
        self._began = self._shown = time.monotonic()

    def advance(self, done: int, note: str = "") -> None:
        now = time.monotonic()
        if now - self._shown < self._every:
            return
        self._shown = now
        done = min(done, self._total)
        notes = [note] if note else []
        if done:
            notes.append(f"{duration((now - self._began) * (self._total - done) / done)} left")
        self.show(self._stage, done / self._total, ", ".join(notes))

    def show(self, stage: str, share: float, note: str) -> None:
        self.say(f"{stage}: {share:.0%}" + (f", {note}" if note else ""))
