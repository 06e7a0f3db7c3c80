"""Findings against cost."""

import bisect
from operator import attrgetter

from textual.content import Content

from sea_tui.audit.budget import dollars
from sea_tui.audit.figures import Point
from sea_tui.tui.screens.audit.digest import Digest
from sea_tui.tui.widgets.canvas import Canvas
from sea_tui.tui.widgets.lines import ACCENT, MUTED, spread

_BLOCKS = " ▁▂▃▄▅▆▇█"


def findings_by_cost(curve: list[Point], columns: int) -> list[int]:
    """How many had been made at each of `columns` even steps of the spend."""
    cost = attrgetter("usd" if curve[-1].usd else "calls")
    total = cost(curve[-1])
    ends = (total * (column / columns) for column in range(1, columns + 1))
    return [curve[bisect.bisect_right(curve, end, key=cost) - 1].findings for end in ends]


def sparkline(curve: list[Point], columns: int) -> Content:
    most = max(1, curve[-1].findings)
    bars = (_BLOCKS[1 + count * 6 // most] for count in findings_by_cost(curve, columns))
    return Content.styled("".join(bars), ACCENT)


class Chart(Canvas):
    DEFAULT_CSS = "Chart { padding: 0 1; }"

    def __init__(self, digest: Digest) -> None:
        super().__init__("Findings against cost")
        self._digest = digest

    def draw(self, width: int, height: int) -> list[Content]:
        curve = self._digest.curve
        last, rows = curve[-1], height - 2
        margin = len(f"{last.findings:,}")
        columns = width - margin - 1
        if not last.findings or rows < 1 or columns < 1:
            return [Content.styled("No findings yet.", MUTED)] * (not last.findings)
        eighths = [round(n / last.findings * rows * 8) for n in findings_by_cost(curve, columns)]
        lines = []
        for row in reversed(range(rows)):
            axis = f"{last.findings:,}┤" if row == rows - 1 else f"{'':{margin}}│"
            bars = "".join(_BLOCKS[max(0, min(8, each - row * 8))] for each in eighths)
            lines.append(Content.assemble((axis, MUTED), (bars, "$primary")))
        spent = dollars(last.usd) if last.usd else f"{last.calls:,} testee calls"
        scale = spread(Content(f"{'':{margin}}0"), Content(spent), width)
        return [
            *lines,
            Content.styled(f"{0:{margin}}└{'─' * columns}", MUTED),
            scale.stylize(MUTED),
        ]
