"""Puts a page's text in reading order: down each column, then on to the next."""

import re
from bisect import bisect_left
from collections import Counter
from itertools import accumulate, pairwise

from msgspec import Struct

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:#|[ivx]{1,5})(?:(?: of |/| / |-)#)?\W*")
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


def merged(pieces: list[Line]) -> Line:
    """One line, at the height of most of its text: the rest may be a bullet or an index."""
    parts = [pieces[0].text]
    for before, piece in pairwise(pieces):
        touching = abs(before.distance(piece)) < 0.08 * piece.height and before.level_with(piece)
        parts.append(piece.text if touching else f" {piece.text}")
    main = _typical(pieces)
    left, right = min(p.left for p in pieces), max(p.right for p in pieces)
    return Line("".join(parts), left, main.bottom, right, main.top)


def usual_height(lines: list[Line]) -> float:
    return _typical(lines).height if lines else 0


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Drops page numbers, and what recurs at the top or the foot of pages."""
    margins = [_in_margins(page) for page in pages]
    counts = Counter(pattern for pieces in margins for pattern in set(map(_pattern, pieces)))
    often = min(3, max(len(pages), 2))

    def recurs(piece: Line) -> bool:
        return counts[_pattern(piece)] >= often or bool(_PAGE_NUMBER.fullmatch(_pattern(piece)))

    return [
        [piece for piece in page if not (piece in margin and recurs(piece))]
        for page, margin in zip(pages, margins, strict=True)
    ]


def reading_order(pieces: list[Line]) -> list[Line]:
    """The lines of a page, from `pieces` in the order in which they are drawn."""
    upright = [p for p in pieces if len(p.text) < 12 or p.width > p.height]
    if 2 * sum(len(p.text) for p in upright) < sum(len(p.text) for p in pieces):
        # The page is turned on its side, and only the drawing order is left to go by.
        return [Line(p.text, 0, -n - 1, len(p.text), -n) for n, p in enumerate(pieces)]
    return _ordered(upright, _MOST_COLUMNS)


def _ordered(pieces: list[Line], columns: int) -> list[Line]:
    gutter = _gutter(pieces) if columns > 1 else None
    if gutter is None:
        return _lines(pieces)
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


def _lines(pieces: list[Line]) -> list[Line]:
    leftward = _reads_leftward(pieces)
    return [merged(sorted(row, key=lambda p: p.left, reverse=leftward)) for row in _rows(pieces)]


def _rows(pieces: list[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.top - piece.bottom):
        if rows and piece.level_with(max(rows[-1], key=lambda other: other.width)):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return rows


def _typical(pieces: list[Line]) -> Line:
    """The piece that holds the character of median height."""
    by_height = sorted(pieces, key=lambda piece: piece.height)
    sizes = list(accumulate(len(piece.text) for piece in by_height))
    return by_height[bisect_left(sizes, sizes[-1] / 2)]


def _in_margins(page: list[Line]) -> set[Line]:
    """The first and last rows, where white space or smaller type sets them apart."""
    rows, body = _rows(page), usual_height(page)
    apart = [n for n, (a, b) in enumerate(pairwise(rows), 1) if a[0].bottom - b[0].top > body]
    top = max((n for n in apart if n <= 3), default=0)
    foot = min((n for n in apart if n >= len(rows) - 3), default=len(rows))
    small = {p for row in rows[:1] + rows[-1:] for p in row if p.height < 0.9 * body}
    return small | {p for row in rows[:top] + rows[foot:] for p in row if len(p.text) < 150}


def _pattern(piece: Line) -> str:
    """A piece without its page number. Long text is compared whole: its numbers may be facts."""
    text = piece.text.lower()
    if len(text) < 25:
        return re.sub(r"\d+", "#", text)
    return re.sub(r"^\d+ |(?:page )?\d+(?: of \d+)?$", "#", text)


def _reads_leftward(pieces: list[Line]) -> bool:
    text = "".join(piece.text for piece in pieces)
    return 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(text)
