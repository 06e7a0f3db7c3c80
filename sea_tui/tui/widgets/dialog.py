"""A form's hint line, and a small dialog that does one job without freezing the screen."""

from typing import TypeVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.events import Key
from textual.screen import ModalScreen, Screen
from textual.widgets import Button, Static

from sea_tui.errors import SeaError
from sea_tui.plain import plain
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.widgets.fields import Buttons
from sea_tui.tui.widgets.prompts import CANCEL

Result = TypeVar("Result")

BETWEEN_FIELDS = [
    Binding("down", "app.focus_next", "next", False, id="move.next_field",
            tooltip="Go to the next field, as Tab does"),
    Binding("up", "app.focus_previous", "previous", False, id="move.last_field",
            tooltip="Go to the field before"),
]  # fmt: skip


class Note(Static):
    """A line of plain text, or of trouble."""

    DEFAULT_CSS = """
    Note { height: auto; color: $text-muted; }
    Note.-problem { color: $text-error; }
    """

    def __init__(self, text: str = "", *, id: str | None = None) -> None:
        super().__init__(plain(text), id=id, markup=False)

    def say(self, text: str) -> None:
        self._put(plain(text), problem=False)

    def complain(self, problem: Exception) -> None:
        self._put(f"✗ {plain(str(problem))}", problem=True)

    def _put(self, text: str, *, problem: bool) -> None:
        self.set_class(problem, "-problem")
        if text != self.content:  # a form says it again at every key, and updating lays it out
            self.update(text)


def focus_mistake(screen: Screen[Result], problem: Exception) -> None:
    for field in screen.focus_chain:
        if field.name == getattr(problem, "field", ""):
            field.focus()


async def finish(screen: Screen[Result], result: Result) -> None:
    """Close a form whose work is done, and the help or palette if one was opened meanwhile."""
    while screen.app.screen is not screen:
        await screen.app.pop_screen()
    screen.dismiss(result)


class Dialog(ModalScreen[Result | None]):
    """Subclasses give `fields` and `perform`. A problem keeps the dialog open, with its cause."""

    DEFAULT_CSS = """
    Dialog > Frame { scrollbar-size-vertical: 1; }
    Dialog #about { margin-bottom: 1; color: $foreground; }
    Dialog #hint { margin-top: 1; min-height: 2; }
    """
    BINDINGS = [CANCEL, *BETWEEN_FIELDS]
    HELP_TITLE = "This dialog"

    VERB = "OK"
    WORKING = "Working…"
    # False where stopping half-way would leave something started, or lose what was paid for.
    INTERRUPTIBLE = True

    def __init__(self, heading: str, about: str) -> None:
        super().__init__()
        self._heading, self._about = heading, about
        self._note = Note(id="hint")
        self._busy = False
        self._blamed = ""  # the field whose mistake is on show

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    async def perform(self) -> Result:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Frame(classes="dialog") as frame:
            frame.styles.width = 80
            frame.border_title = self._heading
            frame.border_subtitle = f"enter confirm · {key_for(self, 'dialog.cancel')} cancel"
            yield Note(self._about, id="about")
            yield from self.fields()
            yield self._note
            yield Buttons({self.VERB: "accept", "Cancel": "dismiss"})

    def on_descendant_focus(self) -> None:
        if self.focused and not (self._blamed and self.focused.name == self._blamed):
            self._show_hint()

    def on_radio_changed(self) -> None:
        self._show_hint()

    def on_input_changed(self) -> None:
        self._show_hint()

    def _show_hint(self) -> None:
        if not self._busy:
            self._blamed = ""
            self._note.say(getattr(self.focused, "hint", ""))

    def on_key(self, event: Key) -> None:
        if event.key == "enter" and not isinstance(self.focused, Button):
            event.stop()
            self.action_accept()

    def action_accept(self) -> None:
        if not self._busy:
            self._busy = True
            self._note.say(self.WORKING)
            self._perform()

    @work
    async def _perform(self) -> None:
        try:
            result = await self.perform()
        except (SeaError, OSError) as problem:
            self._busy = False
            self._blamed = getattr(problem, "field", "")
            focus_mistake(self, problem)
            self._note.complain(problem)
        else:
            await finish(self, result)

    async def action_dismiss(self, result: Result | None = None) -> None:
        if self.INTERRUPTIBLE or not self._busy:
            self.dismiss(None)


class Frame(VerticalScroll, can_focus=False, inherit_bindings=False):
    """Holds fields, and leaves the arrow keys to move between them."""
