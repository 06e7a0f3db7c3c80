"""JSON lines, and JSON in the shapes that programs export."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.records import (
    TEXT_NAMES,
    Record,
    documents_from,
    look_ahead,
    simple_name,
)
from sea_tui.knowledge.readers.source import Source, too_large

# Unlike msgspec, this takes NaN, half an emoji and raw control characters, as exports hold them.
_LENIENT = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s,\ufeff\x1a]*")
_ASIDE = re.compile(r"\s*(?://|#|```)")
_LAST_COMMA = re.compile(r",\s*\}$")
_PADDING = " \t\n,\ufeff\x1a\x1e\0"
_LOOK_AHEAD = 200


def read(source: Source) -> Iterator[Document]:
    return documents_from(*records(source), source)


def records(source: Source) -> tuple[Iterator[tuple[int, Record]], str]:
    """Each with its number, and what the numbers count."""
    # JSON has no comments, but files that were typed or pasted do.
    data = ("\n" if _ASIDE.match(line) else line for line in source.lines(limits.JSON_BYTES))
    opening, lines = look_ahead(data, _LOOK_AHEAD)
    if _one_per_line(opening):
        return _line_records(lines, source), "line"
    return _whole_records(lines, source), "record"


def _one_per_line(opening: list[str]) -> bool:
    """Whether the lines are records, as they also are in many arrays, or parts of one value."""
    filled = [line for line in opening if line.strip(_PADDING + "[]")]
    if len(filled) < 2 or filled[0].strip() == "{" or filled[0].rstrip().endswith("["):
        return False
    starts = [line.lstrip(_PADDING + "[")[:2] for line in filled]
    whole = sum(start[0] == "{" and start != "{\n" for start in starts)
    alone = any(line[0] == "{" and line.rstrip().endswith("}") for line in filled)
    return alone or 2 * whole >= len(filled) or all(_is_string(line) for line in filled[:2])


def _is_string(line: str) -> bool:
    return re.fullmatch(r'"[^"]*(?:\\"[^"]*)*"\s*', line) is not None


def _line_records(lines: Iterable[str], source: Source) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines, 1):
        try:
            values = [msgspec.json.decode(line)]
        except (ValueError, RecursionError):
            bare = line.strip(_PADDING).removeprefix("[").removesuffix("]")
            try:
                values = list(_values(_LAST_COMMA.sub("}", bare)))
            except json.JSONDecodeError as error:
                source.leave_out(f"line {number}: not valid JSON ({_fault(error)})")
                continue
            except (ValueError, RecursionError):
                source.leave_out(f"line {number}: nested too deeply, or a number is too long")
                continue
        for value in values:
            for item in value if isinstance(value, list) else (value,):
                if record := _record(item, f"line {number}", source):
                    yield number, record


def _whole_records(lines: Iterable[str], source: Source) -> Iterator[tuple[int, Record]]:
    parts, size = [], 0
    for line in lines:
        parts.append(line)
        if (size := size + len(line)) > limits.JSON_BYTES:
            raise too_large("the file", limits.JSON_BYTES)
    text = "".join(parts)
    del parts
    try:
        for number, item in enumerate(_whole_items(text, source.columns.text), 1):
            if record := _record(item, f"record {number}", source):
                yield number, record
    except json.JSONDecodeError as error:
        raise Unreadable(f"line {error.lineno}: not valid JSON ({_fault(error)})") from error


def _whole_items(text: str, named: str | None) -> Iterator[Any]:
    start = _skip(text, 0)
    if text.startswith("[", start):
        # Taken one by one, the records before a fault are kept.
        yield from _array(text, start + 1)
    else:
        for value in _values(text):
            yield from _items(value, named)


def _array(text: str, position: int) -> Iterator[Any]:
    while not text.startswith("]", position := _skip(text, position)):
        value, position = _LENIENT.raw_decode(text, position)
        yield value
    for more in _values(text, position + 1):
        yield from more if isinstance(more, list) else (more,)


def _values(text: str, position: int = 0) -> Iterator[Any]:
    while (position := _skip(text, position)) < len(text):
        value, position = _LENIENT.raw_decode(text, position)
        yield value


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _items(value: Any, named: str | None) -> Iterable[Any]:
    """The records in a top-level value: itself, a list that it wraps, its columns or entries."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    wanted = (simple_name(named.partition(".")[0]),) if named else TEXT_NAMES
    texts = [field for name, field in value.items() if simple_name(name) in wanted]
    fields = list(value.values())
    if any(isinstance(text, str) and " " in text for text in texts):
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return (dict(zip(value["columns"], row, strict=False)) for row in value["data"])
    if texts and all(isinstance(f, dict) and all(map(str.isdigit, f)) for f in fields):
        return ({name: column.get(row) for name, column in value.items()} for row in texts[0])
    if (
        texts
        and len(fields) > 1
        and all(isinstance(f, list) and len(f) == len(texts[0]) for f in fields)
    ):
        return (dict(zip(value, row, strict=True)) for row in zip(*fields, strict=True))
    if lists := [f for f in fields if isinstance(f, list) and f and isinstance(f[0], dict)]:
        return max(lists, key=lambda records: len(str(records[:50])))
    if texts:
        return [value]
    if (
        len(fields) == 1
        and isinstance(fields[0], dict | list)
        and not _holds_text(fields[0], wanted)
    ):
        return _items(fields[0], named)
    if all(isinstance(field, dict) for field in fields):
        return ({"name": name, **field} for name, field in value.items())
    if all(isinstance(field, str) and len(field) >= 25 for field in fields):
        return ({"title": name, "text": text} for name, text in value.items())
    return [value]


def _holds_text(value: Any, wanted: tuple[str, ...]) -> bool:
    return isinstance(value, dict) and any(
        isinstance(field, str) and simple_name(name) in wanted for name, field in value.items()
    )


def _record(value: Any, where: str, source: Source) -> Record | None:
    if isinstance(value, dict):
        return value
    if isinstance(value, str):
        return {"text": value}
    source.leave_out(f"{where}: not an object with a text field")
    return None


def _fault(error: json.JSONDecodeError) -> str:
    return f"{error.msg.removesuffix(' at').lower()} at column {error.colno}"
