"""The files that a build reads, and reading one into chunks."""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct

from sea_tui import __version__
from sea_tui.knowledge.documents import Columns, Document, Skipped, Unreadable
from sea_tui.knowledge.indexing.chunks import READING, Chunk, cut_chunks
from sea_tui.knowledge.python_docs import python_documents
from sea_tui.knowledge.readers import read_documents
from sea_tui.knowledge.readers.source import printable

PYTHON_DOCS = "Python documentation"  # stands where a path would; paths here are absolute


class Input(Struct, frozen=True):
    path: str
    size: int
    modified: str
    columns: Columns
    within: str = ""  # its path in the folder that was named, if one was

    @property
    def name(self) -> str:
        """The path as a base records it."""
        return printable(self.path)

    @property
    def stamp(self) -> str:
        """Changes when the file may have, or what is made of it."""
        return f"{self.size} {self.modified} {READING} {printable(self.within)}"


class Ending(Struct, frozen=True):
    """How reading a file ended. `failure` is why it could not be read to its end."""

    skipped: list[Skipped]
    failure: str | None


Piece = tuple[Chunk | Ending, int]  # with the bytes of the file read so far


def file_input(path: str, columns: Columns, within: str = "") -> Input:
    status = os.stat(path)
    # The change time catches a copy that keeps the size and the modification time.
    return Input(
        path, status.st_size, f"{status.st_mtime_ns} {status.st_ctime_ns}", columns, within
    )


def python_input() -> Input:
    return Input(PYTHON_DOCS, 1_000_000, f"{sys.version} {__version__}", Columns())


def documents_of(
    source: Input, skip: Callable[[Skipped], None], progress: Callable[[int], None] | None = None
) -> Iterator[Document]:
    if source.path == PYTHON_DOCS:
        return python_documents()
    return read_documents(Path(source.path), source.columns, skip, progress, source.within)


def read_pieces(source: Input, typical: int) -> Iterator[Piece]:
    """The file's chunks, then its ending."""
    skipped: list[Skipped] = []
    position = 0
    failure = None

    def advance(count: int) -> None:
        nonlocal position
        position = count

    def readable() -> Iterator[Document]:
        nonlocal failure
        try:
            yield from documents_of(source, skipped.append, advance)
        except (Unreadable, OSError) as error:
            failure = str(error)

    for chunk in cut_chunks(readable(), typical):
        yield chunk, position
    yield Ending(skipped, failure), source.size


def read_if_same(source: Input, typical: int) -> list[Piece] | None:
    """All of `read_pieces`, for a worker; None if this machine does not see the same file."""
    try:
        here = file_input(source.path, source.columns, source.within)
    except OSError:
        return None
    return list(read_pieces(source, typical)) if here == source else None
