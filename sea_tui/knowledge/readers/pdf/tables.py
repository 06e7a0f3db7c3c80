"""Joins the cells of a table's rows, so that its columns are not read as columns of prose.

A table is known by the rules between its rows, by the dots that lead from cell to cell, or by
how its cells line up.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from sea_tui.knowledge.readers.pdf.ink import Stroke
from sea_tui.knowledge.readers.pdf.layout import CELL, Line, merged, rows_of, usual_height
from sea_tui.knowledge.readers.pdf.unruled import with_unruled_rows

_LEADER = re.compile(r" ?(?<!\.)\.{2,}+ ?")
_TALLEST_ROW = 9  # in line heights
_MOST_RULES = 2000


def with_table_rows(pieces: list[Line], strokes: list[Stroke]) -> list[Line]:
    rules = list(_rules(strokes)) if len(strokes) <= _MOST_RULES else []
    for left, right, heights in _grids(rules, usual_height(pieces)):
        inside = [p for p in pieces if left - 2 < p.left and p.right < right + 2]
        bands = [[p for p in inside if low < p.baseline < high] for low, high in pairwise(heights)]
        edges = _gutters([row for band in bands for row in rows_of(band)]) or _gutters(bands)
        parted = [b for b in bands if len({bisect_right(edges, p.left) for p in b}) > 1]
        if len(parted) < 2:  # a masthead, or prose between rules
            continue
        taken = {piece for band in bands for piece in band}
        pieces = [p for p in pieces if p not in taken]
        pieces += (row for band in bands if band for row in _band(band, edges, left, right))
    return with_unruled_rows([piece for row in rows_of(pieces) for piece in _led(row)])


def _rules(strokes: list[Stroke]) -> Iterator[Stroke]:
    """Whole lines. Word draws each cell's border by itself."""
    rule = None
    for start, end, height in sorted(strokes, key=lambda stroke: (round(stroke[2]), stroke[0])):
        if rule and abs(height - rule[2]) < 1 and start < rule[1] + 3:
            rule = rule[0], max(end, rule[1]), rule[2]
        else:
            yield from [rule] if rule else []
            rule = start, end, height
    yield from [rule] if rule else []


def _grids(rules: list[Stroke], body: float) -> Iterator[tuple[float, float, list[float]]]:
    """The sides and the heights of three or more equal rules that lie close above each other."""
    chains: list[tuple[float, float, list[float]]] = []
    for start, end, height in rules:
        for left, right, heights in reversed(chains[-20:]):
            same = abs(left - start) < 3 and abs(right - end) < 3
            if same and height - heights[-1] < _TALLEST_ROW * body:
                heights.append(height)
                break
        else:
            chains.append((start, end, [height]))
    return (chain for chain in chains if len(chain[2]) >= 3)


def _gutters(rows: list[list[Line]]) -> list[float]:
    """Where no row of several cells has any text."""
    edges, reach = [], None
    for piece in sorted((p for row in rows if len(row) > 1 for p in row), key=lambda p: p.left):
        if reach is not None and piece.left > reach:
            edges.append((reach + piece.left) / 2)
        reach = max(piece.right, reach or piece.right)
    return edges


def _band(band: list[Line], edges: list[float], left: float, right: float) -> list[Line]:
    """What stands between two rules: a row whose cells wrap, or rows with no rule between."""

    def cells(pieces: list[Line]) -> list[list[Line]]:
        found: list[list[Line]] = [[] for _ in range(len(edges) + 1)]
        for row in rows_of(pieces):
            for piece in sorted(row, key=lambda p: p.left):
                found[bisect_right(edges, (piece.left + piece.right) / 2)].append(piece)
        return found

    def line(pieces: list[Line]) -> Line:
        texts = (_LEADER.sub(" ", " ".join(p.text for p in cell)).strip() for cell in cells(pieces))
        text = CELL.join(text or "–" for text in texts) if len(pieces) > 1 else pieces[0].text
        return replace(rows_of(pieces)[0][0], text=text, left=left, right=right)

    groups: list[list[Line]] = []
    for row in rows_of(band):
        openings = [cell[0].text[0] for cell in cells(row) if cell]
        is_full = len(openings) > len(edges) or sum(map("$€£0123456789".count, openings)) > 1
        starts_anew = is_full and not any(map(str.islower, openings))
        if groups and not (starts_anew and sum(map(bool, cells(groups[-1]))) > 1):
            groups[-1] += row
        else:
            groups.append(list(row))
    return list(map(line, groups))


def _led(row: list[Line]) -> list[Line]:
    """The row, with the cells from its first leader to the one after its last made one piece."""
    row = sorted(row, key=lambda piece: piece.left)
    led = [at for at, piece in enumerate(row) for _ in re.findall(r"\.{4,}| \.\.+$", piece.text)]
    if len(led) < 2:
        return row
    cells = row[led[0] : led[-1] + 2]
    parts = (part.strip() for cell in cells for part in _LEADER.split(cell.text))
    joined = replace(merged(cells), text=CELL.join(filter(None, parts)))
    return [*row[: led[0]], joined, *row[led[-1] + 2 :]]
