"""What the screens of one run share: following its log, and recording decisions."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from textual import events
from textual.binding import Binding
from textual.screen import Screen

from sea_tui.audit import decisions
from sea_tui.audit.events import Decided, Event
from sea_tui.errors import SeaError
from sea_tui.plain import one_line
from sea_tui.tui.screens.describe.decisions import deed
from sea_tui.tui.screens.run.watch import READ_ONLY, Watch
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.widgets.key_bar import KeyBar

if TYPE_CHECKING:
    from sea_tui.tui.app import SeaApp

WIDE = 130  # columns

_TICK = 0.25  # seconds
_SLOW_TICK = 1.0
_SAID_FOR = 5.0


class RunScreen(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]
    BINDINGS = [
        Binding("u", "undo", "undo", id="run.undo",
                tooltip="Undo your last decision; again for the one before"),
    ]  # fmt: skip
    WRITES = frozenset({"undo"})  # the actions that a read-only viewer lacks

    def __init__(self, watched: Watch) -> None:
        super().__init__()
        self.watched = watched
        self.state = watched.state
        self.said = ""  # what the person's last key did
        self._said_at = 0.0

    @property
    def sea(self) -> "SeaApp":
        return cast("SeaApp", self.app)

    def paint(self) -> None:
        """Bring every pane up to date."""
        raise NotImplementedError

    def outdated(self) -> bool:
        """Whether to paint although the log is still."""
        return False

    def on_mount(self) -> None:
        self.set_interval(_SLOW_TICK if self.sea.low_bandwidth else _TICK, self.tick)
        self.show()

    def on_screen_resume(self) -> None:
        self.watched.poll()
        self.show()

    def tick(self) -> None:
        if self.is_active and (self.watched.poll() or self.outdated()):
            if time.monotonic() - self._said_at > _SAID_FOR:
                self.said = ""
            self.show()

    def show(self) -> None:
        self.paint()
        self.query_one(KeyBar).redraw()

    def say(self, text: str) -> None:
        self.said, self._said_at = one_line(text), time.monotonic()
        self.show()

    def decide(self, make: Callable[..., Event], *args: Any, **keywords: Any) -> Event | None:
        """Record `make(state, who, ...)`. A refusal or a failed write becomes a message."""
        try:
            self.watched.poll()
            event = make(self.state, self.watched.who, *args, **keywords)
            self.watched.record(event)
        except (SeaError, OSError) as error:
            self.sea.tell(f"Nothing was changed: {error}", "error")
            return None
        if isinstance(event, Decided):
            undoable = event.action not in ("pause", "resume", "stop")
            hint = f" · {key_for(self, 'run.undo')} undoes" if undoable else ""
            self.say(deed(self.state, event, capital=True) + hint)
        return event

    def undone(self, decision: Decided) -> None:
        """Go to what `decision` was about."""

    def action_undo(self) -> None:
        try:
            self.watched.poll()
            undo = decisions.undo(self.state, self.watched.who, own=True)
        except SeaError:
            self.say("You have no decision to undo")
            return
        if self.decide(lambda *_: undo):
            decision = self.state.decisions[undo.decision].event
            self.undone(decision)
            self.say(f"Undone: {deed(self.state, decision)}")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not (self.watched.run.read_only and action in self.WRITES)

    def on_key(self, event: events.Key) -> None:
        if self.watched.run.read_only:
            bound = self._bindings.key_to_bindings.get(event.key, ())
            if any(each.action.partition("(")[0] in self.WRITES for each in bound):
                self.say(READ_ONLY)
