"""Puts a page's text in reading order: down each column, then on to the next."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from itertools import accumulate, groupby, pairwise

from msgspec import Struct, structs

from sea_tui.knowledge.readers.markup.notation import lowered, raised

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:#|[ivx]{1,5})(?:(?: of |/| / |-)#)?\W*")
_COLUMN_WIDTH = 7  # in line heights; anything narrower is a table's column or a label
_MOST_COLUMNS = 8
_PICTURE = 8  # line heights, at least
_NEARBY = 12  # rows
_CELL_GAP = 1.5  # in line heights
MARKER = re.compile(r"\W{1,2}|\(?(?:[\d.]{1,8}|[A-Za-z]|[ivxIVX]+)[.)]|\[\d+\]|\d+(?:\.\d+)+")
_BEFORE_A_FOOTNOTE = re.compile(r"\w\w[.,;:”’]+$")

CELL = " | "


class Line(Struct, frozen=True, gc=False):
    """Text on one line, with its box in points from the page's lower left corner."""

    text: str
    left: float
    bottom: float
    right: float
    top: float
    joined: bool = False  # no space parts it from what was drawn before it

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def baseline(self) -> float:
        return self.bottom + 0.2 * self.height

    def lowered_by(self, points: float) -> "Line":
        return structs.replace(self, bottom=self.bottom - points, top=self.top - points)

    def level_with(self, other: "Line") -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared > 0.5 * min(self.height, other.height)

    def distance(self, other: "Line") -> float:
        return max(other.left - self.right, self.left - other.right)


def merged(pieces: list[Line]) -> Line:
    """One line, at the height of most of its text: the rest may be a bullet or an index."""
    main = _typical(pieces)
    if len(pieces) > 1 and _reads_leftward(pieces):
        pieces = _leftward(pieces)
    parts: list[str] = []
    before = None
    for shift, group in groupby(pieces, key=lambda piece: _shift(piece, main)):
        text = gap = ""
        for piece in group:
            space = "" if before is None or _touching(before, piece) else " "
            text, gap = (text + space + piece.text, gap) if text else (piece.text, space)
            before = piece
        is_mark = (
            shift > 0 and text.isdigit() and _BEFORE_A_FOOTNOTE.search("".join(parts[-1:])[-9:])
        )
        if not is_mark:
            parts.append(gap + (text, raised(text), lowered(text))[shift])
    left, right = min(p.left for p in pieces), max(p.right for p in pieces)
    return Line("".join(parts), left, main.bottom, right, main.top)


def _touching(before: Line, piece: Line) -> bool:
    if unicodedata.combining(piece.text[0]):
        return True
    reach = 0.25 if piece.joined or piece.height < 0.85 * before.height else 0.08
    gap = before.distance(piece)
    return before.level_with(piece) and (
        -reach < gap / max(piece.height, 1) < reach or (piece.joined and gap < 0)
    )


def _shift(piece: Line, main: Line) -> int:
    """1 for a superscript and -1 for a subscript."""
    if len(piece.text) > 12 or piece.height > 1.1 * main.height or not piece.text.strip("•▪◦·"):
        return 0
    rise = (piece.baseline - main.baseline) / max(main.height, 1)
    least = 0.1 if piece.height < 0.85 * main.height else 0.25
    return (rise > least) - (rise < -least)


def _leftward(pieces: list[Line]) -> list[Line]:
    """From right to left, except within a stretch of figures and Latin words."""
    ordered: list[Line] = []
    rightmost_first = sorted(pieces, key=lambda piece: -piece.left - piece.right)
    for is_latin, group in groupby(rightmost_first, key=_is_latin):
        ordered += list(group)[:: -1 if is_latin else 1]
    return [structs.replace(piece, joined=False) for piece in ordered]


def _is_latin(piece: Line) -> bool:
    return not RIGHT_TO_LEFT.search(piece.text) and any(map(str.isalnum, piece.text))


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
    return _ordered(pieces, _MOST_COLUMNS)


