"""A window on more lines than fit."""

from textual import events
from textual.binding import Binding
from textual.content import Content

from sea_tui.tui.widgets.canvas import Canvas
from sea_tui.tui.widgets.lines import BLANK, MUTED

_WHEEL = 3  # lines a notch
_THUMB = Content.styled("▐", MUTED)


class Scroller(Canvas, can_focus=True):
    """Its last column is a scroll bar. Textual's own lays the screen out at every new row."""

    ALLOW_MAXIMIZE = True
    BINDINGS = [
        Binding("down,j", "step(1)", "down", False, id="move.down", tooltip="Move down"),
        Binding("up,k", "step(-1)", "up", False, id="move.up", tooltip="Move up"),
        Binding("pagedown,ctrl+d,ctrl+f", "page(1)", "page down", False, id="move.page_down",
                tooltip="Move down a page"),
        Binding("pageup,ctrl+u,ctrl+b", "page(-1)", "page up", False, id="move.page_up",
                tooltip="Move up a page"),
        Binding("home,g", "first", "top", False, id="move.top", tooltip="Go to the top"),
        Binding("end,G", "last", "end", False, id="move.end",
                tooltip="Go to the end; the stream then follows again"),
    ]  # fmt: skip

    top = 0
    _dragging = False

    def line_count(self) -> int:
        raise NotImplementedError

    def window(self, width: int, height: int) -> list[Content]:
        """The lines from `top` on."""
        raise NotImplementedError

    def settle(self, width: int, height: int) -> None:
        """Put `top` where it belongs, before drawing."""
        self.top = max(0, min(self.top, self.line_count() - height))

    def draw(self, width: int, height: int) -> list[Content]:
        self.settle(width - 1, height)
        lines, count = self.window(width - 1, height), self.line_count()
        if count <= height:
            return lines
        length = max(1, height * height // count)
        start = round(self.top / (count - height) * (height - length))
        return [
            line.truncate(width - 1, ellipsis=True, pad=True)
            + (_THUMB if start <= y < start + length else BLANK)
            for y, line in enumerate(lines)
        ]

    def slide(self, top: int) -> None:
        self.top = top
        self.redraw()

    def action_step(self, lines: int) -> None:
        self.slide(self.top + lines)

    def action_page(self, pages: int) -> None:
        self.action_step(pages * max(1, self.size.height - 1))

    def action_first(self) -> None:
        self.action_step(-self.line_count())

    def action_last(self) -> None:
        self.action_step(self.line_count())

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.slide(self.top + _WHEEL)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.slide(self.top - _WHEEL)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        at = event.get_content_offset(self)
        if at and at.x == self.size.width - 1 and self.line_count() > self.size.height:
            self._dragging = True
            self.capture_mouse()
            self._drag(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._dragging:
            self._drag(event)

    def on_mouse_up(self) -> None:
        if self._dragging:
            self._dragging = False
            self.release_mouse()

    def _drag(self, event: events.MouseEvent) -> None:
        height = self.size.height
        share = event.get_content_offset_capture(self).y / max(1, height - 1)
        self.slide(round(share * (self.line_count() - height)))
