"""Parquet, a batch of rows at a time. Its size is checked before any of it is unpacked."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.readers.compression import check_expansion
from sea_tui.knowledge.readers.parquet_pages import unpacked_size
from sea_tui.knowledge.readers.records import documents_from
from sea_tui.knowledge.readers.source import BUFFER, Source

_BATCH = 256
_VALUE_BYTES = 16  # at least, once it is a Python object
_OPTIONS = {"buffer_size": BUFFER, "pre_buffer": False}


def read(source: Source) -> Iterator[Document]:
    with source.seekable() as file:
        stored = file.seek(0, 2)
        try:
            table = pq.ParquetFile(file, **_OPTIONS)
        except pa.ArrowInvalid as error:
            raise Unreadable("not a whole Parquet file; copy or download it again") from error
        wanted = [field.name for field in table.schema_arrow if not _is_vector(field.type)]
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
        chunks = [
            c
            for c in chunks
            if c.path_in_schema in wanted or c.path_in_schema.partition(".")[0] in wanted
        ]
        check_expansion(
            stored, sum(unpacked_size(file, c) + _VALUE_BYTES * c.num_values for c in chunks)
        )
        # One string can stand for thousands of values. As a dictionary, it can be measured first.
        delta = {c.path_in_schema for c in chunks if any("DELTA" in e for e in c.encodings)}
        shared = {c.path_in_schema for c in chunks if c.physical_type == "BYTE_ARRAY"} - delta
        table = pq.ParquetFile(file, read_dictionary=sorted(shared), **_OPTIONS)
        batches = table.iter_batches(1 if delta else _BATCH, columns=wanted, use_threads=False)
        yield from documents_from(enumerate(_rows(batches, stored), 1), "row", source)


def _rows(batches: Iterator[Any], stored: int) -> Iterator[dict[str, Any]]:
    unpacked = 0
    for batch in batches:
        unpacked += sum(map(_size, batch.columns))
        check_expansion(stored, unpacked)
        yield from batch.to_pylist()


def _size(values: Any) -> int:
    """The bytes that an array takes when each of its values is written out."""
    kind = values.type
    if pa.types.is_dictionary(kind) and not pa.types.is_primitive(kind.value_type):
        return int(pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0)
    if pa.types.is_struct(kind):
        return sum(map(_size, values.flatten()))
    return _size(values.values) if pa.types.is_nested(kind) else int(values.nbytes)


def _is_vector(kind: pa.DataType) -> bool:
    """Embeddings and token ids, which would take longer to convert than all the text."""
    inner = getattr(kind, "value_type", None) if pa.types.is_nested(kind) else None
    return inner is not None and bool(pa.types.is_floating(inner) or pa.types.is_integer(inner))
