"""Builds or updates a knowledge base."""

import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from sea_tui.errors import BadInput
from sea_tui.knowledge.documents import Columns, Skipped
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding import Embedder
from sea_tui.knowledge.indexing.inputs import PYTHON_DOCS, Input, file_input, python_input
from sea_tui.knowledge.indexing.options import (
    Options,
    nothing_to_index,
    prepare_embedder,
    wanted_embedder,
)
from sea_tui.knowledge.indexing.pipeline import FAILED, Pipeline
from sea_tui.knowledge.indexing.workers import Workers, local_workers
from sea_tui.knowledge.progress import Progress
from sea_tui.knowledge.readers import find_files
from sea_tui.knowledge.readers.source import printable
from sea_tui.knowledge.storage.folder import claim, sweep
from sea_tui.knowledge.storage.layout import select, shares_of, vector_blocks
from sea_tui.knowledge.storage.manifest import (
    FORMAT,
    Choices,
    Manifest,
    catalog_dir,
    damaged,
    is_base,
    read_manifest,
    table_dir,
    write_manifest,
)
from sea_tui.knowledge.storage.pack import FileEntry, Pack
from sea_tui.knowledge.storage.shares import write_shares
from sea_tui.knowledge.storage.vector_index import (
    INDEX_FILE,
    build_index,
    check_factory,
    factory_for,
)

_FILES = "files.json"


@dataclass(frozen=True)
class Outcome:
    manifest: Manifest
    embedded: int  # documents embedded by this run
    other_sources: list[str]  # indexed earlier, not named now, and kept


def build(
    sources: Sequence[str | Path],
    folder: Path,
    options: Options,
    progress: Progress,
    wait: bool = False,
) -> Outcome:
    """Brings the base at `folder` up to date with `sources`, in one step or not at all."""
    roots = [s if s == PYTHON_DOCS else os.path.abspath(os.path.expanduser(s)) for s in sources]
    with claim(folder, progress.say if wait else None):
        return _Build(folder, options, progress).run(list(map(str, roots)))


