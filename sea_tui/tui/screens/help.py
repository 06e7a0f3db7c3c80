"""The help screen, made from the bindings of the screen under it."""

from collections.abc import Iterator

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.dom import DOMNode
from textual.events import Click
from textual.screen import ModalScreen, Screen

from sea_tui.tui.shell.keymap import declared, key_for, keys_file, shown_keys
from sea_tui.tui.widgets.lines import BLANK, HEADING, MUTED, safe_line, spread, wrap
from sea_tui.tui.widgets.reader import Page, Reader

_KEY = "bold $text-accent"


class HelpScreen(ModalScreen[None]):
    DEFAULT_CSS = """
    HelpScreen > Reader { width: 100%; max-width: 120; height: 100%; background: $background; }
    """
    BINDINGS = [Binding("escape,q", "dismiss", "close", id="help.close", tooltip="Close the help")]

    def __init__(self, subject: Screen[object]) -> None:
        super().__init__()
        self._subject = subject

    def compose(self) -> ComposeResult:
        yield Reader("Help")

    def on_mount(self) -> None:
        reader = self.query_one(Reader)
        reader.label(subtitle=f"arrows scroll · {key_for(self, 'help.close')} close")
        reader.show(self._subject, lambda width: Page(list(self._lines(width))))

    def _lines(self, width: int) -> Iterator[Content]:
        listed: set[object] = set()
        for node in [*self._subject.walk_children(with_self=True), self.app]:
            yield from self._section(node, listed, width)
        yield Content.styled("Your own keys", HEADING)
        yield from wrap(safe_line(f"Each key's line ends in its id. In {keys_file()}:"), width)
        yield from map(Content, ("  version = 1", "  [keys]", '  app.theme = "f2"'))

    def _section(self, node: DOMNode, listed: set[object], width: int) -> Iterator[Content]:
        bindings = [each for each in declared(type(node)) if each.id not in listed]
        legend = getattr(node, "HELP", "")
        if not (bindings or legend) or type(node) in listed:
            return
        listed.update([type(node), *(each.id for each in bindings)])
        title = getattr(node, "HELP_TITLE", None) or getattr(node, "border_title", None)
        yield Content.styled(str(title or "This screen"), HEADING)
        if legend:
            yield from wrap(Content(legend.strip("\n")), width)
        shown = [" ".join(shown_keys(self, binding)) for binding in bindings]
        for binding, keys in zip(bindings, shown, strict=True):
            keys = keys.ljust(max(map(len, shown)) + 2)
            does = Content(binding.tooltip or binding.description)
            name = Content.styled(binding.id or "", MUTED)
            first, *others = wrap(does, width - len(name) - 2, Content.styled(keys, _KEY))
            yield spread(first, name, width)
            yield from others
        yield BLANK

    def on_click(self, event: Click) -> None:
        if event.widget is self:
            self.dismiss()
