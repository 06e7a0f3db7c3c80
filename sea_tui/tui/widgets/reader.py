"""A pane of text that scrolls, and that the mouse can select from."""

from collections.abc import Callable
from typing import NamedTuple

from textual.content import Content
from textual.selection import Selection
from textual.strip import Strip

from sea_tui.tui.widgets.scroller import Scroller


class Page(NamedTuple):
    lines: list[Content]
    key_lines: range = range(0)  # those to open at, such as a question's evidence


Layout = Callable[[int], Page]  # from a width


class Reader(Scroller):
    ALLOW_SELECT = True
    DEFAULT_CSS = "Reader { padding-left: 1; }"

    def __init__(self, title: str, *, id: str | None = None) -> None:
        super().__init__(title, id=id)
        self._subject: object = None
        self._layout: Layout = lambda _: Page([])
        self._page = Page([])
        self._laid_out_for = (0, 0)
        self._unmoved = True
        self._drawn_top = 0

    def show(self, subject: object, layout: Layout) -> None:
        """A new subject opens at its key lines. The same one stays where it was scrolled to."""
        if subject != self._subject:
            self._subject, self._unmoved = subject, True
            if self.text_selection:
                self.screen.clear_selection()
        self._layout, self._laid_out_for = layout, (0, 0)
        self.redraw()

    def line_count(self) -> int:
        return len(self._page.lines)

    def settle(self, width: int, height: int) -> None:
        if (width, height) != self._laid_out_for:
            self._page, self._laid_out_for = self._layout(width), (width, height)
        if self._unmoved:
            key = self._page.key_lines
            margin = max(0, (height - len(key)) // 2)
            self.top = 0 if key.stop <= height else key.start - margin
        super().settle(width, height)

    def slide(self, top: int) -> None:
        self._unmoved = False
        super().slide(top)

    def window(self, width: int, height: int) -> list[Content]:
        lines = self._page.lines[self.top : self.top + height]
        if selection := self.text_selection:
            for y, line in enumerate(lines):
                if span := selection.get_span(self.top + y):
                    lines[y] = line.stylize("reverse", span[0], None if span[1] < 0 else span[1])
        return lines

    def render_line(self, y: int) -> Strip:
        return super().render_line(y).apply_offsets(0, self.top + y)

    def redraw(self) -> None:
        top = self._drawn_top
        super().redraw()
        if top != self.top:  # a line that looks the same still carries its old number
            self._drawn_top = self.top
            self.refresh()

    def get_selection(self, selection: Selection) -> tuple[str, str] | None:
        return selection.extract("\n".join(line.plain for line in self._page.lines)), "\n"

    def selection_updated(self, selection: Selection | None) -> None:
        self.redraw()
