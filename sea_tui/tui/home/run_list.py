"""The list of runs. It draws, and so reads, only the rows in view."""

from pathlib import Path

from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from sea_tui.tui.home import wording


class RunList(ScrollView, can_focus=True):
    DEFAULT_CSS = """
    RunList { overflow-x: hidden; scrollbar-size-vertical: 1; background: $background; }
    RunList > .run-list--cursor {
        background: $block-cursor-blurred-background; text-style: $block-cursor-blurred-text-style;
    }
    RunList:focus > .run-list--cursor {
        background: $block-cursor-background; color: $block-cursor-foreground;
        text-style: $block-cursor-text-style;
    }
    """
    COMPONENT_CLASSES = {"run-list--cursor"}
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("down,j", "move(1)", "down", False, id="runs.down", tooltip="The next run"),
        Binding("up,k", "move(-1)", "up", False, id="runs.up", tooltip="The run before"),
        Binding("pagedown,ctrl+d", "page(1)", "page down", False, id="runs.page_down",
                tooltip="A page down"),
        Binding("pageup,ctrl+u", "page(-1)", "page up", False, id="runs.page_up",
                tooltip="A page up"),
        Binding("home,g", "jump(0)", "top", False, id="runs.top", tooltip="The newest run"),
        Binding("end,G", "jump(-1)", "end", False, id="runs.end", tooltip="The oldest run"),
    ]  # fmt: skip
    HELP_TITLE = "The list"

    class Moved(Message):
        """The cursor, or the rows in view."""

    class Chosen(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Path] = []
        self.known: dict[Path, wording.Known] = {}
        self._cursor = 0

    @property
    def current(self) -> Path | None:
        return self.entries[self._cursor] if self.entries else None

    @property
    def in_view(self) -> list[Path]:
        top = self.scroll_offset.y
        return self.entries[top : top + max(1, self.size.height - 1)]

    def show(self, entries: list[Path]) -> None:
        """The cursor stays on its run."""
        current, self.entries = self.current, entries
        self.virtual_size = Size(0, len(entries) + 1)
        self._place(entries.index(current) if current in entries else 0)

    def render_line(self, y: int) -> Strip:
        width, index = self.scrollable_content_region.width, self.scroll_offset.y + y - 1
        style = self.visual_style
        if y == 0:
            line = wording.heading(width)
        elif index < len(self.entries):
            line = wording.row(self.entries[index], self.known.get(self.entries[index]), width)
            if index == self._cursor:
                style = self.get_visual_style("run-list--cursor")
        else:
            return Strip.blank(width, self.rich_style)
        return Visual.to_strips(self, line, width, 1, style, pad=True)[0]

    def _place(self, index: int) -> None:
        self._cursor = max(0, min(index, len(self.entries) - 1))
        # Two lines high, since the heading covers the first line in view.
        self.scroll_to_region(Region(0, self._cursor, 1, 2), animate=False, immediate=True)
        self.refresh()
        self.post_message(self.Moved())

    def action_move(self, by: int) -> None:
        self._place(self._cursor + by)

    def action_page(self, by: int) -> None:
        self.action_move(by * (self.size.height - 1))

    def action_jump(self, index: int) -> None:
        self._place(index % max(1, len(self.entries)))

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        self.post_message(self.Moved())

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and 0 < offset.y <= len(self.in_view):
            self._place(self.scroll_offset.y + offset.y - 1)
            if event.chain == 2:
                self.post_message(self.Chosen())
