"""Undoes compression and opens archives, within the limits on expansion and nesting."""

import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from sea_tui.knowledge.documents import Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.formats import COMPRESSED
from sea_tui.knowledge.readers.source import BUFFER, Source


class OverLimit(Unreadable):
    """Ends the reading of the whole file, not only of the archive member that showed it."""


@dataclass
class Meter:
    """Counts one file's bytes, as stored and as unpacked."""

    size: int
    progress: Callable[[int], None] | None
    stored: int = 0
    unpacked: int = 0

    def read(self, count: int) -> None:
        self.stored = min(self.stored + count, self.size) if self.size else self.stored + count
        if self.progress:
            self.progress(self.stored)

    def unpack(self, count: int) -> None:
        self.unpacked += count
        if self.unpacked > limits.EXPANSION_ALLOWANCE + limits.EXPANSION * self.stored:
            raise OverLimit(
                f"it unpacks to more than {limits.EXPANSION} times its size, the limit; "
                "if that is right, unpack it first"
            )


class _Counted(io.RawIOBase):
    def __init__(self, inner: Any, count: Callable[[int], None], *, seeks: bool) -> None:
        self._inner, self._count, self._seeks = inner, count, seeks

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._seeks

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if not self._seeks:
            raise io.UnsupportedOperation("seek")
        return int(self._inner.seek(offset, whence))

    def readinto(self, buffer: Any) -> int:
        size = int(self._inner.readinto(buffer))
        self._count(size)
        return size

    def close(self) -> None:
        self._inner.close()
        super().close()


def open_file(path: Path, meter: Meter) -> io.BufferedReader:
    file = path.open("rb")
    return io.BufferedReader(_Counted(file, meter.read, seeks=file.seekable()), BUFFER)


def _unpacking(inner: Any, meter: Meter) -> io.BufferedReader:
    return io.BufferedReader(_Counted(inner, meter.unpack, seeks=False), BUFFER)


def decompressed(source: Source, meter: Meter) -> Source | None:
    """What `source` holds, if its first bytes show it to be compressed."""
    head = source.head()
    inner: Any
    if head.startswith(b"\x1f\x8b"):
        import gzip

        inner = gzip.GzipFile(fileobj=source.stream)
    elif head.startswith(b"BZh") and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        import bz2

        inner = bz2.BZ2File(source.stream)
    elif head.startswith(b"\xfd7zXZ\0"):
        import lzma

        inner = lzma.LZMAFile(source.stream)  # noqa: SIM115 (the file beneath it gets closed)
    elif head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        import zstandard

        unpacker = zstandard.ZstdDecompressor(max_window_size=1 << 31)
        inner = unpacker.stream_reader(source.stream, read_across_frames=True)
    else:
        return None
    name = PurePosixPath(source.name)
    plain_name = name.stem if name.suffix.lower() in COMPRESSED else source.name
    return replace(source, name=plain_name, stream=_unpacking(inner, meter))
