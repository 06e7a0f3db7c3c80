"""A row per question: JSON lines, which loses nothing, and CSV for a spreadsheet."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from sea_tui.analysis.records import Record, to_json
from sea_tui.audit.values import LETTERS
from sea_tui.plain import plain

_COLUMNS = (
    "id", "title", "input", "A", "B", "C", "D", "target", "answer", "status",
    "wrong", "right", "unscored", "usual_mistake", "evidence", "origin",
    "review", "reviewed_by", "reviewed_at", "reason",
    "passage_id", "category", "arm", "step", "grounded", "rephrased", "testee", "declined",
    "answerable", "aliases", "known_wrong", "searched", "set_aside", "sifted",
)  # fmt: skip
_LONGEST_CELL = 32_000  # Excel spills a longer one into the next row


def json_lines(records: Iterable[Record]) -> Iterator[str]:
    return (f"{to_json(record)}\n" for record in records)


def csv_lines(
    records: Iterable[Record], *, mark: bool, options: int = 4, pictures: bool = False
) -> Iterator[str]:
    """`mark` puts a byte-order mark first, without which Excel misreads UTF-8."""
    columns = (*_COLUMNS, *("picture", "label") * pictures, *LETTERS[4:options])
    yield ("\ufeff" if mark else "") + _line(columns)
    for record in records:
        row = columns_of(record)
        yield _line(_cell(row.get(column)) for column in columns)


def columns_of(record: Record) -> Record:
    choices = dict(zip(LETTERS, record["choices"], strict=False))
    verdicts = Counter(asking["verdict"] for asking in record["askings"])
    return {
        **record,
        **choices,
        **{verdict: verdicts[verdict] for verdict in ("wrong", "right", "unscored")},
        "declined": sum(asking["declined"] for asking in record["askings"]),
    }


def _cell(value: object) -> str:
    if isinstance(value, list):
        value = to_json(value) if value else None
    text = "" if value is None else plain(str(value))[:_LONGEST_CELL]
    # A spreadsheet takes these, full-width forms too, for the start of a formula.
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    return f"'{text}" if first.startswith(("=", "+", "-", "@")) else text


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()
