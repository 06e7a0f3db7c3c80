"""Small questions put to the person."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen
from textual.widgets import Input, OptionList, Static

from sea_tui.errors import BadInput
from sea_tui.tui.widgets.lines import safe, safe_line

CANCEL = Binding(
    "escape", "dismiss", "cancel", id="dialog.cancel", tooltip="Close, changing nothing"
)
TYPING_PAUSE = 0.15  # seconds to wait before acting on a word that may still be growing

_Answer = TypeVar("_Answer")


def put(asker: DOMNode, dialog: Screen[_Answer | None], then: Callable[[_Answer], object]) -> None:
    """Open `dialog`, and pass on its answer unless it was cancelled."""

    def answered(answer: _Answer | None) -> None:
        if answer is not None:
            then(answer)

    asker.app.push_screen(dialog, answered)


def _safely(hint: str | Content, longest: int = 600) -> Content:
    return safe(hint, longest=longest) if isinstance(hint, str) else hint


class Field(Input):
    """A one-line input whose cursor does not blink, so that an idle screen sends nothing."""

    def __init__(self, value: str = "", placeholder: str = "", id: str | None = None) -> None:
        super().__init__(value, placeholder, id=id, compact=True)
        self.cursor_blink = False


class Ask(ModalScreen[str | None]):
    """Asks for a line of text. `check` raises `BadInput` to keep the dialog open."""

    DEFAULT_CSS = "Ask Field { margin: 1 0; } Ask .problem { display: none; }"
    BINDINGS = [CANCEL]

    def __init__(
        self,
        title: str,
        hint: str | Content = "",
        value: str = "",
        placeholder: str = "",
        check: Callable[[str], object] | None = None,
    ) -> None:
        super().__init__()
        self._heading, self._hint, self._check = title, hint, check
        self._field = Field(value, placeholder)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = safe_line(self._heading).markup
            box.border_subtitle = "enter confirm · esc cancel"
            if self._hint:
                yield Static(_safely(self._hint))
            yield self._field
            yield Static(classes="problem")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            if self._check:
                self._check(event.value)
        except BadInput as error:
            problem = self.query_one(".problem", Static)
            problem.update(safe(str(error), longest=600))
            problem.display = True
        else:
            self.dismiss(event.value)


class Choice(NamedTuple):
    value: str
    text: str
    key: str = ""  # picks it at once


class Choose(ModalScreen[str | None]):
    """Gives the value of one of `choices`."""

    DEFAULT_CSS = """
    Choose .dialog { overflow-y: auto; scrollbar-size-vertical: 1; }
    Choose OptionList {
        height: auto; max-height: 14; margin: 1 0; background: transparent;
        scrollbar-size-vertical: 1;
    }
    """
    BINDINGS = [
        CANCEL,
        Binding("ctrl+c", "app.help_quit", show=False),
        Binding("j", "step(1)", "down", False, id="move.next_choice", tooltip="Move down"),
        Binding("k", "step(-1)", "up", False, id="move.last_choice", tooltip="Move up"),
    ]

    def __init__(
        self, title: str, hint: str | Content, choices: Sequence[Choice], *, whole: bool = False
    ) -> None:
        """A long hint is cut short, unless the person must see it `whole` to choose."""
        super().__init__()
        self._heading, self._hint, self._choices = title, hint, choices
        self._longest = len(hint) if whole else 600

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = safe_line(self._heading).markup
            box.border_subtitle = "enter choose · esc cancel"
            if self._hint:
                yield Static(_safely(self._hint, self._longest))
            prompts = (
                Content.assemble((f" {each.key} ", "bold"), " ", safe_line(each.text))
                for each in self._choices
            )
            yield OptionList(*prompts, compact=True)

    def action_step(self, rows: int) -> None:
        options = self.query_one(OptionList)
        options.highlighted = ((options.highlighted or 0) + rows) % options.option_count

    def on_key(self, event: events.Key) -> None:
        for choice in self._choices:
            if choice.key and event.key.lower() == choice.key.lower() and self.is_active:
                event.stop()
                self.dismiss(choice.value)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._choices[event.option_index].value)
