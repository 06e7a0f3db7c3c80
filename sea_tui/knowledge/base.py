"""An open knowledge base. It keeps the files it opened, whatever later updates do."""

import copy
import hashlib
import mmap
import threading
from collections import OrderedDict, deque
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from sea_tui.audit.listing import Page
from sea_tui.audit.values import Passage
from sea_tui.knowledge.embedding import Embedder, Vectors, load_embedder, open_embedder
from sea_tui.knowledge.embedding.spec import MULTILINGUAL
from sea_tui.knowledge.shuffle import permutation
from sea_tui.knowledge.storage.layout import Array, Catalog
from sea_tui.knowledge.storage.manifest import (
    Manifest,
    catalog_dir,
    damaged,
    read_manifest,
    table_dir,
)
from sea_tui.knowledge.storage.parts import STORED, embedded_text, hash64
from sea_tui.knowledge.storage.subindex import SubIndex
from sea_tui.knowledge.storage.vector_index import INDEX_FILE, VectorIndex, open_index

Scored = list[tuple[Passage, float]]

_CACHED_VECTORS = 100_000  # 150 MB at 384 dimensions
_POOL = 2  # for k results, the nearest documents are opened until they hold this many times k
_FEWEST_DOCUMENTS = 8
_SEARCH_REACH = 200  # a person's query can afford a wider look than a step's forty

_decode = msgspec.msgpack.Decoder(Passage).decode


