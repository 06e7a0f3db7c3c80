"""Opens files and undoes their compression, counting bytes for progress and for the limits."""

import io
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from sea_tui.knowledge.documents import Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.formats import COMPRESSED
from sea_tui.knowledge.readers.source import BUFFER, Source


class OverLimit(Unreadable):
    """Ends the reading of a whole archive, not only of the member that showed it."""


@dataclass
class Meter:
    """Counts one file's bytes, as stored and as unpacked."""

    size: int  # 0 for a pipe
    progress: Callable[[int], None] | None
    stored: int = 0
    unpacked: int = 0

    def read(self, count: int) -> None:
        self.stored = min(self.stored + count, self.size or sys.maxsize)
        if self.progress:
            self.progress(self.stored)

    def unpack(self, count: int) -> None:
        self.unpacked += count
        check_expansion(self.stored, self.unpacked)


def check_expansion(stored: int, unpacked: int, allowance: int | None = None) -> None:
    if unpacked > (allowance or limits.EXPANSION_ALLOWANCE) + limits.EXPANSION * stored:
        raise OverLimit(
            f"it unpacks to more than {limits.EXPANSION} times its size, which is the limit; "
            "if that is as it should be, unpack it first"
        )


class _Stored(io.FileIO):
    def __init__(self, path: Path, meter: Meter) -> None:
        super().__init__(path)
        self._meter = meter

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer) or 0
        self._meter.read(size)
        return size


class _Unpacked(io.RawIOBase):
    """A decompressor's output. All that precedes any damage is delivered before the error."""

    def __init__(self, packed: Any, meter: Meter) -> None:
        self._packed, self._meter = packed, meter
        self._damage: Unreadable | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = 0
        try:
            while size < len(buffer) and not self._damage:
                if not (chunk := self._packed.read1(len(buffer) - size)):
                    break
                buffer[size : size + len(chunk)] = chunk
                size += len(chunk)
        except Unreadable as error:
            self._damage = error
        except EOFError:
            self._damage = Unreadable("the compressed data is cut off; copy or download it again")
        except Exception as error:  # each decompressor has an error class of its own
            self._damage = Unreadable(f"the compressed data is damaged ({error})")
        if self._damage and not size:
            raise self._damage
        self._meter.unpack(size)
        return size


def open_file(path: Path, meter: Meter) -> io.BufferedReader:
    return io.BufferedReader(_Stored(path, meter), BUFFER)


def unpacking(packed: Any, meter: Meter) -> io.BufferedReader:
    return io.BufferedReader(_Unpacked(packed, meter), BUFFER)


def decompressed(source: Source, meter: Meter) -> Source | None:
    """What `source` holds, if its first bytes show it to be compressed."""
    if (packed := _decompressor(source.head(), source.stream)) is None:
        return None
    name = PurePosixPath(source.name)
    inner = name.stem if name.suffix.lower() in COMPRESSED else source.name
    return replace(source, name=inner, stream=unpacking(packed, meter))


def _decompressor(head: bytes, stream: io.BufferedReader) -> Any:
    if head.startswith(b"\x1f\x8b"):
        import gzip

        return gzip.GzipFile(fileobj=stream)
    if head.startswith(b"BZh") and head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
        import bz2

        return bz2.BZ2File(stream)
    if head.startswith(b"\xfd7zXZ\0"):
        import lzma

        return lzma.LZMAFile(stream)
    if head.startswith((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")):
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        # Large corpora are often packed with `zstd --long=31`.
        return zstd.ZstdFile(stream, options={zstd.DecompressionParameter.window_log_max: 31})
    return None
