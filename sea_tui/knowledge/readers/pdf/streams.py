"""Measures a PDF's compressed streams before PDFium, which has no limit, unpacks them."""

import mmap
import re
import zlib
from typing import IO

from sea_tui.knowledge.documents import Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.compression import check_expansion

_STREAM = re.compile(rb">>\s*stream\r?\n")
_NOT_READ = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
_STEP = 1 << 14  # unpacks to 17 MB at most
_LARGE_RATIO = 20  # fonts and drawings compress less than this


def check_streams(file: IO[bytes]) -> None:
    file.flush()
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        unpacked = end = 0
        while found := _STREAM.search(data, end):
            about, end = data[max(found.start() - 1000, end) : found.start()], found.end()
            if not _NOT_READ.search(about.rpartition(b" obj")[2]):
                size, end = _unpacked_size(data, end, about.count(b"/FlateDecode") > 1)
                check_expansion(len(data), unpacked := unpacked + size)


def _unpacked_size(data: mmap.mmap | bytes, start: int, twice: bool) -> tuple[int, int]:
    """How far the stream at `start` unpacks, and about where it ends."""
    inflater, size, end, inner = zlib.decompressobj(), 0, start, []
    try:
        while end < len(data):
            output = inflater.decompress(data[end : end + _STEP])
            size += len(output)
            inner += [output] * twice
            if size > limits.PDF_STREAM_BYTES and size > _LARGE_RATIO * (end - start):
                raise Unreadable(
                    f"a page unpacks to more than {limits.PDF_STREAM_BYTES // limits.MB} MB, "
                    "which is the limit; print it to a new PDF"
                )
            if inflater.eof:
                break
            end += _STEP
    except zlib.error:
        pass  # it is stored some other way
    return size + (_unpacked_size(b"".join(inner), 0, False)[0] if twice else 0), end
