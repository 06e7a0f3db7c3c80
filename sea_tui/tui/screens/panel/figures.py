"""The pane of a panel's figures: sections one below another, which the arrow keys jump between."""

from collections.abc import Callable, Iterator

from textual.content import Content

from sea_tui.reports import panel_text
from sea_tui.reports.panel_text import Section, Tone
from sea_tui.tui.screens.panel.view import PanelView
from sea_tui.tui.widgets.lines import BAD, BLANK, GOOD, HEADING, MUTED, WARNING, safe, wrap
from sea_tui.tui.widgets.reader import Page, Reader

FIGURES = ("Differences", "Areas", "Transfer", "Correlation")
DOUBTS = ("Doubtful keys",)

_STYLES: dict[Tone, str] = {"": "", "quiet": MUTED, "strong": "bold", "right": GOOD, "wrong": BAD}
_DOUBTS_SHOWN = 10
_HALTS = {"failed": BAD, "unreadable": BAD, "paused": WARNING}


class Figures(Reader):
    """`selected` gives the name of the testee under the cursor."""

    def __init__(self, view: PanelView, selected: Callable[[], str | None], *, id: str) -> None:
        super().__init__("Side by side", id=id)
        self._view, self._selected = view, selected
        self._names: tuple[str, ...] = ()
        self._basis: object = None
        self._starts: list[int] = []

    def update(self, names: tuple[str, ...]) -> None:
        view = self._view
        states = [(run["state"], run["reason"]) for run in view.runs.values()]
        basis = names, self._selected(), view.trouble, states, view.workings
        if basis != self._basis:  # laying the tables out is most of a frame's work
            self._basis, self._names = basis, names
            self.label(" · ".join(names))
            self.show(names, self._lay_out)

    def jump(self, by: int) -> None:
        """To the section before, or the next, though never past lines unseen. It wraps round."""
        last = max(0, self.line_count() - self.size.height)
        stops = sorted({0, *(min(start, last) for start in self._starts)})[::by]
        stop = next((stop for stop in stops if (stop - self.top) * by > 0), stops[0])
        self.slide(min(stop, self.top + self.size.height) if by > 0 else stop)

    def _lay_out(self, width: int) -> Page:
        lines = list(self._troubles(width)) if FIGURES[0] in self._names else []
        self._starts = []
        if self._view.together is None and not self._view.trouble:
            lines.append(Content.styled("Working out the figures…", MUTED))
        for name in self._names if self._view.together else ():
            lines += [BLANK] * bool(lines)
            self._starts.append(len(lines))
            lines += _lines(self._section(name, width), width)
        return Page(lines)

    def _troubles(self, width: int) -> Iterator[Content]:
        """In full, and once for all the testees that have the same."""
        view = self._view
        if view.trouble:
            yield from wrap(safe(view.trouble, BAD, 600), width)
        alike: dict[tuple[str, str], list[str]] = {}
        for name, run in view.runs.items():
            if run["state"] in _HALTS and not run["reason"].startswith("paused by"):
                alike.setdefault((run["state"], run["reason"]), []).append(name)
        for (state, reason), names in alike.items():
            who = "Every testee" if len(names) == len(view.names) else ", ".join(names)
            yield from wrap(safe(f"{who} {state}: {reason}", _HALTS[state], 600), width)

    def _section(self, name: str, width: int) -> Section:
        together = self._view.together or {}
        match name:
            case "Differences":
                return panel_text.differences(together, width, of=self._selected(), chart=True)
            case "Transfer":
                return panel_text.transfer(together, width)
            case "Correlation":
                return panel_text.correlations(together, width)
            case "Areas":
                return panel_text.areas(together, width)
        return panel_text.doubts(together, width, _DOUBTS_SHOWN)


def _lines(section: Section, width: int) -> list[Content]:
    head = safe(section.title, HEADING) + safe(f"  {section.lead}".rstrip())
    rows = (
        Content("").join(safe(cell.text, _STYLES[cell.tone]) for cell in row).rstrip()
        for row in section.rows
    )
    note = wrap(Content.styled(section.note, MUTED), width) if section.note else []
    return [*wrap(head, width), *rows, *note]
