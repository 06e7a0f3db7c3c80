"""The panel's top line, and a row for each testee."""

from pathlib import Path

from textual.content import Content
from textual.message import Message

from sea_tui.api.tables import Record
from sea_tui.reports.panel_text import cost
from sea_tui.tui.screens.panel.view import PanelView
from sea_tui.tui.screens.results.browser import share
from sea_tui.tui.screens.run.header import MARKS
from sea_tui.tui.widgets.columns import Column, Columns
from sea_tui.tui.widgets.lines import HEADING, MUTED, WARNING, bar, safe_line, spread
from sea_tui.tui.widgets.rows import Rows

_COLUMNS = Columns(
    "Testee",
    Column("State", 13),
    Column("Now", 34, 146),
    Column("Budget", 12, 96),
    Column("Used", 4, 50, figure=True),
    Column("Calls", 7, 84, figure=True),
    Column("Cost", 8, 66, figure=True),
    Column("Findings", 8, 42, figure=True),
    Column("Random error", 14, 58, figure=True),
    gap=1,
)


def top_line(view: PanelView, width: int) -> Content:
    about = f"· {view.folder.name}"
    for run in view.readable[:1]:
        source = Path(run["kb"]).name if run["kb"] else "Python docs"
        about += f" · {source} → panel of {len(view.names)} · {run['strategy']}"
    right = _state(view.condition, view.stopping).stylize("bold")
    if view.read_only:
        right = Content.styled("read-only  ", WARNING) + right
    return spread(Content.styled("sea", HEADING) + " " + safe_line(about), right, width)


def headings(width: int) -> Content:
    return _COLUMNS.heading(width)


def _state(word: str, stopping: bool) -> Content:
    if not word:
        return Content.styled("… reading", MUTED)
    mark, style = MARKS[word]
    return Content.styled(f"{mark} {'stopping' if stopping else word}", style)


def doing(run: Record) -> str:
    """What it waits for, or why it is not going on."""
    waiting = f"{run['pending']:,} to review" if run.get("pending") else ""
    said = run["activity"] if run["state"] == "running" else run["reason"]
    said = said.replace("the budget is reached: all", "all")
    left_out = "" if run["alive"] else run.get("batches")
    return " · ".join(filter(None, [waiting, said, left_out]))


def _used(run: Record) -> float:
    """Of whichever cap is nearer."""
    shares = [run[key] / cap for key, cap in run["budget"].items() if cap]
    return float(min(1, max(shares, default=0)))


class Testees(Rows):
    HELP_TITLE = "The testees"

    class Chosen(Message):
        pass

    def __init__(self, view: PanelView) -> None:
        super().__init__("")
        self._view, self.rows = view, view.names

    def row(self, id: str, width: int) -> Content:
        view = self._view
        run, figures = view.runs.get(id), view.figures_of(id)
        cells = {
            "State": _state(run["state"], run.get("stopping", False)) if run else _state("", False)
        }
        if run and "budget" in run:
            cells |= {
                "Now": safe_line(doing(run), MUTED),
                "Budget": bar(_used(run), 0, 12),
                "Used": Content(f"{_used(run):.0%}"),
                "Calls": Content(f"{run['calls']:,}"),
                "Findings": Content(f"{run['findings']:,}"),
            }
        if figures:
            cells["Cost"] = Content(cost(figures))
            cells["Random error"] = Content(share(figures["control_error"]))
        # The figures number the runs that could be read.
        numbered = [each["name"] for each in view.readable] or view.names
        number = f"#{numbered.index(id) + 1}" if id in numbered else "  "
        return _COLUMNS.line(safe_line(f"{number} {id}"), cells, width)

    def empty_text(self) -> str:
        return ""

    def activate(self) -> None:
        self.post_message(self.Chosen())
