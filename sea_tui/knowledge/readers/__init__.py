"""Reads documents from files of every supported format."""

from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from sea_tui.knowledge.documents import Columns, Document, Skipped, Unreadable
from sea_tui.knowledge.readers import packing
from sea_tui.knowledge.readers.folders import find_files
from sea_tui.knowledge.readers.formats import format_of
from sea_tui.knowledge.readers.source import Source

__all__ = ["find_files", "read_documents"]


def read_documents(
    path: Path,
    columns: Columns,
    skip: Callable[[Skipped], None],
    progress: Callable[[int], None] | None = None,
) -> Iterator[Document]:
    """Streams the documents of one file. `progress` gets the count of its bytes read so far."""
    meter = packing.Meter(path.stat().st_size, progress)
    try:
        with packing.open_file(path, meter) as stream:
            source = Source(str(path), path.name, stream, columns, skip)
            source = packing.decompressed(source, meter) or source
            yield from import_module(f"{__name__}.{format_of(source.name, source.head())}").read(
                source
            )
    except (OSError, EOFError) as error:
        raise Unreadable(str(error)) from error
