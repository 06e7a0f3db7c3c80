"""Fills a base with pictures. Each is a part of the pack, so a build resumes where it stopped."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from sea_tui.audit.values import Passage, Picture
from sea_tui.knowledge.documents import Columns, Skipped, Unreadable
from sea_tui.knowledge.embedding import Vectors
from sea_tui.knowledge.embedding.siglip import BATCH, SiglipEmbedder
from sea_tui.knowledge.indexing.inputs import file_input
from sea_tui.knowledge.indexing.pipeline import FAILED
from sea_tui.knowledge.pictures.cleaning import clean
from sea_tui.knowledge.pictures.collection import Entry
from sea_tui.knowledge.pictures.duplicates import copies
from sea_tui.knowledge.progress import Progress
from sea_tui.knowledge.readers.source import printable
from sea_tui.knowledge.storage.pack import FileEntry, Pack
from sea_tui.knowledge.storage.parts import COUNT, HASH, STORED, Part, Table, hash64
from sea_tui.store import pictures


class Wanted(NamedTuple):
    entry: Entry
    columns: Columns

    @property
    def name(self) -> str:
        return printable(self.entry.path)

    def stamp(self) -> str:
        """Changes when the file may have, or what is said of it."""
        words = msgspec.msgpack.encode((replace(self.entry, path=""), self.columns))
        return f"{file_input(self.entry.path, self.columns).stamp} {hash64(words)}"


class Held(NamedTuple):
    """The pictures of some files, a row of `vectors` for each."""

    files: list[FileEntry]
    passages: list[Passage]
    vectors: Vectors


class Filler:
    def __init__(self, folder: Path, pack: Pack, embedder: SiglipEmbedder) -> None:
        self.embedded = 0
        self._folder, self._pack, self._embedder = folder, pack, embedder

    def fill(self, wanted: Sequence[Wanted], progress: Progress) -> list[FileEntry]:
        current = {each.name: file for each in wanted if (file := self._current(each))}
        changed = [each for each in wanted if each.name not in current]
        files = list(current.values())
        progress.begin("Indexing", len(changed))
        for start in range(0, len(changed), BATCH):
            files += self._add(changed[start : start + BATCH])
            progress.advance(start + BATCH, f"{len(files):,} pictures")
        return files

    def _current(self, wanted: Wanted) -> FileEntry | None:
        file = self._pack.files.get(wanted.name)
        with suppress(OSError):
            if file and file.stamp == wanted.stamp():
                passage, _ = _stored(self._pack, file)
                return file if _path(self._folder, passage).is_file() else None
        return None

    def _add(self, batch: Sequence[Wanted]) -> Iterator[FileEntry]:
        sound: list[tuple[Wanted, str, Picture]] = []
        data: dict[int, bytes] = {}
        for each in batch:
            try:
                stamp, jpeg = each.stamp(), clean(each.entry.path)
            except (Unreadable, OSError) as error:
                yield FileEntry(
                    each.name, FAILED, each.columns, [], [Skipped(each.name, str(error))]
                )
                continue
            picture = pictures.keep(self._folder, jpeg.data, jpeg.width, jpeg.height)
            sound.append((each, stamp, picture))
            data[_content(picture)] = jpeg.data
        width = self._pack.dimensions * STORED.itemsize
        vectors = {key: held[:width] for key, held in self._pack.known_vectors(data).items()}
        new = [key for key in data if key not in vectors]
        fresh = self._embedder.embed_pictures([data[key] for key in new]).astype(STORED)
        vectors.update(zip(new, (row.tobytes() for row in fresh), strict=True))
        self.embedded += len(new)
        for each, stamp, picture in sound:
            part = _part(each.entry.passage(picture), picture, vectors[_content(picture)])
            file = FileEntry(each.name, stamp, each.columns, [part.key], [])
            self._pack.add_part(part)
            self._pack.note(file)
            yield file


def held_by(pack: Pack, files: Sequence[FileEntry]) -> Held:
    files = [each for each in files if each.parts]
    stored = [_stored(pack, each) for each in files]
    vectors = np.array([vector for _, vector in stored], np.float32)
    return Held(files, [passage for passage, _ in stored], vectors)


def without_copies(folder: Path, pack: Pack, files: Sequence[FileEntry]) -> list[FileEntry]:
    """The first of some near-duplicates stays. One picture under two labels has no true one."""
    held = held_by(pack, files)
    reasons: dict[int, str] = {}
    for number, of, exact in copies([_path(folder, each) for each in held.passages], held.vectors):
        later, first = held.passages[number], held.passages[of]
        if later.label.casefold() == first.label.casefold():
            reasons.setdefault(number, f"a near-duplicate of {first.origin}")
        elif exact and later.label and first.label:
            for one, other in ((number, first), (of, later)):
                reasons[one] = f"the same picture is {other.origin}, labelled “{other.label}”"
        elif exact:
            one, other = (of, later) if later.label else (number, first)
            reasons.setdefault(one, f"a near-duplicate of {other.origin}")
    why = {held.files[number].path: reason for number, reason in reasons.items()}
    return [
        replace(each, parts=[], skipped=[Skipped(each.path, why[each.path])])
        if each.path in why
        else each
        for each in files
    ]


def _content(picture: Picture) -> int:
    return hash64(picture.id.encode())


def _path(folder: Path, passage: Passage) -> Path:
    assert passage.picture is not None
    return pictures.path_of(folder, passage.picture)


def _part(passage: Passage, picture: Picture, vector: bytes) -> Part:
    record = msgspec.msgpack.encode(passage)
    table = Table(
        contents=np.array([_content(picture)], HASH).tobytes(),
        counts=np.array([1], COUNT).tobytes(),
        categories=[passage.category],
        lengths=np.array([len(record)], COUNT).tobytes(),
        ids=np.array([hash64(passage.id.encode())], HASH).tobytes(),
        dropped={},
    )
    return Part(hashlib.sha256(record).hexdigest()[:32], record + vector, vector, table, 0)


def _stored(pack: Pack, file: FileEntry) -> tuple[Passage, Vectors]:
    part = pack.part(pack.places[file.parts[0]])
    passage = msgspec.msgpack.decode(part.records[: -len(part.vectors)], type=Passage)
    return passage, np.frombuffer(part.vectors, STORED).astype(np.float32)
