"""Which passages of the pack a base holds, as arrays that a reader maps without loading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sea_tui import arrays
from sea_tui.knowledge.embedding import Vectors
from sea_tui.knowledge.storage.pack import FileEntry, Pack, Place
from sea_tui.knowledge.storage.parts import COUNT, HASH
from sea_tui.knowledge.storage.shares import Share

Array = NDArray[Any]

_BLOCK = 32_768  # vectors
_FOOTER_COPIES = 5  # a passage found this often, in otherwise different documents, is boilerplate


@dataclass(frozen=True)
class Catalog:
    """Passages are numbered in rows; those of a document are consecutive."""

    offsets: Array  # of each row's record in the pack
    lengths: Array
    starts: Array  # each document's first row, then the number of rows
    ids: Array  # the hashes of the passages' ids, sorted
    id_rows: Array  # the row of each of those
    category_rows: Array  # all rows, grouped by category
    category_starts: Array

    def within(self, documents: Array) -> "Catalog":
        """Of these documents alone, which are in order."""
        sizes = np.diff(self.starts)
        kept = np.repeat(np.isin(np.arange(len(sizes)), documents), sizes)
        new_rows = (np.cumsum(kept) - 1).astype(COUNT)
        by_id, by_category = kept[self.id_rows], kept[self.category_rows]
        return Catalog(
            offsets=self.offsets[kept],
            lengths=self.lengths[kept],
            starts=_starts(sizes[documents]),
            ids=self.ids[by_id],
            id_rows=new_rows[self.id_rows[by_id]],
            category_rows=new_rows[self.category_rows[by_category]],
            category_starts=np.unique(_starts(by_category)[self.category_starts]),
        )

    def save(self, folder: Path) -> None:
        for field in fields(self):
            np.save(folder / f"{field.name}.npy", getattr(self, field.name))

    @classmethod
    def load(cls, folder: Path) -> "Catalog":
        paths = (folder / f"{field.name}.npy" for field in fields(cls))
        return cls(*map(arrays.load, paths))


@dataclass(frozen=True)
class Selection:
    """A catalog, with what it left out."""

    catalog: Catalog
    kept: Array  # for each document of the parts, whether any of its passages stayed
    categories: int
    dropped: Counter[str]
    keep: Array  # for each passage of the parts, whether it stayed


def select(pack: Pack, places: Sequence[Place]) -> Selection:
    """Catalogs the passages of `places`, less those that repeat an earlier one."""
    dropped: Counter[str] = Counter()
    numbers: dict[str, int] = {}
    # Growing buffers: joining lists of arrays would hold everything twice.
    columns = {name: bytearray() for name in ("counts", "lengths", "ids")}
    places_of, categories_of = bytearray(), bytearray()
    for place in places:
        table = pack.table(place)
        dropped.update(table.dropped)
        for name, column in columns.items():
            column += getattr(table, name)
        places_of += pack.record_offsets(place, table).tobytes()
        coded = [numbers.setdefault(name, len(numbers)) for name in table.categories]
        categories_of += np.array(coded, COUNT).tobytes()

    counts: Array = np.frombuffer(columns.pop("counts"), COUNT)
    owner = np.repeat(np.arange(len(counts), dtype=COUNT), counts)
    ids = np.frombuffer(columns.pop("ids"), HASH)
    keep = _worth_keeping(ids, owner, dropped)
    ids, owner = ids[keep], owner[keep]
    counts = np.bincount(owner, minlength=len(counts))
    kept = counts > 0
    dropped["duplicate document"] += int((~kept).sum())

    category = np.frombuffer(categories_of, COUNT)[owner]
    sizes = np.bincount(category, minlength=len(numbers))
    id_rows = np.argsort(ids, kind="stable").astype(COUNT)
    ids = ids[id_rows]
    catalog = Catalog(
        offsets=np.frombuffer(places_of, np.int64)[keep],
        lengths=np.frombuffer(columns.pop("lengths"), COUNT)[keep],
        starts=_starts(counts[kept]),
        ids=ids,
        id_rows=id_rows,
        category_rows=np.argsort(category, kind="stable").astype(COUNT),
        category_starts=_starts(sizes[sizes > 0]),
    )
    named = sum(1 for name, number in numbers.items() if name and sizes[number])
    return Selection(catalog, kept, named, +dropped, keep)


def shares_of(pack: Pack, entries: Sequence[FileEntry], keep: Array) -> Iterator[Share]:
    """What each file kept, given which of the entries' passages stayed."""
    row = 0
    for entry in entries:
        shares: dict[str, Share] = {}
        for table in (pack.table(pack.places[key]) for key in entry.parts):
            sizes, start = np.frombuffer(table.sizes, COUNT), 0
            for text in table.files:
                own = sizes[start : start + text.passages]
                kept = int(own[keep[row + start : row + start + text.passages]].sum())
                share = shares.setdefault(text.file, Share(text.file or entry.path))
                share.add(kept, text.lost)
                share.add(0, {"duplicate": int(own.sum()) - kept})
                start += text.passages
            row += len(table.ids) // HASH.itemsize
        yield from shares.values()


def _starts(sizes: Array) -> Array:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)


def _worth_keeping(ids: Array, owner: Array, dropped: Counter[str]) -> Array:
    """Marks the first copy of each text, unless it is a footer that many documents share."""
    _, first, copies = np.unique(ids, return_index=True, return_counts=True)
    keep = np.zeros(len(ids), bool)
    keep[first] = True
    # A document that is mostly shared text is one edition among several: its text must survive.
    documents = int(owner[-1]) + 1 if len(owner) else 0
    own = np.bincount(owner[first[copies == 1]], minlength=documents)
    shared = np.bincount(owner[first[copies > 1]], minlength=documents)
    common = copies >= _FOOTER_COPIES
    holder = owner[first[common]]
    footers = (shared[holder] <= 2) & (own[holder] >= shared[holder])
    keep[first[common][footers]] = False
    boilerplate = int(copies[common][footers].sum())
    dropped["boilerplate"] += boilerplate
    dropped["duplicate"] += len(ids) - int(keep.sum()) - boilerplate
    return keep


def vector_blocks(pack: Pack, places: Sequence[Place], kept: Array) -> Iterator[Vectors]:
    """The vectors of the kept documents, in order."""
    held: list[Array] = []
    position = size = 0
    for place in places:
        vectors = pack.document_vectors(place)
        held.append(vectors[kept[position : position + len(vectors)]])
        position += len(vectors)
        size += len(held[-1])
        if size >= _BLOCK:
            yield np.concatenate(held, dtype=np.float32)
            held, size = [], 0
    if size:
        yield np.concatenate(held, dtype=np.float32)
