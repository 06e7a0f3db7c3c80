"""Measures a PDF's compressed streams before PDFium, which has no limit, unpacks them."""

import base64
import mmap
import re
import zlib
from collections.abc import Iterator
from typing import IO

from sea_tui.knowledge.documents import Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.compression import check_expansion

_STREAM = re.compile(rb">>\s*stream\r?\n")
_NOT_READ = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
_FILTER = re.compile(rb"/(Fl|A85|ASCII85|AHx|ASCIIHex|LZW|RL|RunLength)(?:ate)?(?:Decode)?\b")
_STEP = 1 << 14  # unpacks to 17 MB at most
_LARGE_RATIO = 20  # fonts and drawings compress less than this


def check_streams(file: IO[bytes]) -> None:
    file.flush()
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        unpacked = end = 0
        while found := _STREAM.search(data, end):
            about = data[max(found.start() - 1000, end) : found.start()].rpartition(b" obj")[2]
            start, end = found.end(), data.find(b"endstream", found.end())
            end = len(data) if end < 0 else end
            if not _NOT_READ.search(about):
                # Where the dictionary only refers to its filter, it is nearly always Flate.
                unpacked += _unpacked_size(data[start:end], _FILTER.findall(about) or [b"Fl"])
                check_expansion(len(data), unpacked)


def _unpacked_size(data: bytes, filters: list[bytes]) -> int:
    most, total = max(limits.PDF_STREAM_BYTES, _LARGE_RATIO * len(data)), 0
    for name in filters:
        output = bytearray()
        try:
            for piece in _unpacked(data, name):
                output += piece
                if len(output) > most:
                    raise Unreadable(
                        f"a page unpacks to more than {limits.PDF_STREAM_BYTES // limits.MB} MB, "
                        "which is the limit; print it to a new PDF"
                    )
        except (zlib.error, ValueError, IndexError):
            pass  # it is damaged, encrypted or stored some other way
        data, total = bytes(output), total + len(output)
    return total


def _unpacked(data: bytes, name: bytes) -> Iterator[bytes]:
    if name == b"Fl":
        inflater = zlib.decompressobj()
        for start in range(0, len(data), _STEP):
            if not inflater.eof:
                yield inflater.decompress(data[start : start + _STEP])
    elif name.endswith(b"85"):
        yield base64.a85decode(data.partition(b"~")[0])
    elif name.startswith(b"A"):
        digits = b"".join(data.partition(b">")[0].split())
        yield bytes.fromhex(digits[: len(digits) // 2 * 2].decode())
    elif name == b"LZW":
        yield from _lzw(data)
    else:
        at = 0
        while (count := data[at]) != 128:
            start, at = at + 1, at + 2 + count * (count < 128)
            yield data[start:at] * (1 if count < 128 else 257 - count)


def _lzw(data: bytes) -> Iterator[bytes]:
    table = [bytes([code]) for code in range(256)] + [b"", b""]
    last, held, bits = b"", 0, 0
    for byte in data:
        held, bits = held << 8 | byte, bits + 8
        if bits >= (width := min((len(table) + 1).bit_length(), 12)):
            bits -= width
            code, held = divmod(held, 1 << bits)
            if code == 257:
                return
            entry = table[code] if code != len(table) else last + last[:1]
            if code == 256:
                del table[258:]
            elif last and len(table) < 4096:
                table.append(last + entry[:1])
            yield (last := entry)
