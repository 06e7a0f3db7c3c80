"""The list of runs. Only the rows in view are drawn, and so only their runs are read."""

from pathlib import Path

from textual.content import Content
from textual.message import Message

from sea_tui.tui.screens.home import run_lines
from sea_tui.tui.widgets.canvas import Canvas
from sea_tui.tui.widgets.rows import Rows


class Headings(Canvas):
    DEFAULT_CSS = "Headings { height: 1; }"

    def draw(self, width: int, height: int) -> list[Content]:
        return [run_lines.heading(width)]


class RunList(Rows):
    """Its rows are the runs' entries in the runs folder."""

    HELP_TITLE = "The list"

    class Unread(Message):
        """A row came into view whose run has not been read."""

    class Chosen(Message):
        pass

    def __init__(self) -> None:
        super().__init__("")
        self.known: dict[str, run_lines.Known] = {}

    @property
    def in_view(self) -> list[str]:
        return self.rows[self.top : self.top + max(1, self.size.height)]

    def row(self, id: str, width: int) -> Content:
        if id not in self.known:
            self.known[id] = None
            self.post_message(self.Unread())
        return run_lines.row(Path(id), self.known[id], width)

    def empty_text(self) -> str:
        return "No run has such a name." if self.known else ""

    def activate(self) -> None:
        self.post_message(self.Chosen())
