"""The size of a Parquet column's pages. Arrow unpacks what they state, whatever the footer says."""

from typing import IO, Any

from sea_tui.knowledge.documents import Unreadable

# Of Thrift's compact protocol, in which a page's header is written.
_INTEGERS, _BYTES, _STRUCT = (4, 5, 6), 8, 12
_UNPACKED, _STORED = 2, 3


def unpacked_size(file: IO[bytes], chunk: Any) -> int:
    start = min(filter(None, (chunk.dictionary_page_offset, chunk.data_page_offset)), default=0)
    position, size = start, 0
    while chunk.num_values and position < start + chunk.total_compressed_size:
        file.seek(position)
        header = _struct(file)
        if min(header.get(_UNPACKED, -1), header.get(_STORED, -1)) < 0:
            raise Unreadable("a page of it is damaged; copy or download it again")
        size, position = size + header[_UNPACKED], file.tell() + header[_STORED]
    return size


def _struct(file: IO[bytes]) -> dict[int, int]:
    """The fields that are integers, by number. The others are passed over."""
    fields, number = {}, 0
    while opening := file.read(1)[0]:
        step, kind = divmod(opening, 16)
        number = number + step if step else _varint(file) >> 1
        if kind in _INTEGERS:
            value = _varint(file)
            fields[number] = (value >> 1) ^ -(value & 1)
        elif kind == _BYTES:
            file.seek(_varint(file), 1)
        elif kind == _STRUCT:
            _struct(file)
    return fields


def _varint(file: IO[bytes]) -> int:
    value = 0
    for shift in range(0, 70, 7):
        value |= ((byte := file.read(1)[0]) & 127) << shift
        if byte < 128:
            break
    return value
