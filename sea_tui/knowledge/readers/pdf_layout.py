"""Puts a page's text in reading order: down each column, then on to the next."""

import re
from collections import Counter
from functools import reduce

from msgspec import Struct

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_COLUMN_WIDTH = 7  # in line heights; anything narrower is a table's column or a label
_MOST_COLUMNS = 8


class Line(Struct, frozen=True, gc=False):
    """Text on one line, with its box in points from the page's lower left corner."""

    text: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def width(self) -> float:
        return self.right - self.left

    def level_with(self, other: "Line") -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared > 0.5 * min(self.height, other.height)

    def distance(self, other: "Line") -> float:
        return max(other.left - self.right, self.left - other.right)

    def joined(self, other: "Line") -> "Line":
        """Both on one line, at the height of the longer: the other may be a bullet or an index."""
        touching = abs(self.distance(other)) < 0.08 * self.height and self.level_with(other)
        main = self if len(self.text) >= len(other.text) else other
        text = self.text + ("" if touching else " ") + other.text
        return Line(
            text, min(self.left, other.left), main.bottom, max(self.right, other.right), main.top
        )


def reading_order(pieces: list[Line]) -> list[Line]:
    """The lines of a page, from `pieces` in the order in which they are drawn."""
    upright = [p for p in pieces if len(p.text) < 12 or p.width > 2.5 * p.height]
    if 2 * sum(len(p.text) for p in upright) < sum(len(p.text) for p in pieces):
        # The page is turned on its side, and only the drawing order is left to go by.
        return [Line(p.text, 0, -n - 1, len(p.text), -n) for n, p in enumerate(pieces)]
    return _ordered(upright, _MOST_COLUMNS)


def _ordered(pieces: list[Line], columns: int) -> list[Line]:
    gutter = _gutter(pieces) if columns > 1 else None
    if gutter is None:
        return _rows(pieces)
    # Whatever crosses the gutter, such as a title or a wide caption, parts the page into bands.
    wide = [p for p in pieces if p.left < gutter < p.right]
    bands: list[tuple[bool, list[Line]]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.top):
        spans = any(piece.level_with(other) for other in wide)
        if not bands or bands[-1][0] != spans:
            bands.append((spans, []))
        bands[-1][1].append(piece)
    lines = []
    for spans, band in bands:
        sides = [[p for p in band if p.left < gutter], [p for p in band if p.left >= gutter]]
        if spans or not all(sides):
            lines += _ordered(band, columns // 2)
        else:
            for side in reversed(sides) if _reads_leftward(band) else sides:
                lines += _ordered(side, columns - 1)
    return lines


def _gutter(pieces: list[Line]) -> float | None:
    """The position just left of a column that has another column beside it, if there is one."""
    long = [p for p in pieces if p.width > _COLUMN_WIDTH * p.height]
    best, most = None, 1
    for edge, _ in Counter(round(p.left) for p in long).most_common(6):
        at = edge - 3.0
        before = [p for p in long if p.right <= at]
        after = [p for p in long if p.left >= at]
        wide = [p for p in pieces if p.left < at < p.right]
        beside = sum(
            any(abs(p.top - other.top) < 1.5 * p.height for other in before)
            and not any(map(p.level_with, wide))
            for p in after
        )
        if beside > most:
            best, most = at, beside
    return best


def _rows(pieces: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.top - piece.bottom):
        if rows and piece.level_with(max(rows[-1], key=lambda other: other.width)):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    leftward = _reads_leftward(pieces)
    return [
        reduce(Line.joined, sorted(row, key=lambda p: p.left, reverse=leftward)) for row in rows
    ]


def _reads_leftward(pieces: list[Line]) -> bool:
    text = "".join(piece.text for piece in pieces)
    return 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(text)
