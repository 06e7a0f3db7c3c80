"""Builds or updates a knowledge base."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

from sea_tui.errors import BadInput
from sea_tui.knowledge.documents import Columns, Skipped
from sea_tui.knowledge.embedding import Embedder
from sea_tui.knowledge.indexing.inputs import PYTHON_DOCS, Input, file_input, python_input
from sea_tui.knowledge.indexing.options import (
    Options,
    nothing_to_index,
    prepare_embedder,
    wanted_embedder,
)
from sea_tui.knowledge.indexing.pipeline import FAILED, Pipeline
from sea_tui.knowledge.indexing.publishing import Build, Outcome, outside, skipped_in
from sea_tui.knowledge.indexing.workers import Workers, local_workers
from sea_tui.knowledge.pictures.folders import is_collection
from sea_tui.knowledge.progress import Progress
from sea_tui.knowledge.readers import find_files
from sea_tui.knowledge.readers.source import printable
from sea_tui.knowledge.storage.folder import claim, sweep
from sea_tui.knowledge.storage.manifest import (
    FORMAT,
    is_base,
    read_manifest,
    table_dir,
)
from sea_tui.knowledge.storage.pack import FileEntry, Pack
from sea_tui.knowledge.storage.vector_index import (
    check_factory,
    factory_for,
)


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
        named = list(map(str, roots))
        if _of_pictures(named, folder, options, progress):
            from sea_tui.knowledge.indexing.picture_build import PictureBuild

            return PictureBuild(folder, options, progress).run(named)
        return _TextBuild(folder, options, progress).run(named)


def _of_pictures(roots: list[str], folder: Path, options: Options, progress: Progress) -> bool:
    """What a base holds already decides, and for a new one, its sources."""
    earlier = read_manifest(folder) if is_base(folder) and not options.replace else None
    found = [root for root in roots if options.pictures or is_collection(Path(root))]
    if earlier and not earlier.pictures and not options.pictures:
        found = outside(found, earlier.sources)
    if earlier and earlier.pictures:
        if others := outside(outside(roots, found), earlier.sources):
            raise BadInput(
                f"{folder} holds pictures, and {others[0]} is no collection of them. "
                "Give --kb another folder, or add --pictures if it is one."
            )
        return True
    if found and len(found) < len(roots):
        progress.say(f"The pictures in {found[0]} are left out; they need a base of their own.")
        return False
    if found and earlier:
        raise BadInput(f"{folder} holds documents, and pictures need a base of their own.")
    return bool(found)


class _TextBuild(Build):
    def run(self, roots: list[str]) -> Outcome:
        earlier, options = self.earlier, self.options
        if earlier and earlier.format < FORMAT and not options.replace:
            # Its text came from older readers, so every source that is still there is read again.
            roots = roots + [s for s in outside(earlier.sources, roots) if os.path.exists(s)]
        inputs, left_out = self._survey(roots)
        spec = wanted_embedder(options, earlier, inputs, left_out)
        others = [] if options.replace or not earlier else outside(earlier.sources, roots)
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
                raise nothing_to_index(skipped_in(entries))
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
            Skipped(printable(s.path), s.reason) for s in left_out if outside([s.path], base)
        ]
        for path in outside(sorted(set(map(str, paths))), base):
            columns = self.options.columns
            before = self.earlier_files.get(printable(path))
            if before and columns == Columns() and not self.options.replace:
                columns = before.columns
            try:
                inputs.append(file_input(path, columns, _within(path, folders)))
            except OSError as error:
                left_out.append(Skipped(printable(path), error.strerror or str(error)))
        return inputs, left_out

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


def _cluster() -> Any:
    try:
        from sea_tui.knowledge.indexing import cluster
    except ModuleNotFoundError as error:
        raise BadInput(
            "--scheduler needs Dask. Install it with `pip install 'dask[distributed]'`."
        ) from error
    return cluster


def _within(path: str, folders: Sequence[str]) -> str:
    """The path from the first of `folders` that holds it, if one does."""
    holders = (folder for folder in folders if path.startswith(os.path.join(folder, "")))
    return next((Path(path).relative_to(folder).as_posix() for folder in holders), "")
