"""The rows of a file of questions: CSV, JSON lines, or a JSON list."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from sea_tui.errors import BadInput
from sea_tui.files import decode

MOST_BYTES = 200_000_000

_HEADER_WITHIN = 30  # rows: a title or notes may stand above it
_NEEDED = ({"question", "answer"}, {"input", "target"})
_NUMBERED = re.compile(r"(wrong)_?(?:answers?|options?)?_?(?:\d+|[a-z])?")

# Numbers stay as they were written: 3.10 is no 3.1.
_json = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


class Row(NamedTuple):
    place: str
    fields: dict[str, Any]  # by lower-case name; the cells of several `wrong` columns are a list


def read_rows(path: Path) -> list[Row]:
    """Raises `BadInput` without the file's name."""
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise BadInput(f"a file of questions may have {MOST_BYTES // 10**6} MB at most")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadInput("it is a workbook or an archive; save the sheet as CSV")
    text = decode(data)
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson") or re.match(r"\s*[\[{]", text)
    return list(_json_rows(text) if is_json else _csv_rows(text))


def _json_rows(text: str) -> Iterator[Row]:
    """Objects may span lines, and may stand in a list."""
    between = re.compile(r"(?:[\s,\[\]\ufeff]|(?://|#|```).*)*")
    at, line, last = 0, 1, 0
    while (gap := between.match(text, at)) and (at := gap.end()) < len(text):
        line, last = line + text.count("\n", last, at), at
        try:
            value, at = _json.raw_decode(text, at)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = getattr(error, "msg", "it nests too deeply")
            raise BadInput(f"line {line} is not valid JSON: {cause}") from None
        if not isinstance(value, dict):
            raise BadInput(f"line {line} is not an object with a question and an answer")
        yield Row(f"line {line}", _fields(list(value), list(value.values())))


def _csv_rows(text: str) -> Iterator[Row]:
    csv.field_size_limit(MOST_BYTES)
    delimiter, header, names = _header(text)
    for number, cells in _cells(text, delimiter):
        if number <= header or not any(map(str.strip, cells)) or cells in (names, ["```"]):
            continue
        if any(map(str.strip, cells[len(names) :])):
            raise BadInput(
                f"row {number} has {len(cells)} cells under {len(names)} columns; "
                f"put quotation marks around text that holds {delimiter!r}"
            )
        yield Row(f"row {number}", _fields(names, cells))


def _header(text: str) -> tuple[str, int, list[str]]:
    """The delimiter is the one under which a row names the columns that are needed."""
    for number, line in enumerate(text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN], 1):
        for delimiter in ",;\t|":
            names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if any(needed <= set(map(_simple, names)) for needed in _NEEDED):
                return delimiter, number, names
    raise BadInput(
        "it needs a header row that names the columns question and answer, "
        "and may also name wrong, title and evidence"
    )


def _cells(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Rows are numbered as a spreadsheet shows them."""
    number = 0
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for number, cells in enumerate(reader, 1):
            yield number, cells
    except csv.Error:
        raise BadInput(
            f"row {number + 1} has a quotation mark that is stray or never closed; "
            'within a quoted cell, write one as ""'
        ) from None


def _simple(name: str) -> str:
    return re.sub(r"\W+", "_", name.casefold()).strip("_")


def _fields(names: list[str], values: list[Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    wrong = []
    for name, value in zip(map(_simple, names), [*values, *[""] * len(names)], strict=False):
        if _NUMBERED.fullmatch(name):
            wrong.append(value)
        else:
            fields.setdefault(name, value)
    return fields | {"wrong": wrong[0] if len(wrong) == 1 else wrong or None}
