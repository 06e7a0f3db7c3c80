"""The live stream of questions and verdicts."""

import time
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from textual.binding import Binding
from textual.content import Content
from textual.message import Message

from sea_tui.audit.leads.view import Lead
from sea_tui.plain import one_line
from sea_tui.tui.screens.audit.feed import Feed, Filter
from sea_tui.tui.screens.run import question_lines
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.widgets.rows import Rows

_HOLD = 5.0  # seconds for which the latest finding stays selected, so that it can be read
_LOOK_BACK = 200  # rows


class Stream(Rows):
    """Follows the newest rows until the person moves. From then on no row changes its place."""

    BINDINGS = [
        Binding("enter", "open", "open", id="stream.open",
                tooltip="Open the question with its whole passage"),
    ]  # fmt: skip
    HELP_TITLE = "Questions"
    HELP = question_lines.LEGEND

    class Opened(Message):
        """The person wants a closer look at the selected question."""

    def __init__(self, watched: Watch) -> None:
        super().__init__("Questions")
        self._watched = watched
        self.feed = Feed(watched.state)
        self._listed: set[str] | None = None  # the rows, while not following
        self._held_since = 0.0
        self._area = ""  # its name
        self._said = ""
        self._follow(afresh=True)

    @property
    def following(self) -> bool:
        return self._listed is None

    @property
    def filter(self) -> Filter:
        return self.feed.filter

    def update(self, touched: Collection[str]) -> None:
        arrivals = self.feed.update(touched)
        if self._listed is not None:
            self.rows += [each for each in arrivals if each not in self._listed]
            self._listed.update(arrivals)
        elif touched:
            self._follow(afresh=time.monotonic() - self._held_since > _HOLD)
        self.redraw()

    def narrow(self, **changes: Any) -> None:
        self.feed.apply(replace(self.filter, **changes))
        self.action_last()

    def set_area(self, lead: Lead) -> None:
        """Keep up with the filter's area, which grows and may be renamed."""
        self._area = lead.name
        if new := set(lead.passages) ^ self.feed.ground:
            self.feed.ground = frozenset(lead.passages)
            nodes = self._watched.state.nodes
            self.update([each for passage in new for each in nodes[passage].questions])

    def say(self, text: str) -> None:
        """Show it in place of the notes on the lower edge."""
        if text != self._said:
            self._said = text
            self.redraw()

    def hold(self) -> None:
        """Stop following, so that the selected question stays selected."""
        if self.following and self.rows:
            self._listed = set(self.rows)

    def linger(self) -> None:
        """Keep the selection for a while, though still following."""
        self._held_since = time.monotonic()

    def select(self, question: str) -> None:
        if question in self.rows:
            self.move_to(self.rows.index(question))

    def _follow(self, *, afresh: bool) -> None:
        """Select the latest finding, or failing that the latest question."""
        before, questions = self.selected, self._watched.state.results
        self._listed, self.rows = None, self.feed.rows()
        recent = range(len(self.rows) - 1, max(-1, len(self.rows) - 1 - _LOOK_BACK), -1)
        eligible = [
            row for row in recent if questions[self.rows[row]].status == "finding"
        ] or recent
        kept = (row for row in eligible if not afresh and self.rows[row] == before)
        self.cursor = next(kept, eligible[0] if eligible else 0)
        if self.selected != before:
            self.linger()

    def settle(self, width: int, height: int) -> None:
        super().settle(width, height)
        if self.following:
            self.top = max(0, len(self.rows) - height)

    def terms(self) -> list[str]:
        """The filter, in words."""
        wanted = self.filter
        node = self._watched.state.nodes.get(wanted.passage)
        terms = [
            wanted.verdict * (wanted.verdict != "all"),
            f"in {node.title[:200]}" if node else "",
            f"in {self._area}" if wanted.area else "",
            f"in {wanted.subset.name}" if wanted.subset else "",
            f"“{wanted.text}”" if wanted.text else "",
        ]
        return list(filter(None, terms))

    def redraw(self) -> None:
        wanted, state = self.filter, self._watched.state
        title = " · ".join(["Questions", *self.terms()])
        notes = [f"{state.tally.pending:,} to review"] * bool(state.tally.pending)
        if wanted != Filter():
            notes.append(f"{len(self.rows):,} shown")
        if not self.following and self._watched.alive:
            notes.append(f"{key_for(self, 'move.end')} follows")
        self.label(one_line(title), self._said or " · ".join(notes))
        super().redraw()

    def row(self, id: str, width: int) -> Content:
        state = self._watched.state
        return question_lines.row(state, state.results[id], width, self._watched.alive)

    def empty_text(self) -> str:
        if self.filter == Filter():
            return "No question has been asked yet."
        return f"No question matches. {key_for(self, 'audit.clear')} clears the filters."

    def move_to(self, index: int) -> None:
        self.hold()
        super().move_to(index)

    def slide(self, top: int) -> None:
        if top < self.top:
            self.hold()
        if self.following or (top - self.top > 0 and self.top >= len(self.rows) - self.size.height):
            self.action_last()
        else:
            super().slide(top)

    def action_step(self, lines: int) -> None:
        if self.following and self.cursor < self.top and abs(lines) == 1:
            self.move_to(len(self.rows) - 1)  # the selected finding has scrolled away
        else:
            super().action_step(lines)

    def action_last(self) -> None:
        self._follow(afresh=True)
        if not self._watched.alive:
            self.cursor = max(0, len(self.rows) - 1)
        self.redraw()
        self.moved()

    def action_open(self) -> None:
        self.post_message(self.Opened())

    def activate(self) -> None:
        self.action_open()
