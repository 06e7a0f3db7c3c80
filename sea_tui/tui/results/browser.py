"""A screen for one analysis: a list of its parts, and the part under the cursor."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Static

from sea_tui.errors import SeaError
from sea_tui.plain import one_line
from sea_tui.tui.forms.dialog import Note
from sea_tui.tui.forms.options import Options
from sea_tui.tui.help import Page


class Part(NamedTuple):
    line: Content
    title: str
    body: Callable[[], Content]


class Browser(Screen[None]):
    DEFAULT_CSS = """
    Browser > .title { height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; }
    Browser > Note { height: 1fr; padding: 1 4; content-align: center middle; text-align: center; }
    Browser > Container, Browser.-loaded > Note { display: none; }
    Browser.-loaded > Container { display: block; }
    Browser Options { height: auto; max-height: 40%; }
    Browser Page {
        padding: 0 1; border: round $border-blurred; border-title-color: $foreground;
        border-title-style: bold; scrollbar-size-vertical: 1;
    }
    Browser Page:focus { border: round $border; }
    Browser.-wide > Container { layout: horizontal; }
    Browser.-wide Options { width: 72; height: 100%; max-height: 100%; }
    """
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (140, "-wide")]
    BINDINGS = [
        Binding("tab", "app.focus_next", "list or text", id="analysis.switch",
                tooltip="Move between the list and the text"),
        Binding("y", "copy", "copy", id="analysis.copy", tooltip="Copy the text to the clipboard"),
        Binding("escape,q", "dismiss", "back", id="analysis.back", tooltip="Go back"),
    ]  # fmt: skip

    def __init__(self, heading: str, waiting: str) -> None:
        super().__init__()
        self._heading = heading
        self._note = Note(waiting)
        self._parts: Sequence[Part] = ()
        self._body = Content()

    async def load(self) -> None:
        """Run the analysis, and pass it to `show`."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        title = Content.assemble(("sea", "bold $text-primary"), f" · {one_line(self._heading)}")
        yield Static(title, classes="title")
        yield self._note
        yield Container(Options(), Page(Static(id="body")))
        yield Footer(show_command_palette=False)

    @work
    async def on_mount(self) -> None:
        try:
            await self.load()
        except SeaError as problem:
            self._note.complain(problem)

    def show(self, parts: Sequence[Part], title: str, subtitle: str = "", empty: str = "") -> None:
        self._parts = parts
        self._note.say(empty)
        self.set_class(bool(parts), "-loaded")
        options = self.query_one(Options)
        options.border_title, options.border_subtitle = Content(title), Content(subtitle)
        options.set_options(part.line for part in parts)
        options.highlighted = 0 if parts else None
        options.focus()
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "dismiss" or bool(self._parts)

    def on_option_list_option_highlighted(self, event: Options.OptionHighlighted) -> None:
        part, page = self._parts[event.option_index], self.query_one(Page)
        self._body = part.body()
        page.border_title = Content(one_line(part.title))
        self.query_one("#body", Static).update(self._body)
        page.scroll_home(animate=False)

    def on_option_list_option_selected(self) -> None:
        self.query_one(Page).focus()

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._body.plain)
        self.notify("Copied.", timeout=1.5)


def share(rate: dict[str, Any] | None) -> str:
    """A rate as the commands write it in JSON."""
    if rate is None:
        return "–"
    low, high = rate["interval"]
    return f"{rate['rate']:.0%} ({low * 100:.0f}–{high:.0%})"


def section(title: str) -> Content:
    return Content.styled(f"\n{title}", "bold $text-primary")


def muted(text: str) -> Content:
    return Content.styled(one_line(text), "$text-muted")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
