"""The append-only file that holds a base's parts, and the journal that says what is in it.

Appending never disturbs an audit that has the base open. A journal line is written only once
its bytes are on disk, so after a kill the pack is cut back to the last line and work goes on.
"""

import os
import time
import zlib
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from sea_tui.knowledge.documents import Columns, Skipped
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.storage.manifest import damaged
from sea_tui.knowledge.storage.parts import COUNT, HASH, STORED, Part, Table

_SAVE_EVERY = 1.0  # seconds


class Place(Struct, frozen=True, tag="part", gc=False):
    """Where a part's records, vectors and table start, and where it ends."""

    key: str
    records: int
    vectors: int
    table: int
    end: int
    checksum: int  # of the table


class FileEntry(Struct, frozen=True, tag="file"):
    """The parts that a file gave when it had this stamp."""

    path: str
    stamp: str
    columns: Columns
    parts: list[str]
    skipped: list[Skipped]


class Pack:
    def __init__(self, path: Path, embedder: EmbedderSpec) -> None:
        self.path = path
        self.places: dict[str, Place] = {}
        self.files: dict[str, FileEntry] = {}
        self.dimensions = embedder.dimensions
        self._width = embedder.dimensions * STORED.itemsize
        self._after_record = self._width if embedder.stores_passages else 0
        self._journal_path = path.with_suffix(".journal")
        self._journal_size = self._read_journal()
        self.size = max((place.end for place in self.places.values()), default=0)
        if self.size > (path.stat().st_size if path.exists() else 0):
            raise damaged(path.parent, f"{path.name} is cut short")
        self._earlier = list(self.places.values())
        self._contents: tuple[NDArray[np.uint64], NDArray[np.intp], NDArray[np.intp]] | None = None
        self._unsaved: list[Place | FileEntry] = []
        self._saved_at = time.monotonic()

    def __enter__(self) -> "Pack":
        self._data = self.path.open("a+b", buffering=0)
        self._journal = self._journal_path.open("ab", buffering=0)
        self._data.truncate(self.size)
        self._journal.truncate(self._journal_size)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        with self._data, self._journal:
            self.save()

    def _read_journal(self) -> int:
        """Loads the journal and gives its length without a torn last line."""
        if not self._journal_path.exists():
            return 0
        decoder = msgspec.json.Decoder(Place | FileEntry)
        size = 0
        with self._journal_path.open("rb") as journal:
            for line in journal:
                if not line.endswith(b"\n"):
                    break
                try:
                    self._remember(decoder.decode(line))
                except (msgspec.DecodeError, UnicodeDecodeError) as error:
                    cause = f"{self._journal_path.name}: {error}"
                    raise damaged(self.path.parent, cause) from error
                size += len(line)
        return size

    def _remember(self, entry: Place | FileEntry) -> None:
        if isinstance(entry, Place):
            self.places[entry.key] = entry
        else:
            self.files[entry.path] = entry

    def add_part(self, part: Part) -> None:
        if part.key in self.places:
            return
        table = msgspec.msgpack.encode(part.table)
        vectors_at = self.size + len(part.records)
        table_at = vectors_at + len(part.vectors)
        end = table_at + len(table)
        _write_all(self._data.fileno(), part.records + part.vectors + table)
        place = Place(part.key, self.size, vectors_at, table_at, end, zlib.crc32(table))
        self.size = end
        self.note(place)

    def note(self, entry: Place | FileEntry) -> None:
        self._remember(entry)
        self._unsaved.append(entry)
        if time.monotonic() - self._saved_at > _SAVE_EVERY:
            self.save()

    def save(self) -> None:
        entries, self._unsaved = self._unsaved, []
        if entries:
            os.fsync(self._data.fileno())
            _write_all(self._journal.fileno(), msgspec.json.Encoder().encode_lines(entries))
            os.fsync(self._journal.fileno())
        self._saved_at = time.monotonic()

    def _read(self, start: int, end: int) -> bytes:
        self._data.seek(start)
        return self._data.read(end - start)

    def bytes_of(self, keys: Iterable[str]) -> int:
        return sum(self.places[key].end - self.places[key].records for key in keys)

    def table(self, place: Place) -> Table:
        data = self._read(place.table, place.end)
        if zlib.crc32(data) != place.checksum:
            raise damaged(self.path.parent, f"{self.path.name} fails its checksum")
        return msgspec.msgpack.decode(data, type=Table)

    def part(self, place: Place) -> Part:
        records = self._read(place.records, place.vectors)
        vectors = self._read(place.vectors, place.table)
        return Part(place.key, records, vectors, self.table(place), embedded=0)

    def document_vectors(self, place: Place) -> NDArray[np.float16]:
        data = self._read(place.vectors, place.table)
        return np.frombuffer(data, STORED).reshape(-1, self.dimensions)

    def record_offsets(self, place: Place, table: Table) -> NDArray[np.int64]:
        sizes = np.frombuffer(table.lengths, COUNT).astype(np.int64) + self._after_record
        return place.records + np.cumsum(sizes) - sizes

    def known_vectors(self, contents: Iterable[int]) -> dict[int, bytes]:
        """The vectors of those documents that an earlier build embedded, in whatever part."""
        if not self._earlier:
            return {}
        if self._contents is None:
            lists = [np.frombuffer(self.table(place).contents, HASH) for place in self._earlier]
            everything = np.concatenate(lists)
            order = np.argsort(everything)
            self._contents = everything[order], order, np.cumsum([0, *map(len, lists)])
        hashes, order, starts = self._contents
        tables: dict[int, Table] = {}
        known = {}
        for content in contents:
            at = int(hashes.searchsorted(np.uint64(content)))
            if at < len(hashes) and hashes[at] == content:
                number = int(starts.searchsorted(order[at], "right")) - 1
                place = self._earlier[number]
                if number not in tables:
                    tables[number] = self.table(place)
                known[content] = self._vectors(place, tables[number], order[at] - starts[number])
        return known

    def _vectors(self, place: Place, table: Table, document: int) -> bytes:
        """A document's vector, then those of its passages where they are stored."""
        starts = [place.vectors + document * self._width]
        if self._after_record:
            counts = np.frombuffer(table.counts, COUNT)
            first = int(counts[:document].sum())
            ends = self.record_offsets(place, table) + np.frombuffer(table.lengths, COUNT)
            starts += ends[first : first + counts[document]].tolist()
        return b"".join(self._read(start, start + self._width) for start in starts)


def _write_all(descriptor: int, data: bytes) -> None:
    view = memoryview(data)
    while view:
        view = view[os.write(descriptor, view) :]
