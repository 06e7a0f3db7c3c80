"""Writes a table as a line for each row. Values carry their labels, as passages begin anywhere.

A first row is taken for a header only on evidence. Without it the rows are written as they stand,
since a wrong label makes a false fact and a missing one does not.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from sea_tui.knowledge.documents import Block, Unreadable
from sea_tui.knowledge.paragraphs import ends_sentence
from sea_tui.knowledge.readers import limits

_LONGEST_LABEL = 120
_FIGURE = re.compile(r"\W{0,3}\d")
_YEAR = re.compile(r"(?:19|20)\d\d")
_COLUMN_NAMES = re.compile(
    r"(?:name|description|value|amount|price|cost|fee|rate|total|date|type|status|default|meaning"
    r"|definition|notes?|role|owner|quantity|size|length|depth|height|weight|limit"
    r"|detail)s?(?: \(.*\))?",
    re.IGNORECASE,
)
_PLAIN_VALUE = re.compile(
    r"free|none|nil|n/a|tb[acd]|yes|unlimited|included|varies|unknown|on request|\W+", re.IGNORECASE
)


@dataclass(eq=False)
class Cell:
    text: str
    across: int = 1
    down: int = 1
    header: bool = False  # the format says so
    bold: bool = False


Row = list[Cell]


def table_blocks(rows: Sequence[Row]) -> Iterator[Block]:
    allowed = limits.TABLE_GROWTH * sum(len(cell.text) + 10 for row in rows for cell in row)
    for block in _blocks([row for row in _grid(rows, allowed) if any(c.text for c in row)]):
        if (allowed := allowed - len(block.text)) < 0:
            raise _too_large()
        yield block


def _too_large() -> Unreadable:
    return Unreadable(
        f"a table's merged cells make it more than {limits.TABLE_GROWTH} times its size, "
        "which is the limit; unmerge them"
    )


def _grid(rows: Sequence[Row], allowed: int) -> list[Row]:
    """The rows, with a merged cell in every position that it covers."""
    grid: list[dict[int, Cell]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in grid[number]:
                column += 1
            covered = grid[number : number + cell.down]
            if (allowed := allowed - len(covered) * cell.across) < 0:
                raise _too_large()
            for below in covered:
                below.update(dict.fromkeys(range(column, column + cell.across), cell))
            column += cell.across
    used = sorted({column for row in grid for column, cell in row.items() if cell.text})
    if len(used) * len(grid) > allowed:
        raise _too_large()
    empty = Cell("")
    return [[row.get(column, empty) for column in used] for row in grid]


def _blocks(grid: list[Row]) -> Iterator[Block]:
    start = 0
    while start < len(grid) - 1 and _is_caption(grid[start], grid[start + 1]):
        yield Block(_filled(grid[start])[0].text)
        start += 1
    grid = grid[start:]
    depth = _header_depth(grid)
    names, group = _names(grid[:depth]), ""
    for number, row in enumerate(grid[depth:], depth):
        is_last = number == len(grid) - 1
        if _is_banner(row):
            text = row[0].text
            group = text if not is_last and _is_label(text) and not ends_sentence(text) else ""
            if not group:
                yield Block(text, "row")
        elif depth and not is_last and _is_marked(row) and not _is_marked(grid[number + 1]):
            names = _names([row])
        else:
            # It may be a header all the same. As prose it leads each passage of the table.
            leads = not number and (len(row) > 2 or _is_marked(row))
            leads = leads and not any(_FIGURE.match(c.text) for c in row)
            line = f"{group}: " * bool(group) + _line(row, names)
            yield Block(line if ends_sentence(line) else f"{line}.", "prose" if leads else "row")


def _filled(row: Row) -> list[Cell]:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def _is_banner(row: Row) -> bool:
    return len(row) > 1 and row[0] is row[-1]


def _is_caption(row: Row, below: Row) -> bool:
    alone = len(_filled(row)) == 1 and bool(row[0].text) and row[0] is not below[0]
    return _is_banner(row) or (alone and len(row) > 1)


def _is_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL


def _is_marked(row: Row) -> bool:
    cells = _filled(row)
    return all(cell.header for cell in cells) and (len(cells) > 1 or not row[0].text)


def _header_depth(grid: list[Row]) -> int:
    if len(grid) < 2 or not all(_is_label(cell.text) for cell in grid[0]):
        return 0
    if _lists_properties(grid):
        return 0
    depth = 0
    while depth < len(grid) and _is_marked(grid[depth]):
        depth += 1
    if depth == len(grid):
        return 1
    depth = depth or int(_looks_like_a_header(grid))
    # A name that is merged over several columns has their own names below it.
    while 0 < depth < len(grid) - 1 and _parts_columns(grid[depth - 1], grid[depth]):
        depth += 1
    return depth


def _lists_properties(grid: list[Row]) -> bool:
    """Two columns of labels and values, whose first row is set as a header all the same.

    Markdown has no other kind of table, and templates set the first row in bold. Read without a
    header, a table that does have one still says nothing false.
    """
    (label, *values), *body = grid
    if len(values) != 1 or not label.text or _COLUMN_NAMES.fullmatch(values[0].text):
        return False
    rows = [row for row in body if not _is_banner(row)]
    figures = {bool(_FIGURE.match(row[1].text)) for row in rows if row[1].text}
    return (
        len(figures) > 1
        or (bool(_FIGURE.match(values[0].text)) and not _YEAR.fullmatch(values[0].text))
        or any(c.header or c.bold or _COLUMN_NAMES.fullmatch(c.text) for c, _ in rows)
    )


def _parts_columns(above: Row, row: Row) -> bool:
    parted = any(
        above[at] is above[at + 1] and above[at].text and row[at] is not row[at + 1]
        for at in range(len(row) - 1)
    )
    return parted and (row[0] is above[0] or not row[0].text or all(c.bold for c in _filled(row)))


def _looks_like_a_header(grid: list[Row]) -> bool:
    first, *body = grid
    cells = _filled(first)
    if all(cell.bold for cell in cells) and not all(cell.bold for cell in _filled(body[-1])):
        return True
    if any(cell.header or cell.text.endswith(":") or ends_sentence(cell.text) for cell in cells):
        return False
    if len(first) > 2 and all(_YEAR.fullmatch(cell.text) for cell in first[1:]):
        return not any(_YEAR.fullmatch(cell.text) for cell in body[0][1:])
    if any(_FIGURE.match(cell.text) or _PLAIN_VALUE.fullmatch(cell.text) for cell in cells[1:]):
        return False
    recurs = any(
        a is not b and a.text == b.text != ""
        for row in body
        for a, b in zip(first, row, strict=True)
    )
    if _FIGURE.match(cells[0].text) or (recurs and first[0].text not in (r[0].text for r in body)):
        return False
    if not first[0].text or any(_COLUMN_NAMES.fullmatch(cell.text) for cell in first[1:]):
        return len(first) != 4 or not _has_label_columns(grid)
    if _parts_columns(first, body[0]):
        return True
    columns = zip(*(row for row in body if not _is_banner(row)), strict=True)
    figures = any(map(_holds_figures, columns))
    return (
        len(first) > 2 and figures and all(c.text for c in first) and not _has_label_columns(grid)
    )


def _holds_figures(column: Sequence[Cell]) -> bool:
    texts = [cell.text for cell in column if cell.text]
    return bool(texts) and all(map(_FIGURE.match, texts))


def _has_label_columns(grid: list[Row]) -> bool:
    """Whether it may be a form, laid out as label, value, label, value."""
    return len(grid[0]) == 4 and (grid[0][0].bold and grid[0][2].bold and not grid[0][1].bold)


def _names(header: list[Row]) -> list[str]:
    return [
        ", ".join(dict.fromkeys(cell.text.rstrip(":") for cell in column if cell.text))
        for column in zip(*header, strict=True)
    ]


def _line(row: Row, names: list[str]) -> str:
    if names:
        parts = []
        for name, named in groupby(zip(names, row, strict=True), key=lambda pair: pair[0]):
            if value := ", ".join(cell.text for cell in _filled([cell for _, cell in named])):
                parts.append(f"{name}: {value}" if name else value)
        return "; ".join(parts)
    cells = [cell for cell, _ in groupby(row)]
    labels, values = cells[::2], cells[1::2]
    marked = all(c.header or c.bold or c.text.endswith(":") for c in labels)
    if len(labels) == len(values) and (len(cells) == 2 or (marked and not values[0].bold)):
        pairs = zip(labels, values, strict=True)
        return "; ".join(": ".join(filter(None, (a.text.rstrip(":"), b.text))) for a, b in pairs)
    return " | ".join(cell.text or "–" for cell in cells)
