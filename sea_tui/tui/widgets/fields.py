"""Fields one line high, so that a whole form fits on a small screen."""

import math
import os
import re
from collections.abc import Mapping
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Static

from sea_tui.errors import BadSetting
from sea_tui.plain import one_line
from sea_tui.tui.widgets.lines import HEADING, safe_line


class Title(Static):
    DEFAULT_CSS = "Title { dock: top; height: 1; padding: 0 1; background: $panel; }"

    def __init__(self, text: str) -> None:
        super().__init__(Content.assemble(("sea", HEADING), " · ", safe_line(text)))


class Row(Horizontal):
    """A label and its fields."""

    DEFAULT_CSS = """
    Row { height: 1; }
    Row > Label { width: auto; padding: 0 1; color: $text-muted; }
    Row > .name { width: 13; padding: 0; }
    Row:focus-within > .name { color: $text-primary; text-style: bold; }
    """

    def __init__(self, label: str, *fields: Widget, classes: str = "") -> None:
        super().__init__(Label(label, classes="name"), *fields, classes=classes)


class Entry(Input):
    DEFAULT_CSS = """
    Entry {
        width: 1fr; background: $panel;
        &.-textual-compact { padding: 0 1; }
        &:focus { background: $block-cursor-background; background-tint: transparent; }
        & > .input--placeholder, & > .input--suggestion { color: $text-muted; text-style: italic; }
        &:ansi {
            text-style: underline;
            &:focus { background: ansi_default; }
            & > .input--cursor { background: ansi_default; color: ansi_default; }
        }
    }
    """

    def __init__(
        self,
        name: str,
        hint: str,
        value: str = "",
        placeholder: str = "",
        suggester: Suggester | None = None,
    ) -> None:
        super().__init__(one_line(value), placeholder, suggester=suggester, name=name, compact=True)
        self.hint = hint
        self.cursor_blink = False  # an idle screen sends nothing

    def show(self, value: object) -> None:
        self.value = "" if value is None else one_line(str(value))

    def replace(self, text: str, start: int, end: int) -> None:
        """Everything typed or pasted comes through here."""
        super().replace("".join(filter(str.isprintable, text)), start, end)

    def text(self) -> str | None:
        return self.value.strip() or None

    def path(self) -> Path | None:
        """A file dropped on a terminal arrives quoted, or with its spaces escaped."""
        if not (text := self.text()):
            return None
        if not os.path.exists(text):
            quoted = re.fullmatch(r"""(['"])(.+)\1""", text)
            text = quoted[2] if quoted else text.replace("\\ ", " ")
        return Path(os.path.expanduser(text))

    def dollars(self) -> float | None:
        return self._number(r"\$?\s*(.*?)\s*(?:usd|\$)?", "an amount of dollars, such as 2.50")

    def count(self) -> int | None:
        number = self._number(r"([\d,_ ]+?)\s*(?:calls?)?", "a whole number, such as 2000")
        return None if number is None else int(number)

    def share(self) -> float | None:
        """From "10%" or "0.1"."""
        expected = "a share, such as 10% or 0.1"
        if (number := self._number(r"(.*?)\s*%?", expected)) is None:
            return None
        number /= 100 if "%" in self.value else 1
        if number > 1:
            raise BadSetting(self.name or "", f"{self.text()!r} is not {expected}")
        return number

    def _number(self, pattern: str, expected: str) -> float | None:
        if not (text := self.text()):
            return None
        match = re.fullmatch(pattern, text.lower())
        digits = match[1] if match else ""
        if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?", digits):
            digits = re.sub("[, ]", "", digits)
        try:
            number = float(digits)
        except ValueError:
            number = math.nan
        if not 0 <= number <= 1e9:
            raise BadSetting(self.name or "", f"{text!r} is not {expected}")
        return number


class Paths(Suggester):
    """Completes the name of a file or folder."""

    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)

    async def get_suggestion(self, value: str) -> str | None:
        folder, start = os.path.split(value)
        try:
            with os.scandir(os.path.expanduser(folder) or ".") as entries:
                found = [each for each in entries if start and each.name.startswith(start)]
        except OSError:
            return None
        first = min(found, key=lambda each: each.name, default=None)
        if first is None or not first.name.isprintable():
            return None
        return value + first.name[len(start) :] + ("/" if first.is_dir() else "")


class Radio(Widget, can_focus=True):
    """One of a few options, all in view. Each has a hint of its own."""

    DEFAULT_CSS = """
    Radio { width: 1fr; height: 1; text-wrap: nowrap; pointer: pointer; }
    Radio > .radio--chosen { text-style: bold; }
    Radio:focus > .radio--chosen {
        color: $block-cursor-foreground; background: $block-cursor-background;
        text-style: $block-cursor-text-style;
    }
    """
    COMPONENT_CLASSES = {"radio--chosen"}
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("right,l,space", "step(1)", "next", False, id="move.next_option",
                tooltip="Choose the next option"),
        Binding("left,h", "step(-1)", "previous", False, id="move.last_option",
                tooltip="Choose the option before"),
    ]  # fmt: skip
    HELP_TITLE = "Options"

    value = reactive("", init=False)

    class Changed(Message):
        pass

    def __init__(self, name: str, hints: Mapping[str, str]) -> None:
        super().__init__(name=name)
        self._hints = hints
        self.set_reactive(Radio.value, next(iter(hints)))

    @property
    def hint(self) -> str:
        return self._hints[self.value]

    def render(self) -> Content:
        chosen = self.get_visual_style("radio--chosen")
        return Content.assemble(
            *(
                (f" ● {option} ", chosen) if option == self.value else f" ○ {option} "
                for option in self._hints
            )
        )

    def watch_value(self) -> None:
        self.post_message(self.Changed())

    def action_step(self, by: int) -> None:
        options = list(self._hints)
        self.value = options[(options.index(self.value) + by) % len(options)]

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for option in self._hints:
            edge += len(option) + 4
            if event.x < edge:
                self.value = option
                return


class Buttons(Horizontal):
    """A row of buttons, each the label of one of the screen's actions. The first is the main."""

    DEFAULT_CSS = """
    Buttons { height: 1; align-horizontal: right; }
    Buttons > Button {
        min-width: 10; margin-left: 2; background: $panel;
        &.-primary { background: $primary; }
        &:ansi, &.-primary:ansi { background: ansi_default; color: ansi_default; }
        &.-primary:ansi { color: $primary; }
    }
    """

    def __init__(self, actions: Mapping[str, str]) -> None:
        super().__init__()
        self._actions = actions

    def compose(self) -> ComposeResult:
        for place, (label, action) in enumerate(self._actions.items()):
            yield Button(
                Content(f"[ {label} ]"),
                "default" if place else "primary",
                id=action,
                action=f"screen.{action}",
                compact=True,
            )
