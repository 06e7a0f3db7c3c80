"""The base of every pane."""

from collections.abc import Callable

from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from sea_tui.tui.widgets.lines import BLANK


class Canvas(Widget):
    """Draws its visible lines on demand. `redraw` repaints only those that differ."""

    ALLOW_SELECT = False

    def __init__(self, title: str = "", *, id: str | None = None) -> None:
        super().__init__(id=id, classes="pane" if title else None)
        self.auto_links = False
        self.border_title = title
        self._lines: list[Content] = []
        self._drawn_at: Size | None = None
        self._labels = (title, "")

    def draw(self, width: int, height: int) -> list[Content]:
        raise NotImplementedError

    def redraw(self) -> None:
        size = self.size
        if not size:
            self._drawn_at = None
            return
        before, self._lines, self._drawn_at = self._lines, self.draw(*size), size
        if self.styles.is_auto_height and len(before) != len(self._lines):
            self.refresh(layout=True)
            return
        stale = [
            Region(0, y, size.width, 1)
            for y in range(size.height)
            if not _line(before, y).is_same(_line(self._lines, y))
        ]
        if stale:
            self.refresh(*stale)

    def label(self, title: str | None = None, subtitle: str | None = None) -> None:
        """Write in the border. That repaints the whole pane, so it is skipped when it can be."""
        old_title, old_subtitle = self._labels
        if title is not None and title != old_title:
            self.border_title, old_title = Content(title), title
        if subtitle is not None and subtitle != old_subtitle:
            self.border_subtitle, old_subtitle = Content(subtitle), subtitle
        self._labels = old_title, old_subtitle

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.draw(width, viewport.height))

    def render_line(self, y: int) -> Strip:
        size = self.size
        if size != self._drawn_at:
            self._lines, self._drawn_at = self.draw(*size), size
        line = _line(self._lines, y).truncate(size.width, ellipsis=True, pad=True)
        return Strip(line.render_segments(self.visual_style), size.width).simplify()


class Drawing(Canvas):
    """A pane that only shows what a function makes of its width and height."""

    def __init__(
        self, lines: Callable[[int, int], list[Content]], title: str = "", *, id: str | None = None
    ) -> None:
        super().__init__(title, id=id)
        self._make_lines = lines

    def draw(self, width: int, height: int) -> list[Content]:
        return self._make_lines(width, height)


def _line(lines: list[Content], y: int) -> Content:
    return lines[y] if y < len(lines) else BLANK
