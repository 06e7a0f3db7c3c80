"""Reads documents from files of every supported format."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from msgspec import structs

from sea_tui.files import Undecodable
from sea_tui.knowledge.documents import Columns, Document, Skipped, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.compression import Meter, OverLimit, decompressed, open_file
from sea_tui.knowledge.readers.folders import find_files
from sea_tui.knowledge.readers.formats import format_of
from sea_tui.knowledge.readers.source import Source, printable, too_deep
from sea_tui.plain import one_line

__all__ = ["find_files", "read_documents"]


def read_documents(
    path: Path,
    columns: Columns,
    skip: Callable[[Skipped], None],
    progress: Callable[[int], None] | None = None,
    within: str = "",
) -> Iterator[Document]:
    """Streams the documents of one file.

    `skip` hears of each record, page or archive member that is left out. `Unreadable` means that
    the rest of the file is lost; what was yielded before it is sound. `progress` gets the number
    of the file's bytes read so far. `within` is its path in the folder that the user named, if any.
    """
    try:
        meter = Meter(path.stat().st_size, progress)
        stream = open_file(path, meter)
    except OSError as error:
        raise Unreadable(f"cannot be opened: {error.strerror}") from error
    with stream:
        name = printable(path.name)
        origin = printable(within) or name
        source = Source(printable(str(path)), name, origin, stream, columns, skip, not within)
        yield from _read(source, meter, 0)
    meter.read(meter.size)


def _read(source: Source, meter: Meter, depth: int) -> Iterator[Document]:
    if depth > limits.PACKING_DEPTH:
        raise OverLimit(
            f"packed more than {limits.PACKING_DEPTH} layers deep, which is the limit; "
            "unpack it first"
        )
    try:
        if inner := decompressed(source, meter):
            yield from _read(inner, meter, depth + 1)
        elif (name := format_of(source.name, source.head())) in ("zip", "tar"):
            yield from _read_archive(name, source, meter, depth + 1)
        else:
            yield from _read_format(name, source)
    except Unreadable:
        raise
    except Undecodable as error:
        raise Unreadable(str(error)) from error
    except RecursionError as error:
        raise too_deep() from error
    except MemoryError as error:
        raise Unreadable("there is not enough memory to read it; split it") from error
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror or _brief(error)}") from error
    except Exception as error:  # on a damaged file, a parsing library may raise anything
        raise Unreadable(f"damaged, or not what its name says ({_brief(error)})") from error


def _read_archive(kind: str, source: Source, meter: Meter, depth: int) -> Iterator[Document]:
    from sea_tui.knowledge.readers.archives import tar_members, zip_members

    member = None
    for member in (zip_members if kind == "zip" else tar_members)(source, meter):
        try:
            yield from _read(member, meter, depth)
        except OverLimit:
            raise
        except Unreadable as error:
            member.leave_out(str(error))
    if member is None:
        raise Unreadable("the archive holds no documents that can be read")


def _read_format(name: str, source: Source) -> Iterator[Document]:
    broken = in_a_row = 0
    has_text = False

    def skip(record: Skipped) -> None:
        nonlocal broken, in_a_row
        broken, in_a_row = broken + 1, in_a_row + 1
        if broken <= limits.NAMED_RECORDS:
            source.skip(record)
        if in_a_row > limits.BROKEN_RECORDS:
            raise Unreadable(f"gave up after {limits.BROKEN_RECORDS:,} broken records in a row")

    try:
        for document in import_module(f"{__name__}.{name}").read(replace(source, skip=skip)):
            in_a_row = 0
            has_text = has_text or bool(document.text.strip())
            yield structs.replace(document, file=source.origin)
    finally:
        if broken > limits.NAMED_RECORDS:
            source.leave_out(f"{broken - limits.NAMED_RECORDS:,} more broken records")
    if not has_text:
        raise Unreadable("it holds no text")


def _brief(error: Exception) -> str:
    return one_line(str(error))[:160] or type(error).__name__
