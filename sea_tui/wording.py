"""Counts and tables as plain text, for the commands, the screens and the reports alike."""

import math
from collections.abc import Sequence

from sea_tui.plain import one_line

CAPTIONS_NEED = (
    "a generator that sees pictures, as in --generator openai:MODEL, since without one sea asks "
    "only about labels, and takes two different ones at least"
)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(name: str) -> str:
    """A name may hold quotes of its own, as an area's does."""
    return "“" + name.replace("“", "‘").replace("”", "’") + "”"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def table(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns; the first row is the header."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
