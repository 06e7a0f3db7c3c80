"""A list with a cursor, of any length."""

from collections.abc import Callable

from textual import events
from textual.content import Content
from textual.message import Message

from sea_tui.tui.widgets.lines import MUTED, wrap
from sea_tui.tui.widgets.scroller import Scroller

_FOCUSED = "bold $block-cursor-foreground on $block-cursor-background"
_FOCUSED_ANSI = "bold reverse"


class Rows(Scroller):
    """`rows` holds ids, and only the visible ones are turned into text."""

    class Moved(Message):
        """The cursor is on another row."""

    def __init__(self, title: str, *, id: str | None = None) -> None:
        super().__init__(title, id=id)
        self.rows: list[str] = []
        self.cursor = 0
        self._height = 0
        # A message arrives a frame late, so a screen that can draw at once replaces this.
        self.moved: Callable[[], object] = lambda: self.post_message(self.Moved())

    @property
    def selected(self) -> str | None:
        return self.rows[self.cursor] if self.cursor < len(self.rows) else None

    def row(self, id: str, width: int) -> Content:
        raise NotImplementedError

    def empty_text(self) -> str:
        raise NotImplementedError

    def activate(self) -> None:
        """A double click on the selected row."""

    def clicked(self, x: int) -> None:
        """A click on the selected row, `x` cells into its text."""

    def line_count(self) -> int:
        return len(self.rows)

    def settle(self, width: int, height: int) -> None:
        if height != self._height:
            self._height = height
            self._reveal()
        super().settle(width, height)

    def window(self, width: int, height: int) -> list[Content]:
        if not self.rows:
            return wrap(Content.styled(self.empty_text(), MUTED), width, " ")
        lines = []
        for index, id in enumerate(self.rows[self.top : self.top + height], self.top):
            line = self.row(id, width - 1)
            if index != self.cursor:
                line = line.pad_left(1)
            elif self.has_focus:
                style = _FOCUSED_ANSI if self.app.native_ansi_color else _FOCUSED
                line = Content(f"›{line.plain}").truncate(width, pad=True).stylize(style)
            else:
                line = ("›" + line).stylize("bold")
            lines.append(line)
        return lines

    def set_rows(self, rows: list[str]) -> None:
        """The selected row stays selected, and where it is on the screen."""
        selected, self.rows = self.selected, rows
        try:
            cursor = rows.index(selected or "")
        except ValueError:
            cursor = max(0, min(self.cursor, len(rows) - 1))
        self.top += cursor - self.cursor
        self.cursor = cursor

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.rows) - 1))
        self._reveal()
        self.redraw()
        self.moved()

    def action_step(self, lines: int) -> None:
        self.move_to(self.cursor + lines)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at and at.x < self.size.width - 1 and self.top + at.y < len(self.rows):
            self.move_to(self.top + at.y)
            if event.chain == 2:
                self.activate()
            else:
                self.clicked(at.x - 1)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self.redraw()

    def _reveal(self) -> None:
        self.top = min(self.cursor, max(self.top, self.cursor - max(1, self._height) + 1))
