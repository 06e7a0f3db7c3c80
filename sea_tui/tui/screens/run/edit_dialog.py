"""Mends a question's wording, and its options and key or its answer."""

from collections.abc import Callable
from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Label, Static, TextArea

from sea_tui.audit import decisions
from sea_tui.audit.result import Result
from sea_tui.audit.values import LETTERS
from sea_tui.errors import SeaError
from sea_tui.plain import one_line, plain
from sea_tui.tui.screens.run.question_lines import EVIDENCE
from sea_tui.tui.widgets.lines import MUTED, safe
from sea_tui.tui.widgets.prompts import CANCEL, Field


class EditDialog(ModalScreen[bool | None]):
    """`save` takes the keywords of `decisions.edit`. If it fails, what was typed stays."""

    DEFAULT_CSS = """
    EditDialog .dialog { width: 100; }
    EditDialog TextArea { height: auto; min-height: 2; max-height: 7; margin: 1 0; }
    EditDialog Horizontal { height: 1; }
    EditDialog Label { width: auto; min-width: 5; padding-right: 1; }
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

    def __init__(self, result: Result, save: Callable[..., object]) -> None:
        super().__init__()
        self._question, self._save = result, save
        self._opened = self._seen = draft = result.draft
        # What the checks rejected may have any number of options, and must end with four.
        padded = [*draft.options, "", "", "", ""][:4] if result.question.flaw else draft.options
        self._open = draft.ask == "open"
        self._options = (
            {"Answer": draft.answer} if self._open else dict(zip(LETTERS, padded, strict=False))
        )
        self._stem = TextArea(plain(draft.stem), compact=True, highlight_cursor_line=False)
        self._stem.cursor_blink = False
        self._fields = {name: Field(one_line(text)) for name, text in self._options.items()}
        if not self._open:
            self._fields["Key"] = Field(LETTERS[draft.key] if draft.answer else "", id="key")

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog", can_focus=False) as box:
            box.border_title = "Edit the question"
            box.border_subtitle = "tab next · enter save · esc cancel"
            if evidence := " ".join(self._opened.evidence.split()):
                yield Static(safe(f"»{evidence}«", EVIDENCE, 400))
            yield self._stem
            for name, field in self._fields.items():
                yield Horizontal(Label(name), field)
            note = "A new key rescores the askings so far. New wording is asked afresh."
            note = "A new wording or answer is asked afresh." if self._open else note
            yield Static(safe(note, MUTED), id="note")
            yield Static(classes="problem")

    def on_mount(self) -> None:
        self._stem.move_cursor(self._stem.document.end)

    def action_save(self) -> None:
        # What was left alone is kept as stored, though it is shown without control characters.
        draft, stem = self._opened, self._stem.text
        options = [
            before if self._fields[name].value == one_line(before) else self._fields[name].value
            for name, before in self._options.items()
        ]
        changes: dict[str, Any] = {"stem": None if stem == plain(draft.stem) else stem}
        if self._open:
            changes["answer"] = None if options[0] == draft.answer else options[0]
        else:
            letter = self._fields["Key"].value.strip().upper()
            key = LETTERS.index(letter) if letter in self._options else -1
            if (tuple(options), key) != (draft.options, draft.key):
                changes |= {"options": options, "key": key}
        try:
            self._save(seen=self._seen, **changes)
        except decisions.Clash as clash:
            self._seen = self._question.draft
            self._complain(f"{clash}. Save again to replace that with yours")
        except (SeaError, OSError) as error:
            self._complain(str(error))
        else:
            self.dismiss(True)

    def _complain(self, text: str) -> None:
        problem = self.query_one(".problem", Static)
        problem.update(safe(text))
        problem.scroll_visible(animate=False)
