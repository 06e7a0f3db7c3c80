"""The help screen, made from the bindings of the screen under it."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.dom import DOMNode
from textual.events import Click
from textual.screen import ModalScreen, Screen
from textual.widget import Widget
from textual.widgets import Static

from sea_tui.plain import one_line
from sea_tui.tui.keymap import declared, key_for, keys_file, shown_keys


class Page(VerticalScroll):
    """Text that scrolls, with vi keys too."""

    BINDINGS = [
        Binding("j", "scroll_down", "Down", False, id="page.down", tooltip="Scroll down"),
        Binding("k", "scroll_up", "Up", False, id="page.up", tooltip="Scroll up"),
        Binding("g", "scroll_home", "Top", False, id="page.top", tooltip="Go to the top"),
        Binding("G", "scroll_end", "End", False, id="page.end", tooltip="Go to the end"),
    ]
    HELP_TITLE = "Text"


class HelpScreen(ModalScreen[None]):
    DEFAULT_CSS = """
    HelpScreen { align: center middle; }
    HelpScreen > Page {
        width: 100%; max-width: 110; height: auto; max-height: 100%; padding-left: 1;
        background: $background; border: round $border; scrollbar-size-vertical: 1;
        border-title-style: bold; border-subtitle-color: $text-muted;
    }
    HelpScreen Horizontal { height: auto; }
    HelpScreen .heading { color: $text-primary; text-style: bold; margin-top: 1; }
    HelpScreen .heading:first-child { margin-top: 0; }
    HelpScreen .legend { margin-bottom: 1; }
    HelpScreen .keys { width: 13; color: $text-accent; text-style: bold; }
    HelpScreen .does { width: 1fr; }
    HelpScreen .id { width: auto; padding: 0 1 0 2; color: $text-muted; }
    """
    BINDINGS = [Binding("escape,q", "dismiss", "Close", id="help.close", tooltip="Close the help")]

    def __init__(self, subject: Screen[object]) -> None:
        super().__init__()
        self._subject = subject

    def compose(self) -> ComposeResult:
        with Page() as page:
            page.border_title = "Help"
            page.border_subtitle = f"↑↓ scroll · {key_for(self, 'help.close')} close"
            listed: set[object] = set()
            for node in [*self._subject.walk_children(with_self=True), self.app]:
                yield from self._section(node, listed)
            yield Static("Your own keys", classes="heading")
            yield Static(
                f"Each line ends in its id. Put ids in {one_line(str(keys_file()))}:\n\n"
                '  version = 1\n  [keys]\n  app.theme = "f2"',
                markup=False,
            )

    def _section(self, node: DOMNode, listed: set[object]) -> Iterator[Widget]:
        bindings = [each for each in declared(type(node)) if each.id not in listed]
        legend = getattr(node, "HELP", None)
        if not (bindings or legend) or type(node) in listed:
            return
        listed.update([type(node), *(each.id for each in bindings)])
        title = getattr(node, "HELP_TITLE", None) or getattr(node, "border_title", None)
        yield Static(str(title or "This screen"), classes="heading", markup=False)
        if legend:
            yield Static(legend.strip("\n"), classes="legend", markup=False)
        for binding in bindings:
            yield Horizontal(
                Static(" ".join(shown_keys(self, binding)), classes="keys", markup=False),
                Static(binding.tooltip or binding.description, classes="does", markup=False),
                Static(binding.id or "", classes="id"),
            )

    def on_click(self, event: Click) -> None:
        if event.widget is self:
            self.dismiss()
