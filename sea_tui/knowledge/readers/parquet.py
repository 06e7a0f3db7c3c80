"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.readers.records import documents_from
from sea_tui.knowledge.readers.source import BUFFER, Source

_BATCH = 256


def read(source: Source) -> Iterator[Document]:
    with source.seekable() as file:
        try:
            table = pq.ParquetFile(file, buffer_size=BUFFER, pre_buffer=False)
        except pa.ArrowInvalid as error:
            raise Unreadable("not a whole Parquet file; copy or download it again") from error
        wanted = [field.name for field in table.schema_arrow if not _is_vector(field.type)]
        batches = table.iter_batches(_BATCH, columns=wanted, use_threads=False)
        rows = (row for batch in batches for row in batch.to_pylist())
        yield from documents_from(enumerate(rows, 1), "row", source)


def _is_vector(kind: pa.DataType) -> bool:
    """Embeddings and token ids, which would take longer to convert than all the text."""
    inner = getattr(kind, "value_type", None) if pa.types.is_nested(kind) else None
    return inner is not None and bool(pa.types.is_floating(inner) or pa.types.is_integer(inner))