class KnowledgeBase:
    """Every method is deterministic, and safe to call from several threads."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        catalog = catalog_dir(folder, manifest.generation)
        self._catalog = Catalog.load(catalog)
        self._index: VectorIndex | SubIndex = open_index(catalog / INDEX_FILE)
        self._embedder = load_embedder(manifest.embedder, table_dir(folder, manifest.embedder))
        with (folder / manifest.pack).open("rb") as pack:
            self._pack = mmap.mmap(pack.fileno(), 0, access=mmap.ACCESS_READ)
        if len(self._pack) <= self._catalog.offsets[-1] + self._catalog.lengths[-1]:
            raise ValueError(f"{manifest.pack} is cut short")
        self._cache: OrderedDict[int, Vectors] = OrderedDict()
        self._cached = 0
        self._lock = threading.Lock()

    @classmethod
    def open(cls, folder: str | Path) -> "KnowledgeBase":
        folder = Path(folder)
        while True:
            manifest = read_manifest(folder)
            try:
                return cls(folder, manifest)
            except (OSError, ValueError, RuntimeError, EOFError) as error:
                # An update that finished just now has removed the files that we were opening.
                if read_manifest(folder).generation == manifest.generation:
                    raise damaged(folder, str(error).strip().splitlines()[-1][-200:]) from error

    def close(self) -> None:
        self._pack.close()

    def __enter__(self) -> "KnowledgeBase":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self._catalog.offsets)

    def __iter__(self) -> Iterator[Passage]:
        return map(self._passage, range(len(self)))

    @property
    def document_count(self) -> int:
        return len(self._catalog.starts) - 1

    def opening(self, document: int) -> Passage:
        return self._passage(self._catalog.starts.item(document))

    def passages_of(self, document: int) -> list[Passage]:
        return [self._passage(row) for row in self._rows(document)]

    def document_vectors(self, documents: Sequence[int]) -> Vectors:
        """By title and abstract, as the index holds them."""
        return self._index.vectors(documents)

    def get(self, passage_id: str) -> Passage | None:
        row = self._row(passage_id)
        return None if row is None else self._passage(row)

    def shuffled(self, seed: str, start: int = 0) -> Iterator[Passage]:
        """Every passage once, in a uniformly random order, from position `start` on."""
        return map(self._passage, permutation(len(self), seed, start))

    def sample(self, count: int, seed: str, exclude: Container[str] = ()) -> list[Passage]:
        """Passages drawn uniformly; fewer than `count` only when the base runs out."""
        return list(islice((p for p in self.shuffled(seed) if p.id not in exclude), count))

    def spread(self, count: int, seed: str, exclude: Container[str] = ()) -> list[Passage]:
        """Passages drawn evenly over the categories. Those without one form a category."""
        starts, rows = self._catalog.category_starts, self._catalog.category_rows

        def members(category: int) -> Iterator[Passage]:
            first, end = starts[category : category + 2].tolist()
            for position in permutation(end - first, f"{seed}/{category}"):
                if (passage := self._passage(rows[first + position])).id not in exclude:
                    yield passage

        unvisited = map(members, permutation(len(starts) - 1, seed))
        visited: deque[Iterator[Passage]] = deque()
        drawn: list[Passage] = []
        while len(drawn) < count:
            category = next(unvisited, None) or (visited.popleft() if visited else None)
            if category is None:
                break
            if (passage := next(category, None)) is not None:
                drawn.append(passage)
                visited.append(category)
        return drawn

    def embed(self, texts: Sequence[str]) -> Vectors:
        return self._embedder.embed(texts)

    def embed_cheaply(self, texts: Sequence[str]) -> Vectors:
        """Vectors to compare only with each other, made without a paid call or a full model."""
        return self._cheap_embedder.embed(texts)

    @cached_property
    def _cheap_embedder(self) -> Embedder:
        spec = self.manifest.embedder
        if spec.has_table:
            return self._embedder
        return open_embedder(f"quick:{spec.model}" if spec.model == MULTILINGUAL else "quick")

    def vectors(self, passages: Sequence[Passage]) -> Vectors:
        """A unit row for each passage, whether or not the base still holds it."""
        vectors = np.empty((len(passages), self.manifest.embedder.dimensions), np.float32)
        missing = []
        for number, passage in enumerate(passages):
            row = self._row(passage.id)
            if row is None or (vector := self._vector_at_hand(row)) is None:
                missing.append(number)
            else:
                vectors[number] = vector
        if missing:
            vectors[missing] = self.embed([embedded_text(passages[n]) for n in missing])
        return vectors

    def neighbours(
        self, sources: Sequence[Passage], k: int, exclude: Container[str] = ()
    ) -> list[Scored]:
        """For each source, the `k` nearest other passages of its nearest documents."""
        return self._retrieve(self.vectors(sources), [s.id for s in sources], k, exclude)

    def search(self, query: str, k: int) -> Scored:
        """The `k` passages nearest to some words."""
        return self._retrieve(self.embed([query]), [""], max(k, _SEARCH_REACH), ())[0][:k]

    def mentions(self, term: str) -> bool:
        """Whether any passage may hold `term`, in any usual case. It reads the whole base."""
        spellings = {term, term.lower(), term.upper(), term.title(), term.capitalize()}
        return any(self._pack.find(each.encode(errors="ignore"), 0) >= 0 for each in spellings)

    def similar(self, passage: Passage, k: int) -> list[Passage]:
        return [found for found, _ in self.neighbours([passage], k)[0]]

    def passages(self, rows: Iterable[int]) -> Iterator[Passage]:
        return map(self._passage, rows)

    def openings(self) -> Iterator[tuple[Passage, range]]:
        """Each document's first passage, and the rows of all of them."""
        for rows in map(self._rows, range(len(self._catalog.starts) - 1)):
            yield self._passage(rows.start), rows

    def pages(self) -> list[Page]:
        return [Page.of(first, len(rows)) for first, rows in self.openings()]

    @property
    def stamp(self) -> str:
        """It changes whenever indexing changes what the base holds."""
        digest = hashlib.sha256(self._catalog.ids.data)
        digest.update(self._catalog.offsets.data)
        return digest.hexdigest()[:16]

    def within(self, documents: Array) -> "KnowledgeBase":
        """A view of some documents, numbered as in `openings`. It shares this base's files."""
        view = copy.copy(self)
        view._catalog = self._catalog.within(documents)
        view._cache, view._cached = OrderedDict(), 0
        view._index = SubIndex(
            self._index, documents, lambda: view.vectors([first for first, _ in view.openings()])
        )
        view.manifest = replace(self.manifest, documents=len(documents), passages=len(view))
        return view

    def _retrieve(
        self, queries: Vectors, selves: Sequence[str], k: int, exclude: Container[str]
    ) -> list[Scored]:
        results: list[Scored] = [[] for _ in queries]
        waiting = list(range(len(queries))) if k > 0 else []
        reach = k
        while waiting:
            depth = min(max(reach, _FEWEST_DOCUMENTS), self._index.ntotal)
            _, nearest = self._index.search(queries[waiting], depth)
            for number, documents in zip(waiting, nearest, strict=True):
                ranked = self._rank(queries[number], self._pool(documents[documents >= 0], reach))
                allowed = (
                    (passage, score)
                    for passage, score in ranked
                    if passage.id != selves[number] and passage.id not in exclude
                )
                results[number] = list(islice(allowed, k))
            # Where tested passages crowd out the rest, look further.
            waiting = [n for n in waiting if len(results[n]) < k] if reach < len(self) else []
            reach *= 4
        return results

    def _pool(self, documents: Array, reach: int) -> list[int]:
        starts = self._catalog.starts
        held = np.cumsum(starts[documents + 1] - starts[documents])
        enough = int(held.searchsorted(_POOL * reach)) + 1
        return list(documents[: max(enough, _FEWEST_DOCUMENTS)].tolist())

    def _rank(self, query: Vectors, documents: list[int]) -> Iterable[tuple[Passage, float]]:
        if not documents:
            return ()
        scores = np.concatenate(self._document_vectors(documents)) @ query
        rows = [row for document in documents for row in self._rows(document)]
        order = np.argsort(-scores, kind="stable").tolist()
        return ((self._passage(rows[at]), float(scores[at])) for at in order)

    def _document_vectors(self, documents: list[int]) -> list[Vectors]:
        """The vectors of each document's passages."""
        with self._lock:
            found = {d: self._cache[d] for d in documents if d in self._cache}
            for document in found:
                self._cache.move_to_end(document)
        missing = [document for document in documents if document not in found]
        rows = [row for document in missing for row in self._rows(document)]
        if self.manifest.embedder.stores_passages:
            fresh = np.array([self._stored_vector(row) for row in rows], np.float32)
        else:
            fresh = self.embed([embedded_text(self._passage(row)) for row in rows])
        with self._lock:
            for document in missing:
                count = len(self._rows(document))
                found[document], fresh = fresh[:count].copy(), fresh[count:]
                if document not in self._cache:
                    self._cache[document] = found[document]
                    self._cached += count
            while self._cached > _CACHED_VECTORS and len(self._cache) > len(documents):
                self._cached -= len(self._cache.popitem(last=False)[1])
        return [found[document] for document in documents]

    def _vector_at_hand(self, row: int) -> Array | None:
        if self.manifest.embedder.stores_passages:
            return self._stored_vector(row)
        document = int(self._catalog.starts.searchsorted(row, "right")) - 1
        with self._lock:
            vectors = self._cache.get(document)
        return None if vectors is None else vectors[row - self._rows(document).start]

    def _stored_vector(self, row: int) -> Array:
        start = self._catalog.offsets.item(row) + self._catalog.lengths.item(row)
        size = self.manifest.embedder.dimensions * STORED.itemsize
        return np.frombuffer(self._pack[start : start + size], STORED)

    def _rows(self, document: int) -> range:
        return range(self._catalog.starts.item(document), self._catalog.starts.item(document + 1))

    def _row(self, passage_id: str) -> int | None:
        wanted = np.uint64(hash64(passage_id.encode(errors="ignore")))
        at = int(self._catalog.ids.searchsorted(wanted))
        if at < len(self) and self._catalog.ids[at] == wanted:
            return int(self._catalog.id_rows[at])
        return None

    def _passage(self, row: int) -> Passage:
        start = self._catalog.offsets.item(row)
        try:
            return _decode(self._pack[start : start + self._catalog.lengths.item(row)])
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise damaged(self.folder, f"{self.manifest.pack}: {error}") from error
