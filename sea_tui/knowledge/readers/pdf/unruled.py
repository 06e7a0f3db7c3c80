"""Finds tables that have no rules, by rows whose cells all begin anew on one level.

In columns of prose, lines fill their width and run on in the middle of a sentence.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from sea_tui.knowledge.readers.pdf.layout import CELL, MARKER, Line, rows_of

_FEWEST_ROWS = 3
_TALLEST_CELL = 8  # lines
_NARROWEST_GUTTER = 1.0  # in line heights, as are the next two
_ROOM_LEFT = 3.0  # after a line, which shows that its cell has ended
_WIDEST_STEP = 2.5
_LEADING = 0.6  # more space than this between two lines parts two rows


@dataclass
class _Table:
    spans: list[tuple[float, float]]  # the sides of each column
    rows: list[list[list[Line]]] = field(default_factory=list)  # the lines of each cell
    last: dict[int, Line] = field(default_factory=dict)  # the lowest level, by column

    def take(self, level: list[Line]) -> bool:
        """Adds the next level of text, if it is part of the table."""
        placed = {self._column(piece): piece for piece in level}
        if -1 in placed or len(placed) < len(level):
            return False
        height = level[0].height
        gap = min((p.bottom for p in self.last.values()), default=level[0].top) - level[0].top
        if gap > _WIDEST_STEP * height:
            return False
        apart = gap > _LEADING * height
        if _opens_a_row(level) and (apart or 0 in placed) and (apart or self._row_has_ended()):
            self.rows.append([[] for _ in self.spans])
        elif apart or not placed.keys() <= self.last.keys() or self._row_is_full():
            return False
        for at, piece in placed.items():
            left, right = self.spans[at]
            self.spans[at] = min(left, piece.left), max(right, piece.right)
            self.rows[-1][at].append(piece)
        self.last = placed
        return True

    def _column(self, piece: Line) -> int:
        reach = _NARROWEST_GUTTER * piece.height
        near = [
            at
            for at, (left, right) in enumerate(self.spans)
            if piece.left < right + reach and left - reach < piece.right
        ]
        return near[0] if len(near) == 1 else -1

    def _row_is_full(self) -> bool:
        return max(map(len, self.rows[-1])) >= _TALLEST_CELL

    def _row_has_ended(self) -> bool:
        first = self.last.get(0)
        return first is None or self.spans[1][0] - first.right > _ROOM_LEFT * first.height

    def lines(self) -> Iterator[Line]:
        for row in self.rows:
            text = CELL.join(" ".join(line.text for line in cell) or "–" for cell in row)
            first = next(cell[0] for cell in row if cell)
            yield replace(first, text=text, left=self.spans[0][0], right=self.spans[-1][1])


def with_unruled_rows(pieces: list[Line]) -> list[Line]:
    levels = [sorted(row, key=lambda piece: piece.left) for row in rows_of(pieces)]
    found: list[Line] = []
    start = 0
    while start < len(levels):
        table, end = _Table([(piece.left, piece.right) for piece in levels[start]]), start
        while end < len(levels) and table.take(levels[end]):
            end += 1
        if len(table.rows) >= _FEWEST_ROWS and _is_mostly_rows(table):
            found += table.lines()
            start = end
        else:
            found += levels[start]
            start += 1
    return found


def _opens_a_row(level: list[Line]) -> bool:
    openings = (piece.text.lstrip("$€£(“\"'<>~≤≥+-−")[:1] for piece in level)
    return (
        len(level) > 1
        and not MARKER.fullmatch(level[0].text)
        and not any(CELL in piece.text or ".." in piece.text for piece in level)
        and all(not each or each.isupper() or each.isdigit() or each in "–—" for each in openings)
    )


def _is_mostly_rows(table: _Table) -> bool:
    """Paragraphs in two columns can begin level by chance, but then every cell is a tall one."""
    return 2 * sum(min(map(len, row)) <= 2 for row in table.rows) > len(table.rows)
