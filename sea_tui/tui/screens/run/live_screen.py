"""A screen that follows a run's log, and on which the person can undo."""

from textual import events
from textual.binding import Binding
from textual.screen import Screen

from sea_tui.audit.events import Decided
from sea_tui.tui.screens.run.recorder import Recorder
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.widgets.key_bar import KeyBar

WIDE = 130  # columns

UNDO = Binding(
    "u", "undo", "undo", id="run.undo", tooltip="Undo your last decision; again for the one before"
)


class LiveScreen(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]
    BINDINGS = [UNDO]
    WRITES = {"undo"}  # the actions that a viewer lacks if it cannot write

    def __init__(self, watched: Watch) -> None:
        super().__init__()
        self.watched, self.state = watched, watched.state
        self.recorder = Recorder(watched, self, self.show)

    def paint(self) -> None:
        """Bring every pane up to date."""
        raise NotImplementedError

    def outdated(self) -> bool:
        """Whether to paint although the log is still."""
        return False

    def undone(self, decision: Decided) -> None:
        """Go to what `decision` was about."""

    def on_mount(self) -> None:
        self.set_interval(self.watched.interval, self.tick)
        self.show()

    def on_screen_resume(self) -> None:
        self.watched.poll()
        self.show()

    def tick(self) -> None:
        if self.is_active and (self.watched.poll() or self.outdated()):
            self.recorder.forget_old_news()
            self.show()

    def show(self) -> None:
        self.paint()
        self.query_one(KeyBar).redraw()

    def action_undo(self) -> None:
        self.recorder.undo(self.undone)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not (self.watched.refusal and action in self.WRITES)

    def on_key(self, event: events.Key) -> None:
        if self.watched.refusal:
            bound = self._bindings.key_to_bindings.get(event.key, ())
            if any(each.action.partition("(")[0] in self.WRITES for each in bound):
                self.recorder.say(self.watched.refusal)
