"""Narrows the audit screen's lists: by words, by verdict, to a passage or to an area."""

from sea_tui.audit.leads.view import Lead, findings_of
from sea_tui.audit.state import RunState
from sea_tui.tui.screens.audit.dag_tree import DagTree
from sea_tui.tui.screens.audit.feed import VERDICTS
from sea_tui.tui.screens.audit.stream import Stream
from sea_tui.tui.shell.messages import Subset
from sea_tui.tui.widgets.prompts import Choice, Choose, Field, put

_KEYS = "aftndurpmeivs"  # of the verdicts


class Narrowing:
    def __init__(self, state: RunState, stream: Stream, tree: DagTree, finder: Field) -> None:
        self._state, self._stream, self._tree, self._finder = state, stream, tree, finder

    def by_words(self) -> None:
        if (text := self._finder.value.strip()) != self._stream.filter.text:
            self._stream.narrow(text=text)

    def by_verdict(self) -> None:
        def narrow(verdict: str) -> None:
            self._stream.narrow(verdict=verdict)
            self._stream.focus()

        choices = [
            Choice(verdict, verdict, key)
            for verdict, key in zip(VERDICTS, _KEYS, strict=True)
            if verdict != "invented" or self._state.settings.asks_openly
        ]
        put(self._stream, Choose("Which questions?", "", choices), narrow)

    def to_passage(self) -> None:
        self._stream.narrow(verdict="all", text="", passage=self._tree.selected or "")

    def to_area(self, lead: Lead) -> None:
        missed = "findings" if findings_of(self._state, lead) else "missed at least once"
        self.keep_up_with(lead)
        self._afresh(missed if lead.signal == "errors" else "declined", lead.id)
        self._tree.select(lead.source)

    def to_subset(self, subset: Subset) -> None:
        self.clear()
        self._stream.narrow(subset=subset)

    def keep_up_with(self, lead: Lead) -> None:
        self._stream.set_area(lead)
        self._tree.set_area(lead)

    def clear(self) -> None:
        if self._stream.filter.area:
            self._tree.set_area(None)
        self._afresh("all", "")

    def _afresh(self, verdict: str, area: str) -> None:
        self._finder.value = ""
        self._stream.narrow(verdict=verdict, passage="", text="", area=area, subset=None)
