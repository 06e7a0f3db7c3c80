"""Records a person's decisions on a run, and says what each one did."""

import time
from collections.abc import Callable
from typing import Any

from textual.dom import DOMNode

from sea_tui.audit import decisions
from sea_tui.audit.events import Decided, Event
from sea_tui.errors import SeaError
from sea_tui.plain import one_line
from sea_tui.tui.screens.run.decision_lines import deed
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.shell.messages import tell

_SAID_FOR = 5.0  # seconds


class Recorder:
    """`screen` is where its messages and dialogs open, and `repaint` is called when it speaks."""

    def __init__(self, watched: Watch, screen: DOMNode, repaint: Callable[[], None]) -> None:
        self.watched, self.screen, self._repaint = watched, screen, repaint
        self.said = ""  # what the person's last key did
        self._said_at = 0.0

    def say(self, text: str) -> None:
        self.said, self._said_at = one_line(text), time.monotonic()
        self._repaint()

    def forget_old_news(self) -> None:
        if time.monotonic() - self._said_at > _SAID_FOR:
            self.said = ""

    def decide(self, make: Callable[..., Event], *args: Any, **keywords: Any) -> Event | None:
        """`commit`, where a refusal or a failed write becomes a message."""
        try:
            return self.commit(make, *args, **keywords)
        except (SeaError, OSError) as error:
            tell(self.screen, f"Nothing was changed: {error}", "error")
            return None

    def commit(self, make: Callable[..., Event], *args: Any, **keywords: Any) -> Event:
        """Record `make(state, who, ...)`."""
        watch = self.watched
        watch.poll()
        event = make(watch.state, watch.who, *args, **keywords)
        for why in watch.record(event):
            tell(self.screen, why, "error")
        if isinstance(event, Decided):
            undoable = event.action not in ("pause", "resume", "stop")
            hint = f" · {key_for(self.screen, 'run.undo')} undoes" if undoable else ""
            self.say(deed(watch.state, event, capital=True) + hint)
        return event

    def undo(self, go_to: Callable[[Decided], None]) -> None:
        watch = self.watched
        try:
            watch.poll()
            undo = decisions.undo(watch.state, watch.who, own=True)
        except SeaError:
            self.say("You have no decision to undo")
            return
        if self.decide(lambda *_: undo):
            decision = watch.state.decisions[undo.decision].event
            go_to(decision)
            self.say(f"Undone: {deed(watch.state, decision)}")
