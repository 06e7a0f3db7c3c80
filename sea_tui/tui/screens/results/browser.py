"""A screen for one analysis: a list of its parts, and the part under the cursor."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen

from sea_tui.errors import SeaError
from sea_tui.plain import one_line
from sea_tui.tui.widgets.dialog import Note
from sea_tui.tui.widgets.fields import Title
from sea_tui.tui.widgets.key_bar import KeyBar
from sea_tui.tui.widgets.reader import Page, Reader
from sea_tui.tui.widgets.rows import Rows

Json = dict[str, Any]


class Part(NamedTuple):
    line: Content
    title: str
    body: Callable[[int], Iterable[Content]]  # its lines, at a width
    about: Json | None = None  # the record that it shows

    def page(self, width: int) -> Page:
        return Page(list(self.body(width)))


class Parts(Rows):
    HELP_TITLE = "The list"

    parts: Sequence[Part] = ()

    def row(self, id: str, width: int) -> Content:
        return self.parts[int(id)].line

    def empty_text(self) -> str:
        return ""


class Browser(Screen[None]):
    DEFAULT_CSS = """
    Browser > Note { height: 1fr; padding: 1 4; content-align: center middle; text-align: center; }
    Browser > Container, Browser.-loaded > Note { display: none; }
    Browser.-loaded > Container { display: block; }
    Browser Parts { max-height: 40%; }
    Browser Reader { width: 1fr; height: 1fr; }
    Browser.-wide > Container { layout: horizontal; }
    Browser.-wide Parts { width: 66; min-height: 100%; max-height: 100%; }
    """
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]
    BINDINGS = [
        Binding("tab,enter", "next_pane", "pane", id="move.next_pane",
                tooltip="Go to the next pane"),
        Binding("y", "copy", "copy", id="analysis.copy", tooltip="Copy the text"),
        Binding("escape,q", "dismiss", "back", id="analysis.back", tooltip="Go back"),
    ]  # fmt: skip

    def __init__(self, heading: str, waiting: str) -> None:
        super().__init__()
        self._heading, self._note = heading, Note(waiting)
        self._list, self._reader = Parts(heading), Reader(heading)

    async def load(self) -> None:
        """Run the analysis, and pass it to `show`."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield Title(self._heading)
        yield self._note
        yield Container(self._list, self._reader)
        yield KeyBar()

    @work
    async def on_mount(self) -> None:
        try:
            await self.load()
        except SeaError as problem:
            self._note.complain(problem)

    def show(self, parts: Sequence[Part], title: str, subtitle: str = "", empty: str = "") -> None:
        self._note.say(empty)
        self.set_class(bool(parts), "-loaded")
        self._list.parts, self._list.rows = parts, [str(each) for each in range(len(parts))]
        self._list.styles.height = len(parts) + 2
        self._list.label(title, subtitle)
        self._list.move_to(0)
        self._list.focus()
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "dismiss" or bool(self._list.parts)

    @property
    def selected(self) -> Json | None:
        return self._list.parts[self._list.cursor].about

    def on_rows_moved(self) -> None:
        for part in self._list.parts[self._list.cursor :][:1]:
            self._reader.label(one_line(part.title))
            self._reader.show(part, part.page)

    def action_next_pane(self) -> None:
        self.focus_next()

    def action_copy(self) -> None:
        lines = self._list.parts[self._list.cursor].body(100)
        self.app.copy_to_clipboard("\n".join(line.plain for line in lines))
        self.notify("Copied the text", timeout=2)


def share(rate: Json | None) -> str:
    """A rate as the commands write it in JSON."""
    if rate is None:
        return "–"
    low, high = rate["interval"]
    return f"{rate['rate']:.0%} ({low * 100:.0f}–{high:.0%})"
