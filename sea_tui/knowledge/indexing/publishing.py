"""What any build does: it keeps the base's earlier files, and publishes a new catalog."""

import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from sea_tui.knowledge.documents import Skipped
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.indexing.options import (
    Options,
    nothing_to_index,
)
from sea_tui.knowledge.indexing.pipeline import FAILED
from sea_tui.knowledge.progress import Progress
from sea_tui.knowledge.readers.source import printable
from sea_tui.knowledge.storage.layout import select, shares_of, vector_blocks
from sea_tui.knowledge.storage.manifest import (
    FORMAT,
    Choices,
    Manifest,
    catalog_dir,
    damaged,
    is_base,
    read_manifest,
    write_manifest,
)
from sea_tui.knowledge.storage.pack import FileEntry, Pack
from sea_tui.knowledge.storage.shares import write_shares
from sea_tui.knowledge.storage.vector_index import (
    INDEX_FILE,
    build_index,
    factory_for,
)

_FILES = "files.json"


@dataclass(frozen=True)
class Outcome:
    manifest: Manifest
    embedded: int  # documents embedded by this run
    other_sources: list[str]  # indexed earlier, not named now, and kept


class Build:
    pictures = False

    def __init__(self, folder: Path, options: Options, progress: Progress) -> None:
        self.folder, self.options, self.progress = folder, options, progress
        self.earlier = read_manifest(folder) if is_base(folder) else None
        self.earlier_files = _read_files(folder, self.earlier) if self.earlier else {}
        same_kind = self.earlier and self.earlier.pictures == self.pictures
        recorded = self.earlier.choices if self.earlier and same_kind else Choices()
        self.choices = Choices(
            options.embedder or recorded.embedder, options.index or recorded.index
        )

    def _pack(self, spec: EmbedderSpec) -> Pack:
        if not (self.earlier and self.earlier.embedder.space == spec.space):
            return Pack(self.folder / f"pack-{spec.space}-0.data", spec)
        pack = Pack(self.folder / self.earlier.pack, spec)
        # Checked first: entering a pack cuts it back to what its journal knows.
        if any(key not in pack.places for e in self.earlier_files.values() for key in e.parts):
            raise damaged(self.folder, "its journal is missing or cut short")
        return pack

    def _with_earlier(self, entries: list[FileEntry], roots: list[str]) -> list[FileEntry]:
        """Adds the sources that were not named, and what a file held before it went bad."""
        if self.options.replace:
            return entries
        merged = {path: self.earlier_files[path] for path in outside(self.earlier_files, roots)}
        merged |= {entry.path: entry for entry in entries}
        what = "picture" if self.pictures else "text"
        failed = {entry.path: entry for entry in entries if entry.stamp == FAILED}
        for path, before in self.earlier_files.items() if failed else ():
            if before.parts and path in failed:
                *skipped, last = failed[path].skipped
                skipped.append(Skipped(last.path, f"{last.reason} (its earlier {what} was kept)"))
                merged[path] = replace(before, skipped=skipped)
            elif before.parts and any(str(parent) in failed for parent in Path(path).parents):
                merged.setdefault(path, before)
        return list(merged.values())

    def _publish(
        self, pack: Pack, spec: EmbedderSpec, entries: list[FileEntry], sources: list[str]
    ) -> Manifest:
        earlier = self.earlier
        pack.save()
        if (
            earlier
            and entries == list(self.earlier_files.values())
            and (earlier.embedder, earlier.choices, earlier.sources)
            == (spec, self.choices, sources)
        ):
            return earlier
        keys = [key for entry in entries for key in entry.parts]
        generation = earlier.generation + 1 if earlier else 1
        with ExitStack() as stack:
            if pack.bytes_of(set(keys)) < pack.size / 2:
                path = self.folder / f"pack-{spec.space}-{generation}.data"
                pack = _compacted(pack, stack.enter_context(Pack(path, spec)), entries)
            places = [pack.places[key] for key in keys]
            selection = select(pack, places)
            documents = int(selection.kept.sum())
            if not documents:
                counts = ", ".join(f"{count:,} {why}" for why, count in selection.dropped.items())
                raise nothing_to_index(skipped_in(entries), f"no passage to ask about ({counts})")
            catalog = catalog_dir(self.folder, generation)
            shutil.rmtree(catalog, ignore_errors=True)
            catalog.mkdir()
            selection.catalog.save(catalog)
            write_shares(catalog, shares_of(pack, entries, selection.keep))
            self._add_to(catalog, pack, entries)
            (catalog / _FILES).write_bytes(msgspec.json.encode(entries))
            passages, kept = len(selection.catalog.offsets), selection.kept
            categories, dropped = selection.categories, dict(selection.dropped.most_common())
            del selection  # its arrays and the index are each gigabytes for all of Wikipedia
            self.progress.begin("Building the search index", documents)
            index = build_index(
                catalog / INDEX_FILE,
                factory_for(self.choices.index, documents),
                (documents, spec.dimensions),
                lambda: vector_blocks(pack, places, kept),
                self.progress.advance,
            )
        manifest = Manifest(
            format=FORMAT,
            generation=generation,
            pack=pack.path.name,
            documents=documents,
            passages=passages,
            categories=categories,
            embedder=spec,
            index=index,
            choices=self.choices,
            sources=sources,
            dropped=dropped,
            skipped=skipped_in(entries),
        )
        write_manifest(self.folder, manifest)
        return manifest

    def _add_to(self, catalog: Path, pack: Pack, entries: list[FileEntry]) -> None:
        """Whatever else its kind of base keeps in a catalog."""


def _compacted(pack: Pack, target: Pack, entries: list[FileEntry]) -> Pack:
    """Copies the parts still in use. The old pack stays whole for those who have it open."""
    for entry in entries:
        for key in entry.parts:
            target.add_part(pack.part(pack.places[key]))
        if pack.files.get(entry.path) == entry:
            target.note(entry)
    return target


def _read_files(folder: Path, manifest: Manifest) -> dict[str, FileEntry]:
    try:
        data = (catalog_dir(folder, manifest.generation) / _FILES).read_bytes()
        return {entry.path: entry for entry in msgspec.json.decode(data, type=list[FileEntry])}
    except (OSError, msgspec.DecodeError) as error:
        raise damaged(folder, error) from error


def outside(paths: Iterable[str], roots: Sequence[str]) -> list[str]:
    """The paths that are neither among `roots` nor inside one."""
    named = {*roots, *map(printable, roots)}
    folders = tuple(os.path.join(root, "") for root in named if not os.path.isfile(root))
    return [path for path in paths if path not in named and not path.startswith(folders)]


def skipped_in(entries: Iterable[FileEntry]) -> list[Skipped]:
    return [record for entry in entries for record in entry.skipped]
