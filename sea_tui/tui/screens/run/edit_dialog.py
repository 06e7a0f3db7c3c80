"""Mends a question's wording, options or key."""

from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Label, Static, TextArea

from sea_tui.audit import decisions
from sea_tui.audit.result import Result
from sea_tui.errors import BadInput
from sea_tui.plain import one_line, plain
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.widgets.lines import MUTED, safe
from sea_tui.tui.widgets.prompts import CANCEL, Field

_LETTERS = list("ABCD")


class EditDialog(ModalScreen[dict[str, Any] | None]):
    """Gives the arguments for `decisions.edit`."""

    DEFAULT_CSS = """
    EditDialog .dialog { width: 100; }
    EditDialog TextArea { height: auto; min-height: 2; max-height: 7; margin: 1 0; }
    EditDialog Horizontal { height: 1; }
    EditDialog Label { width: 5; }
    EditDialog Field { width: 1fr; }
    EditDialog #key { width: 4; }
    EditDialog #note { margin-top: 1; }
    """
    AUTO_FOCUS = "TextArea"
    BINDINGS = [
        CANCEL,
        Binding(
            "enter", "save", "save", priority=True, id="edit.save", tooltip="Save the question"
        ),
    ]

    def __init__(self, watched: Watch, result: Result) -> None:
        super().__init__()
        self._watched, self._question = watched, result
        draft = result.draft
        self._options = [*draft.options, "", "", "", ""][:4]  # a rejected one may have any number
        self._stem = TextArea(plain(draft.stem), compact=True, highlight_cursor_line=False)
        self._stem.cursor_blink = False
        self._fields = [Field(one_line(option)) for option in self._options]
        self._key = Field(_LETTERS[draft.key] if 0 <= draft.key < 4 else "", id="key")

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog", can_focus=False) as box:
            box.border_title = "Edit the question"
            box.border_subtitle = "tab next · enter save · esc cancel"
            yield self._stem
            for name, field in zip([*_LETTERS, "Key"], [*self._fields, self._key], strict=True):
                yield Horizontal(Label(name), field)
            note = "A new key rescores the askings so far. New wording is asked afresh."
            yield Static(safe(note, MUTED), id="note")
            yield Static(classes="problem")

    def on_mount(self) -> None:
        self._stem.move_cursor(self._stem.document.end)

    def action_save(self) -> None:
        letter, stem = self._key.value.strip().upper(), self._stem.text
        # What was left alone is kept as stored, though it is shown without control characters.
        options = [
            before if field.value == one_line(before) else field.value
            for before, field in zip(self._options, self._fields, strict=True)
        ]
        changes: dict[str, Any] = {
            "stem": None if stem == plain(self._question.draft.stem) else stem,
            "options": None if tuple(options) == self._question.draft.options else options,
            "key": _LETTERS.index(letter) if letter in _LETTERS else -1,
        }
        try:
            decisions.edit(self._watched.state, self._watched.who, self._question.id, **changes)
        except BadInput as error:
            self.query_one(".problem", Static).update(safe(str(error)))
        else:
            self.dismiss(changes)
