"""Builds or updates a base of pictures."""

import os
from pathlib import Path

from msgspec.structs import replace

from sea_tui.errors import BadInput
from sea_tui.knowledge.documents import Columns, Skipped
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding.siglip import SIGLIP, SiglipEmbedder
from sea_tui.knowledge.embedding.spec import parse_name
from sea_tui.knowledge.indexing.options import PICTURES_NEED, nothing_to_index
from sea_tui.knowledge.indexing.pictures import Filler, Wanted, held_by, without_copies
from sea_tui.knowledge.indexing.pipeline import FAILED
from sea_tui.knowledge.indexing.publishing import Build, Outcome, outside, skipped_in
from sea_tui.knowledge.pictures.collection import entries_of
from sea_tui.knowledge.pictures.labels import read_labels, tabulate, write_labels
from sea_tui.knowledge.readers.source import printable
from sea_tui.knowledge.storage.folder import sweep
from sea_tui.knowledge.storage.pack import FileEntry, Pack
from sea_tui.knowledge.storage.vector_index import check_factory, factory_for
from sea_tui.store import pictures

_NOTHING = "no readable picture with a label or a caption"


class PictureBuild(Build):
    pictures = True

    def run(self, roots: list[str]) -> Outcome:
        earlier = self.earlier
        others = [] if self.options.replace or not earlier else outside(earlier.sources, roots)
        spec = self._spec()
        if others and not spec.dimensions:
            raise BadInput(
                f"a new embedder needs every source: name {others[0]}, or add --replace."
            )
        wanted, left_out = self._listed(roots)
        if not wanted:
            raise nothing_to_index(skipped_in(left_out), _NOTHING)
        self._embedder = embedder = SiglipEmbedder(spec, self.options.device)
        self._same_vectors = bool(spec.dimensions)
        if not self._same_vectors:
            self.progress.say(f"Loading {spec.model}")
            embedder.spec = spec = replace(spec, dimensions=embedder.embed(["sea"]).shape[1])
        check_factory(factory_for(self.choices.index, 1), spec.dimensions)
        with self._pack(spec) as pack:
            filler = Filler(self.folder, pack, embedder)
            files = filler.fill(wanted, self.progress) + left_out
            if self._same_vectors:
                files = self._with_earlier(files, roots)
            files = without_copies(self.folder, pack, sorted(files, key=lambda each: each.path))
            if not any(each.parts for each in files):
                raise nothing_to_index(skipped_in(files), _NOTHING)
            manifest = self._publish(pack, spec, files, sorted({*map(printable, roots), *others}))
            if earlier and manifest.pack != earlier.pack:  # till then, an audit may have it open
                held = held_by(pack, files).passages
                pictures.sweep(self.folder, {each.picture.id for each in held if each.picture})
        sweep(self.folder, manifest)
        return Outcome(manifest, filler.embedded, others)

    def _spec(self) -> EmbedderSpec:
        """Its dimensions are zero unless it is the base's own."""
        options = self.options
        kind, model = parse_name(self.choices.embedder)
        if kind not in (None, "siglip") or options.base_url or options.api_key_env:
            raise BadInput("pictures are embedded by SigLIP; --embedder can name another of those.")
        if options.scheduler:
            raise BadInput("pictures are indexed on one computer; leave out --scheduler.")
        model = os.path.abspath(model) if os.path.isdir(model) else model or SIGLIP
        if self.earlier and self.earlier.pictures and self.earlier.embedder.model == model:
            return self.earlier.embedder
        return EmbedderSpec("siglip", model)

    def _listed(self, roots: list[str]) -> tuple[list[Wanted], list[FileEntry]]:
        wanted: dict[str, Wanted] = {}
        left_out: list[FileEntry] = []
        for root in roots:
            if not os.path.isdir(root):
                raise BadInput(f"{root} is not a folder. {PICTURES_NEED}")
            columns, skipped = self._columns(root), list[Skipped]()
            for entry in entries_of(Path(root), columns, skipped.append):
                wanted.setdefault(entry.path, Wanted(entry, columns))
            # Not under the file's own path, or a picture whose row was taken out would be kept.
            left_out += [FileEntry(f"{printable(root)}/.", FAILED, columns, [], skipped)] * bool(
                skipped
            )
        labels = {each.entry.label for each in wanted.values()} - {""}
        if labels and all(label.lstrip("n").isdigit() for label in labels):
            self.progress.say("The labels are numbers. If they are codes, no model can know them.")
        return list(wanted.values()), left_out

    def _columns(self, root: str) -> Columns:
        """Those named now, or else when it was last indexed."""
        if self.options.columns != Columns() or self.options.replace:
            return self.options.columns
        earlier = (file for path, file in self.earlier_files.items() if not outside([path], [root]))
        return next((file.columns for file in earlier), Columns())

    def _add_to(self, catalog: Path, pack: Pack, entries: list[FileEntry]) -> None:
        _, passages, vectors = held_by(pack, entries)
        earlier = self.earlier if self._same_vectors else None
        known = read_labels(self.folder, earlier) if earlier else None
        write_labels(catalog, tabulate(passages, vectors, self._embedder.embed, known))
