"""A file of recorded outcomes, as a corpus in which each row is one passage."""

import gzip
import hashlib
import zlib
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

import msgspec
import numpy as np

from sea_tui.audit.values import Passage
from sea_tui.errors import BadInput
from sea_tui.files import Undecodable, decode, replacing
from sea_tui.knowledge.embedding import open_embedder
from sea_tui.search.corpus import Vectors
from sea_tui.store.locations import cache_dir

LARGEST = 256 * 2**20  # bytes
MOST_ROWS = 1_000_000

_CACHE_VERSION = 1


class Row(msgspec.Struct, frozen=True):
    id: str | int
    text: str
    correct: dict[str, bool | None]
    topic: str | None = None


def read_rows(path: Path) -> list[Row]:
    if not path.is_file():
        raise BadInput(f"{path} is not a file; give JSON lines with id, text and correct")
    try:
        with path.open("rb") as file:
            unpacked = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            data = unpacked.read(LARGEST + 1)
        if len(data) > LARGEST:
            raise BadInput(f"{path} is over the limit of {LARGEST // 2**20} MB, once unpacked")
        text = decode(data)
    except (OSError, EOFError, zlib.error, Undecodable) as error:
        raise BadInput(f"cannot read {path} ({error}); give UTF-8 JSON lines, or gzip") from error
    rows: dict[str, Row] = {}
    if text.count("\n") > MOST_ROWS:
        raise BadInput(f"{path} is over the limit of {MOST_ROWS:,} lines")
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = msgspec.json.decode(line, type=Row)
        except (msgspec.DecodeError, RecursionError) as error:
            raise BadInput(
                f"{path}, line {number}: {error}. A row looks like "
                '{"id": "q1", "text": "...", "correct": {"my-model": true}}'
            ) from error
        if rows.setdefault(str(row.id), row) is not row:
            raise BadInput(f"{path}, line {number}: the id {row.id!r} is used twice")
    if not rows:
        raise BadInput(f"{path} has no rows")
    return list(rows.values())


def embed_rows(rows: Sequence[Row], embedder_name: str, say: Callable[[str], None]) -> Vectors:
    """The rows' vectors. Those of a model that is slow to run are cached."""
    embedder = open_embedder(embedder_name, say=say)
    texts = [row.text for row in rows]
    if embedder.spec.kind == "static":
        return embedder.embed(texts)
    digest = hashlib.sha256(msgspec.json.encode([embedder.spec.name, texts])).hexdigest()
    path = cache_dir() / "replay" / f"{digest[:32]}-{_CACHE_VERSION}.npy"
    try:
        return np.asarray(np.load(path), np.float32)
    except (OSError, ValueError, EOFError):
        say(f"Embedding {len(texts):,} rows with {embedder.spec.name}; this happens once")
    vectors = embedder.embed(texts)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as file:
        np.save(file, vectors)
    return vectors


class RowCorpus:
    """It holds no outcomes, so a strategy cannot see one that it has not paid for."""

    def __init__(self, rows: Sequence[Row], vectors: Vectors) -> None:
        self._passages = [
            Passage(str(row.id), "", row.text, str(row.id), row.topic or "") for row in rows
        ]
        self._numbers = {passage.id: number for number, passage in enumerate(self._passages)}
        self._vectors = vectors

    def __len__(self) -> int:
        return len(self._passages)

    @property
    def document_count(self) -> int:
        return len(self)

    def opening(self, document: int) -> Passage:
        return self._passages[document]

    def passages_of(self, document: int) -> list[Passage]:
        return [self._passages[document]]

    def document_vectors(self, documents: Sequence[int]) -> Vectors:
        return self._vectors[list(documents)]

    def get(self, passage_id: str) -> Passage | None:
        number = self._numbers.get(passage_id)
        return None if number is None else self._passages[number]

    def shuffled(self, seed: str, start: int = 0) -> Iterator[Passage]:
        random = np.random.default_rng(list(hashlib.sha256(seed.encode()).digest()))
        return map(self._passages.__getitem__, random.permutation(len(self))[start:].tolist())

    def sample(self, count: int, seed: str, exclude: Container[str] = ()) -> list[Passage]:
        return list(islice((p for p in self.shuffled(seed) if p.id not in exclude), count))

    def spread(self, count: int, seed: str, exclude: Container[str] = ()) -> list[Passage]:
        categories: dict[str, list[Passage]] = {}
        for passage in self.sample(len(self), seed, exclude):
            categories.setdefault(passage.category, []).append(passage)
        return list(islice(filter(None, chain(*zip_longest(*categories.values()))), count))

    def vectors(self, passages: Sequence[Passage]) -> Vectors:
        return self._vectors[[self._numbers[passage.id] for passage in passages]]

    def neighbours(
        self, sources: Sequence[Passage], k: int, exclude: Container[str] = ()
    ) -> list[list[tuple[Passage, float]]]:
        similarities = self.vectors(sources) @ self._vectors.T
        return [
            list(islice(self._ranked(source, scores, exclude), k))
            for source, scores in zip(sources, similarities, strict=True)
        ]

    def _ranked(
        self, source: Passage, scores: Vectors, exclude: Container[str]
    ) -> Iterator[tuple[Passage, float]]:
        for number in np.argsort(-scores):
            passage = self._passages[number]
            if passage.id != source.id and passage.id not in exclude:
                yield passage, float(scores[number])