def _ordered(pieces: list[Line], columns: int) -> list[Line]:
    gutter = _gutter(pieces) if columns > 1 else None
    if gutter is None:
        return _lines(pieces)
    # Whatever crosses the gutter, such as a title or a wide caption, parts the page into bands.
    wide = [p for p in pieces if p.left < gutter < p.right]
    bands: list[tuple[bool, list[Line]]] = []
    downward = sorted(pieces, key=lambda piece: -piece.top)
    for at, piece in enumerate(downward):
        spans = any(piece.level_with(other) for other in wide)
        # So does a picture, which shows as a gap below which the columns start again.
        is_gap = at and downward[at - 1].bottom - piece.top > _PICTURE * piece.height
        resumes = is_gap and len({p.left < gutter for p in downward[at : at + 4]}) > 1
        if not bands or bands[-1][0] != spans or resumes:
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
    rows = [_cells(sorted(row, key=lambda p: p.left, reverse=leftward)) for row in rows_of(pieces)]
    lines = []
    for at, cells in enumerate(rows):
        line = merged([piece for cell in cells for piece in cell])
        # One line with a wide gap is loosely set prose. Two together are a table.
        if len(cells) > 1 and sum(len(row) > 1 for row in rows[max(at - 1, 0) : at + 2]) > 1:
            fullest = max(rows[max(at - _NEARBY, 0) : at + _NEARBY], key=len)
            line = structs.replace(line, text=CELL.join(_in_columns(cells, fullest)))
        lines.append(line)
    return lines


def _in_columns(cells: list[list[Line]], fullest: list[list[Line]]) -> list[str]:
    """A row's texts, with a dash for each empty cell, so that none moves to another's column."""
    found, columns = list(map(merged, cells)), list(map(merged, fullest))
    places = [min(columns, key=cell.distance) for cell in found]
    if len(set(places)) < len(found) or any(map(_is_apart, found, places)):
        return [cell.text for cell in found]
    texts = {place: cell.text for place, cell in zip(places, found, strict=True)}
    return [texts.get(column, "–") for column in columns]


def _is_apart(cell: Line, column: Line) -> bool:
    return cell.distance(column) > cell.height


def _cells(row: list[Line]) -> list[list[Line]]:
    cells = [row[:1]]
    for before, piece in pairwise(row):
        is_item = before is row[0] and MARKER.fullmatch(before.text)
        if before.distance(piece) > _CELL_GAP * piece.height and not is_item:
            cells.append([])
        cells[-1].append(piece)
    return cells


def rows_of(pieces: list[Line]) -> list[list[Line]]:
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
    rows, body = rows_of(page), usual_height(page)
    if len(rows) == 1:  # a page of pictures
        return set(page)
    apart = [n for n, (a, b) in enumerate(pairwise(rows), 1) if a[0].bottom - b[0].top > body]
    top = max((n for n in apart if n <= 3), default=0)
    foot = min((n for n in apart if n >= len(rows) - 3), default=len(rows))
    small = {p for row in rows[:1] + rows[-1:] for p in row if p.height < 0.9 * body}
    edges = [
        {p for row in edge for p in row if len(p.text) < 150}
        for edge in (rows[:top], rows[foot:])
        if sum(len(row) > 1 and any(p.text.isdigit() for p in row) for row in edge) < 2  # a table
    ]
    return small.union(*edges)


def _pattern(piece: Line) -> str:
    """A piece without its page number. Long text is compared whole: its numbers may be facts."""
    text = piece.text.lower()
    if len(text) < 25:
        return re.sub(r"\d+", "#", text)
    return re.sub(r"^\d+ |(?:page )?\d+(?: of \d+)?$", "#", text)


def _reads_leftward(pieces: list[Line]) -> bool:
    text = "".join(piece.text for piece in pieces)
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > len(text)
