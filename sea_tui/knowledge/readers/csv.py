"""CSV and TSV, as spreadsheets save them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator

from sea_tui.knowledge.documents import Columns, Document, Unreadable
from sea_tui.knowledge.paragraphs import ends_sentence
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.records import (
    TEXT_NAMES,
    TITLE_NAMES,
    Record,
    documents_from,
    look_ahead,
    simple_name,
)
from sea_tui.knowledge.readers.source import Source

Row = tuple[int, list[str]]  # the line on which it starts, and its cells

_LOOK_AHEAD = 500
_HEADER_WITHIN = 30
_DECLARED = re.compile(r'"?sep=(.)"?\W*$', re.IGNORECASE)


def read(source: Source) -> Iterator[Document]:
    return documents_from(*records(source), source)


def records(source: Source) -> tuple[Iterator[tuple[int, Record]], str]:
    """Each with its number, and what the numbers count."""
    csv.field_size_limit(limits.TEXT_BYTES)
    opening, lines = look_ahead(source.lines(), _LOOK_AHEAD)
    delimiter = _delimiter(opening, source)
    sample = _sample(opening, delimiter)
    if not sample:
        raise Unreadable("it holds no rows")
    last_above, names = _header(sample, source.columns)
    if len(names) == 1:  # then commas are part of the text, quoted or not
        delimiter = "\x1f"
    return _records(lines, delimiter, last_above, names, source), "line"


def _delimiter(opening: list[str], source: Source) -> str:
    if opening and (declared := _DECLARED.match(opening[0])):
        return declared[1]

    def fit(delimiter: str) -> tuple[bool, float]:
        sample = _sample(opening, delimiter)
        widths = Counter(len(cells) for _, cells in sample if len(cells) > 1)
        steady = max(widths.values(), default=0) / max(len(sample), 1)
        return _named_header(sample, source.columns) is not None, steady

    # Prose is full of commas and never holds a tab, so a tie goes to the rarer character.
    return max("\t|;,", key=fit)


def _sample(opening: list[str], delimiter: str) -> list[Row]:
    return [(number, cells) for number, cells, sound in _rows(opening, delimiter) if sound]


def _named_header(sample: list[Row], columns: Columns) -> Row | None:
    """The row near the top that holds the most familiar column names."""
    known = {simple_name(name) for name in (columns.text, columns.title) if name}
    known.update(TEXT_NAMES, TITLE_NAMES)
    usual = _usual_width(sample)
    top = sample[:_HEADER_WITHIN]
    has_wide_header = usual > 1 and any(
        _filled(cells) >= usual and all(map(_could_be_name, cells)) for _, cells in top[:5]
    )

    def merit(row: Row) -> tuple[int, int]:
        cells = [cell for cell in row[1] if cell.strip()]
        if not all(map(_could_be_name, cells)) or (len(cells) == 1 and has_wide_header):
            return 0, 0
        return sum(simple_name(cell) in known for cell in cells), len(cells)

    best = max(top, key=merit, default=None)
    return best if best and merit(best)[0] else None


def _header(sample: list[Row], columns: Columns) -> tuple[int, list[str]]:
    """The line after which the records start, and the columns' names."""
    width = _usual_width(sample)
    first_full = next(row for row in sample if _filled(row[1]) >= width)
    number, cells = _named_header(sample, columns) or first_full
    if not all(map(_could_be_name, cells)):
        return number - 1, [str(place) for place in range(1, len(cells) + 1)]
    names: list[str] = []
    for place, cell in enumerate(cells, 1):
        names.append(cell.strip() if cell.strip() not in ("", *names) else str(place))
    return number, names


def _usual_width(sample: list[Row]) -> int:
    widths = Counter(_filled(cells) for _, cells in sample)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _could_be_name(cell: str) -> bool:
    return len(cell) <= 60 and not (cell.strip().count(" ") > 1 and ends_sentence(cell.strip()))


def _records(
    lines: Iterable[str], delimiter: str, last_above: int, names: list[str], source: Source
) -> Iterator[tuple[int, Record]]:
    for number, cells, sound in _rows(lines, delimiter):
        if number <= last_above or [cell.strip() for cell in cells] in (names, ["```"]):
            continue
        if not sound and len(cells) != len(names):
            source.leave_out(f"line {number}: a quotation mark is stray or never closed")
        elif any(cell.strip() for cell in cells[len(names) :]):
            source.leave_out(
                f"line {number}: {len(cells)} cells under {len(names)} columns; "
                f"put quotation marks around text that holds {delimiter!r}"
            )
        else:
            yield number, dict(zip(names, cells, strict=False))


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str], bool]]:
    """Each row that is not empty: its first line's number, its cells, and whether it was sound.

    A row with broken quoting is split as if it had none, and the lines that it swallowed are read
    again, so that one stray mark costs one row at most.
    """
    fresh = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(fresh, "")):
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                if _filled(cells):
                    yield number, cells, True
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            yield number, _loosely(taken[0], delimiter), False
            again.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _loosely(line: str, delimiter: str) -> list[str]:
    """Allows for spaces after a closing mark, and for marks escaped as `\\"`, as Spark does."""
    line = line.rstrip("\n")
    tidy = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', line.replace('\\"', '""'))
    try:
        return next(csv.reader([tidy], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return line.split(delimiter)
