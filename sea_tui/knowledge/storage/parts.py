"""The unit of indexing: a run of one file's documents, split and embedded.

A part is named by a hash of its documents and is the same wherever it is made. That one fact
gives resuming, updating and building on a cluster.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec
import numpy as np
from msgspec import Struct

from sea_tui.audit.values import Passage
from sea_tui.knowledge.documents import Document
from sea_tui.knowledge.embedding import Embedder
from sea_tui.knowledge.indexing.passages import split

STORED = np.dtype("<f2")  # vectors on disk
HASH = np.dtype("<u8")
COUNT = np.dtype("<u4")

_MOST_BYTES = 4_000_000


class Chunk(Struct, frozen=True):
    """The documents of a part, not yet split."""

    key: str
    documents: list[bytes]  # each as MessagePack
    contents: list[int]  # for each, a hash of what its vectors depend on


class Table(Struct, frozen=True):
    """What a part holds. The bytes are arrays."""

    contents: bytes  # HASH for each document
    counts: bytes  # COUNT of each document's passages
    categories: list[str]
    lengths: bytes  # COUNT of bytes in each passage's record
    ids: bytes  # HASH of each passage's id
    dropped: dict[str, int]


class Part(Struct, frozen=True):
    key: str
    records: bytes  # each passage as MessagePack, followed by its vector where those are stored
    vectors: bytes  # each document's
    table: Table
    embedded: int  # documents whose vectors were computed, not reused


def hash64(data: bytes) -> int:
    return int.from_bytes(hashlib.sha256(data).digest()[:8], "little")


def embedded_text(passage: Passage) -> str:
    return f"{passage.title}. {passage.text}"


def cut_chunks(documents: Iterable[Document], typical: int) -> Iterator[Chunk]:
    """Runs of about `typical` documents.

    Content decides where a run ends, so an edit or insertion leaves the other runs as they were.
    """
    encoded: list[bytes] = []
    contents: list[int] = []
    names, size = hashlib.sha256(), 0
    for document in documents:
        encoded.append(msgspec.msgpack.encode(document))
        contents.append(hash64(msgspec.msgpack.encode((document.title, document.text))))
        names.update(
            msgspec.msgpack.encode(
                (contents[-1], document.category, document.origin, document.pages)
            )
        )
        size += len(encoded[-1])
        if contents[-1] % typical == 0 or size >= _MOST_BYTES:
            yield Chunk(names.hexdigest()[:32], encoded, contents)
            encoded, contents, names, size = [], [], hashlib.sha256(), 0
    if encoded:
        yield Chunk(names.hexdigest()[:32], encoded, contents)


def make_part(chunk: Chunk, known: dict[int, bytes], embedder: Embedder) -> Part:
    """Splits and embeds a chunk. `known` has the vectors of documents that were embedded before."""
    spec = embedder.spec
    width = spec.dimensions * STORED.itemsize
    vectors = dict(known)
    dropped: Counter[str] = Counter()
    documents: list[tuple[int, list[Passage]]] = []
    wanted: dict[int, list[str]] = {}
    for content, encoded in zip(chunk.contents, chunk.documents, strict=True):
        document = msgspec.msgpack.decode(encoded, type=Document)
        pieces = split(document)
        dropped.update(pieces.dropped)
        if not pieces.passages:
            continue
        documents.append((content, pieces.passages))
        texts = [f"{document.title}. {pieces.abstract}"]
        if spec.stores_passages:
            texts += map(embedded_text, pieces.passages)
        if len(vectors.get(content, b"")) != len(texts) * width:
            wanted[content] = texts

    fresh = embedder.embed([text for texts in wanted.values() for text in texts]).astype(STORED)
    start = 0
    for content, texts in wanted.items():
        vectors[content] = fresh[start : start + len(texts)].tobytes()
        start += len(texts)

    records, lengths, ids = [], [], []
    for content, passages in documents:
        for row, passage in enumerate(passages, 1):
            record = msgspec.msgpack.encode(passage)
            records += [record, vectors[content][row * width : (row + 1) * width]]
            lengths.append(len(record))
            ids.append(hash64(passage.id.encode()))
    table = Table(
        contents=np.array([content for content, _ in documents], HASH).tobytes(),
        counts=np.array([len(passages) for _, passages in documents], COUNT).tobytes(),
        categories=[passages[0].category for _, passages in documents],
        lengths=np.array(lengths, COUNT).tobytes(),
        ids=np.array(ids, HASH).tobytes(),
        dropped=dict(dropped),
    )
    document_vectors = b"".join(vectors[content][:width] for content, _ in documents)
    return Part(chunk.key, b"".join(records), document_vectors, table, len(wanted))
