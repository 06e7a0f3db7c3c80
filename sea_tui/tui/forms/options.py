"""Textual's option list, with vi keys and the app's look."""

from textual.binding import Binding
from textual.widgets import OptionList


class Options(OptionList):
    DEFAULT_CSS = """
    Options {
        padding: 0; background: $background; scrollbar-size-vertical: 1;
        border: round $border-blurred; border-title-color: $foreground;
        border-subtitle-color: $text-muted; text-wrap: nowrap; text-overflow: ellipsis;
        &:focus { border: round $border; background-tint: transparent; }
    }
    """
    BINDINGS = [
        Binding("down,j", "cursor_down", "down", False, id="options.down", tooltip="The next line"),
        Binding("up,k", "cursor_up", "up", False, id="options.up", tooltip="The line before"),
        Binding("home,g", "first", "top", False, id="options.top", tooltip="The first line"),
        Binding("end,G", "last", "end", False, id="options.end", tooltip="The last line"),
    ]
    HELP_TITLE = "The list"
