"""Cuts a file's documents into chunks, and makes a part of each by splitting and embedding it."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec
import numpy as np
from msgspec import Struct

from sea_tui.audit.values import Passage
from sea_tui.knowledge.documents import Document
from sea_tui.knowledge.embedding import Embedder
from sea_tui.knowledge.indexing.passages import split
from sea_tui.knowledge.storage.parts import (
    COUNT,
    HASH,
    STORED,
    FileText,
    Part,
    Table,
    embedded_text,
    hash64,
)

READING = 3  # raise it when a file would give other passages, so that updates read it again

_MOST_BYTES = 4_000_000


class Chunk(Struct, frozen=True):
    """The documents of a part, not yet split."""

    key: str
    documents: list[bytes]  # each as MessagePack
    contents: list[int]  # for each, a hash of what its vectors depend on


def cut_chunks(documents: Iterable[Document], typical: int) -> Iterator[Chunk]:
    """Runs of about `typical` documents.

    Content decides where a run ends, so an edit or insertion leaves the other runs as they were.
    """
    encoded: list[bytes] = []
    contents: list[int] = []
    names, size = hashlib.sha256(), 0
    for document in documents:
        try:
            encoded.append(msgspec.msgpack.encode(document))
        except UnicodeEncodeError:  # half of a surrogate pair, as a cut-off emoji leaves
            whole = json.dumps(msgspec.to_builtins(document), ensure_ascii=False)
            document = msgspec.json.decode(whole.encode(errors="ignore"), type=Document)
            encoded.append(msgspec.msgpack.encode(document))
        # Plain text is split as it always was, so its vectors are not paid for again.
        content = (
            document.title,
            document.text,
            *([READING, document.blocks] * bool(document.blocks)),
        )
        contents.append(hash64(msgspec.msgpack.encode(content)))
        rest = (document.category, document.origin, document.pages, document.lost, document.file)
        names.update(msgspec.msgpack.encode((READING, contents[-1], rest)))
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
    files: list[FileText] = []
    for content, encoded in zip(chunk.contents, chunk.documents, strict=True):
        document = msgspec.msgpack.decode(encoded, type=Document)
        pieces = split(document)
        if pieces.dropped:
            dropped.update(pieces.dropped)
        if not files or files[-1].file != document.file:
            files.append(FileText(document.file, 0, {}))
        files[-1].passages += len(pieces.passages)
        if pieces.lost:
            files[-1].lost = dict(pieces.lost + Counter(files[-1].lost))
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
        sizes=np.array([len(p.text) for _, each in documents for p in each], COUNT).tobytes(),
        files=files,
    )
    document_vectors = b"".join(vectors[content][:width] for content, _ in documents)
    return Part(chunk.key, b"".join(records), document_vectors, table, len(wanted))
