"""One file's unpacked bytes, as a reader sees them."""

import io
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from sea_tui.files import decode, decode_blocks
from sea_tui.knowledge.documents import Columns, Skipped, Unreadable
from sea_tui.knowledge.readers import limits

BUFFER = 1 << 18


@dataclass(frozen=True)
class Source:
    path: str  # as shown to the user
    name: str  # the file's own name, without the suffix of its compression
    origin: str  # its path within the source that the user named
    stream: io.BufferedReader
    columns: Columns
    skip: Callable[[Skipped], None]
    named: bool = False  # it is that source itself

    @property
    def title(self) -> str:
        """The title of a document that has none of its own."""
        return re.sub(r"[-_\s]+", " ", PurePosixPath(self.name).stem).strip() or self.name

    def leave_out(self, reason: str) -> None:
        self.skip(Skipped(self.path, reason))

    def head(self) -> bytes:
        """The first bytes, left unread."""
        return self.stream.peek(BUFFER)

    def read(self, limit: int) -> bytes:
        return b"".join(self._chunks(limit))

    def text(self, limit: int) -> str:
        return decode(self.read(limit))

    def lines(self, limit: int | None = None) -> Iterator[str]:
        """The decoded lines, each ending in a newline however it was ended."""
        limit = limit or limits.TEXT_BYTES
        previous, repeats = "", 0
        for line in _lines(decode_blocks(iter(lambda: self.stream.read1(BUFFER), b"")), limit):
            previous, repeats = line, repeats + 1 if line == previous else 0
            if repeats > limits.SAME_LINES:
                raise Unreadable(f"gave up after {limits.SAME_LINES:,} identical lines in a row")
            yield line

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes with random access, by way of a temporary file if they were packed."""
        if self.stream.seekable():
            yield self.stream
            return
        with tempfile.TemporaryFile() as copy:
            copy.writelines(self._chunks(limits.WHOLE_FILE_BYTES))
            copy.seek(0)
            yield copy

    def _chunks(self, limit: int) -> Iterator[bytes]:
        if self.stream.seekable():
            if self.stream.seek(0, io.SEEK_END) > limit:
                raise too_large("the file", limit)
            self.stream.seek(0)
        size = 0
        while chunk := self.stream.read(BUFFER):
            size += len(chunk)
            if size > limit:
                raise too_large("the file", limit)
            yield chunk


def _lines(blocks: Iterable[str], limit: int) -> Iterator[str]:
    begun: list[str] = []
    size = 0
    for block in blocks:
        *whole, rest = block.split("\n")
        for line in whole:
            yield "".join((*begun, line, "\n")) if begun else f"{line}\n"
            begun, size = [], 0
        begun.append(rest)
        if (size := size + len(rest)) >= limit:
            raise too_large("a line", limit)
    if size:
        yield "".join(begun)


def too_large(what: str, limit: int) -> Unreadable:
    return Unreadable(
        f"{what} is larger than the limit of {limit // limits.MB:,} MB; "
        "split it, or save it as JSON lines with a document on each line"
    )


def too_deep() -> Unreadable:
    return Unreadable(f"its content is nested too deeply; the limit is {limits.NESTING} levels")


def printable(name: str) -> str:
    """A file's name without the surrogates that stand for its undecodable bytes."""
    return name.encode(errors="backslashreplace").decode()