class _Build:
    def __init__(self, folder: Path, options: Options, progress: Progress) -> None:
        self.folder, self.options, self.progress = folder, options, progress
        self.earlier = read_manifest(folder) if is_base(folder) else None
        self.earlier_files = _read_files(folder, self.earlier) if self.earlier else {}
        recorded = self.earlier.choices if self.earlier else Choices()
        self.choices = Choices(
            options.embedder or recorded.embedder, options.index or recorded.index
        )

    def run(self, roots: list[str]) -> Outcome:
        earlier, options = self.earlier, self.options
        if earlier and earlier.format < FORMAT and not options.replace:
            # Its text came from older readers, so every source that is still there is read again.
            roots = roots + [s for s in _outside(earlier.sources, roots) if os.path.exists(s)]
        inputs, left_out = self._survey(roots)
        spec = wanted_embedder(options, earlier, inputs, left_out)
        others = [] if options.replace or not earlier else _outside(earlier.sources, roots)
        same_vectors = earlier is not None and spec.space == earlier.embedder.space
        if others and not same_vectors:
            if gone := [s for s in others if s != PYTHON_DOCS and not os.path.exists(s)]:
                raise BadInput(
                    f"changing the embedder to {spec.name} means reading {gone[0]} again, which is "
                    "gone. Add --replace to drop its documents, or name the base's --embedder."
                )
            roots, others = roots + others, []
            inputs, left_out = self._survey(roots)

        with ExitStack() as stack:
            client = None
            if options.scheduler:
                client = stack.enter_context(_cluster().connect(options.scheduler))
            embedder = prepare_embedder(spec, self.folder, options.device, self.progress)
            spec = embedder.spec
            check_factory(factory_for(self.choices.index, 1), spec.dimensions)  # fail early
            pack = stack.enter_context(self._pack(spec))
            entries, embedded = self._fill(pack, inputs, embedder, client)
            entries += [FileEntry(s.path, FAILED, Columns(), [], [s]) for s in left_out]
            if not any(entry.parts for entry in entries):
                raise nothing_to_index(_skipped(entries))
            if same_vectors:
                entries = self._with_earlier(entries, roots)
            entries.sort(key=lambda entry: entry.path)  # so that history leaves no trace
            manifest = self._publish(pack, spec, entries, sorted({*map(printable, roots), *others}))
        sweep(self.folder, manifest)
        return Outcome(manifest, embedded, others)

    def _survey(self, roots: list[str]) -> tuple[list[Input], list[Skipped]]:
        paths, left_out = find_files([Path(root) for root in roots if root != PYTHON_DOCS])
        inputs = [python_input()] if PYTHON_DOCS in roots else []
        before_now = self.earlier.sources if self.earlier and not self.options.replace else []
        folders = sorted(filter(os.path.isdir, {*roots, *before_now}), key=len)
        base = [os.path.abspath(self.folder)]
        left_out = [
            Skipped(printable(s.path), s.reason) for s in left_out if _outside([s.path], base)
        ]
        for path in _outside(sorted(set(map(str, paths))), base):
            columns = self.options.columns
            before = self.earlier_files.get(printable(path))
            if before and columns == Columns() and not self.options.replace:
                columns = before.columns
            try:
                inputs.append(file_input(path, columns, _within(path, folders)))
            except OSError as error:
                left_out.append(Skipped(printable(path), error.strerror or str(error)))
        return inputs, left_out

    def _pack(self, spec: EmbedderSpec) -> Pack:
        if not (self.earlier and self.earlier.embedder.space == spec.space):
            return Pack(self.folder / f"pack-{spec.space}-0.data", spec)
        pack = Pack(self.folder / self.earlier.pack, spec)
        # Checked first: entering a pack cuts it back to what its journal knows.
        if any(key not in pack.places for e in self.earlier_files.values() for key in e.parts):
            raise damaged(self.folder, "its journal is missing or cut short")
        return pack

    def _fill(
        self, pack: Pack, inputs: list[Input], embedder: Embedder, client: Any
    ) -> tuple[list[FileEntry], int]:
        """Reads the files that the pack does not hold as they are now."""
        current, changed = [], []
        for source in inputs:
            entry = pack.files.get(source.name)
            if entry and (entry.stamp, entry.columns) == (source.stamp, source.columns):
                current.append(entry)
            else:
                changed.append(source)
        if not changed:
            return current, 0
        with self._workers(embedder, client, sum(source.size for source in changed)) as workers:
            pipeline = Pipeline(pack, embedder.spec, workers, self.progress)
            pipeline.run(changed)
        return current + pipeline.entries, pipeline.embedded

    def _workers(
        self, embedder: Embedder, client: Any, size: int
    ) -> AbstractContextManager[Workers]:
        table = table_dir(self.folder, embedder.spec)
        if client is None:
            return local_workers(embedder, table, size, self.options.jobs)
        workers: AbstractContextManager[Workers] = _cluster().cluster_workers(
            client, embedder.spec, table, self.options.device, self.progress.say
        )
        return workers

    def _with_earlier(self, entries: list[FileEntry], roots: list[str]) -> list[FileEntry]:
        """Adds the sources that were not named, and what a file held before it went bad."""
        if self.options.replace:
            return entries
        merged = {path: self.earlier_files[path] for path in _outside(self.earlier_files, roots)}
        merged |= {entry.path: entry for entry in entries}
        failed = {entry.path: entry for entry in entries if entry.stamp == FAILED}
        for path, before in self.earlier_files.items() if failed else ():
            if before.parts and path in failed:
                *skipped, last = failed[path].skipped
                skipped.append(Skipped(last.path, f"{last.reason} (its earlier text was kept)"))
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
                raise nothing_to_index(_skipped(entries), f"no passage to ask about ({counts})")
            catalog = catalog_dir(self.folder, generation)
            shutil.rmtree(catalog, ignore_errors=True)
            catalog.mkdir()
            selection.catalog.save(catalog)
            write_shares(catalog, shares_of(pack, entries, selection.keep))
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
            skipped=_skipped(entries),
        )
        write_manifest(self.folder, manifest)
        return manifest


def _cluster() -> Any:
    try:
        from sea_tui.knowledge.indexing import cluster
    except ModuleNotFoundError as error:
        raise BadInput(
            "--scheduler needs Dask. Install it with `pip install 'dask[distributed]'`."
        ) from error
    return cluster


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


def _within(path: str, folders: Sequence[str]) -> str:
    """The path from the first of `folders` that holds it, if one does."""
    holders = (folder for folder in folders if path.startswith(os.path.join(folder, "")))
    return next((Path(path).relative_to(folder).as_posix() for folder in holders), "")


def _outside(paths: Iterable[str], roots: Sequence[str]) -> list[str]:
    """The paths that are neither among `roots` nor inside one."""
    named = {*roots, *map(printable, roots)}
    folders = tuple(os.path.join(root, "") for root in named if not os.path.isfile(root))
    return [path for path in paths if path not in named and not path.startswith(folders)]


def _skipped(entries: Iterable[FileEntry]) -> list[Skipped]:
    return [record for entry in entries for record in entry.skipped]
