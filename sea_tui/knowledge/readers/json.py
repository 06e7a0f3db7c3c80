"""JSON lines and JSON."""

from collections.abc import Iterator
from typing import Any

import msgspec

from sea_tui.knowledge.documents import Document
from sea_tui.knowledge.readers.records import Record, documents_from
from sea_tui.knowledge.readers.source import Source


def read(source: Source) -> Iterator[Document]:
    return documents_from(_lines(source), "line", source)


def _lines(source: Source) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(source.lines(), 1):
        if not line.isspace():
            try:
                value: Any = msgspec.json.decode(line)
                yield number, value
            except msgspec.DecodeError:
                source.leave_out(f"line {number}: not valid JSON")
