"""The line of keys at the foot of a screen."""

from textual import events
from textual.binding import Binding
from textual.content import Content

from sea_tui.tui.widgets.canvas import Canvas

_KEY = "bold $footer-key-foreground"
_KEPT = ("app.help", "leave", "back", "quit", "close", "dismiss")  # by id or by action


class KeyBar(Canvas):
    """Shows the keys that fit, and always those for help and for leaving. Each can be clicked.

    A screen may define `offered_keys()`: binding ids with their labels, most useful first.
    """

    DEFAULT_CSS = """
    KeyBar {
        dock: bottom; height: 1; color: $footer-description-foreground;
        background: $footer-background;
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._ends: list[tuple[int, str]] = []  # the column at which each key's label ends

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.redraw())

    def draw(self, width: int, height: int) -> list[Content]:
        entries = [
            (
                binding,
                Content.assemble(" ", (self.app.get_key_display(binding), _KEY), f" {label} "),
            )
            for binding, label in self._offered()
        ]
        kept = [entry for entry in entries if _is_kept(entry[0])]
        kept.sort(key=lambda entry: entry[0].id != "app.help")
        room = width + 1 - sum(text.cell_length for _, text in kept)
        shown = []
        for binding, text in entries:
            if not _is_kept(binding) and text.cell_length <= room:
                shown.append((binding, text))
                room -= text.cell_length
        line, self._ends = Content(""), []
        for binding, text in shown + kept:
            line += text
            self._ends.append((line.cell_length, binding.key))
        return [line.rstrip()]

    def _offered(self) -> list[tuple[Binding, str]]:
        active: dict[str, Binding] = {}
        for _, binding, enabled, _ in self.screen.active_bindings.values():
            if enabled:
                active.setdefault(binding.id or binding.action, binding)
        if offered_keys := getattr(self.screen, "offered_keys", None):
            labels = offered_keys() | {"app.help": "help"}
            return [(active[id], label) for id, label in labels.items() if id in active]
        return [(each, each.description.lower()) for each in active.values() if each.show]

    def on_click(self, event: events.Click) -> None:
        if key := next((key for end, key in self._ends if event.x < end), None):
            self.app.simulate_key(key)


def _is_kept(binding: Binding) -> bool:
    return binding.id in _KEPT or binding.action.removeprefix("app.") in _KEPT
