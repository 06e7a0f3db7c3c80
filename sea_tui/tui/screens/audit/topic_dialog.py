"""Searches the knowledge base, to send the audit to a topic."""

from collections.abc import Container

import msgspec
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from sea_tui.api import bases
from sea_tui.api.apart import apart
from sea_tui.errors import SeaError
from sea_tui.tui.widgets.lines import BAD, MUTED, safe, safe_line
from sea_tui.tui.widgets.prompts import CANCEL, Field

_HITS = 20
_LEAD = 200  # characters of a passage that stand for it as a topic


class Hit(msgspec.Struct, frozen=True):
    id: str
    title: str
    text: str

    @property
    def topic(self) -> str:
        return f"{self.title}: {self.text[:_LEAD]}"


async def search(base: str, query: str) -> list[Hit]:
    """In a process of its own, which keeps the index and the embedder out of the viewer."""
    if not base:
        raise SeaError("the engine has not opened a knowledge base yet")
    distinct: dict[str, Hit] = {}  # the pictures of one label are all the same topic
    for hit in msgspec.convert(await apart(bases.search, base, query, _HITS), list[Hit]):
        distinct.setdefault(hit.topic, hit)
    return list(distinct.values())


class TopicDialog(ModalScreen[str | None]):
    """Gives the topic to steer to: the words typed, or one of the passages found."""

    DEFAULT_CSS = """
    TopicDialog .dialog { width: 110; }
    TopicDialog Field { margin: 1 0; }
    TopicDialog OptionList {
        display: none; max-height: 60vh; background: transparent;
        text-wrap: nowrap; text-overflow: ellipsis; scrollbar-size-vertical: 1;
    }
    """
    BINDINGS = [
        CANCEL,
        Binding("j,down", "step(1)", "down", False, id="move.next_hit", tooltip="Move down"),
        Binding("k,up", "step(-1)", "up", False, id="move.last_hit", tooltip="Move up"),
    ]

    def __init__(self, base: str, picked: Container[str]) -> None:
        super().__init__()
        self._base, self._picked = base, picked
        self._topics: list[str] = []

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title = "Send the audit to a topic"
            box.border_subtitle = "enter search, then choose · esc cancel"
            yield Field(placeholder="a few words, such as: baroque opera")
            yield Static("The nearest untested passages are tested next.")
            yield OptionList(compact=True)

    @work(exclusive=True)
    async def on_input_submitted(self, event: Input.Submitted) -> None:
        if not (query := event.value.strip()):
            return
        note, options = self.query_one(Static), self.query_one(OptionList)
        note.update("Searching…")
        try:
            found = await search(self._base, query)
            note.update("Choose these words, or one passage to start from.")
        except (SeaError, OSError, ValueError) as error:
            found = []
            note.update(safe(f"The search failed: {error}", BAD, 500))
        self._topics = [query, *(each.topic for each in found)]
        options.set_options([safe_line(f"→ Go to “{query}”", "bold"), *map(self._hit, found)])
        options.styles.height = len(self._topics)
        options.display, options.highlighted = True, 0
        options.focus()

    def _hit(self, hit: Hit) -> Content:
        mark = "(tested) " if hit.id in self._picked else ""
        return "  " + safe_line(hit.title) + "  " + safe_line(mark + hit.text, MUTED)

    def action_step(self, rows: int) -> None:
        options = self.query_one(OptionList)
        if options.has_focus:
            options.highlighted = ((options.highlighted or 0) + rows) % options.option_count
        elif options.display:
            options.focus()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._topics[event.option_index])
