"""Knowledge bases: building one, and looking into it."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from sea_tui import console
from sea_tui.api.previews import labelled, passage_record, share_record, share_rows
from sea_tui.api.tables import Record
from sea_tui.errors import BadInput
from sea_tui.knowledge.progress import Progress
from sea_tui.knowledge.storage.manifest import Manifest, read_manifest
from sea_tui.knowledge.storage.shares import read_shares
from sea_tui.plain import one_line
from sea_tui.store.locations import AnyPath, require_utf8, user_path
from sea_tui.wording import CAPTIONS_NEED, counted, duration

MOST_JOBS = 256

_LISTED = 20


class Base:
    """Always current, and holds nothing open. It can be given wherever a base's folder can."""

    def __init__(self, folder: Path, built: str = "") -> None:
        self.folder = folder
        self.built = built  # what the build that gave it did, in a sentence

    def info(self) -> Record:
        """The fields of `sea kb info --json`."""
        return dict(msgspec.to_builtins(read_manifest(self.folder)), files=self.files())

    def files(self) -> list[Record]:
        """Each file with the `share` of its text that was kept, the lowest first."""
        return list(map(share_record, read_shares(self.folder, read_manifest(self.folder))))

    def passages(self) -> Iterator[Record]:
        from sea_tui.knowledge.base import KnowledgeBase

        with KnowledgeBase.open(self.folder) as base:
            yield from map(passage_record, base)

    def search(self, query: str, limit: int = 10) -> list[Record]:
        """The passages nearest to some words, each with its `score`."""
        if not query.strip():
            raise BadInput("the query is empty. Give a few words on the topic.")
        if limit < 1:
            raise BadInput("--limit must be at least 1.")
        from sea_tui.knowledge.base import KnowledgeBase

        with KnowledgeBase.open(self.folder) as base:
            found = base.search(query, min(limit, len(base)))
        return [passage_record(passage) | {"score": round(score, 4)} for passage, score in found]

    def describe(self, listed: int | None = _LISTED) -> str:
        """The base in a few lines, with up to `listed` of its files and of those skipped."""
        folder, manifest = self.folder, read_manifest(self.folder)
        index = manifest.index
        search = f"nprobe {index.nprobe}, " if index.nprobe else ""
        search += "exact" if index.recall is None else f"recall@50 {index.recall}"
        size = f"{manifest.documents:,} documents, {manifest.passages:,} passages"
        labels = _label_count(folder, manifest) if manifest.pictures else None
        if labels is not None:
            size = f"{counted(manifest.documents, 'picture')}, {counted(labels, 'label')}"
        if manifest.categories:
            size += f", {manifest.categories:,} categories"
        rows = [
            ("base", str(folder)),
            ("holds", size),
            ("embedder", f"{manifest.embedder.name} ({manifest.embedder.dimensions} dimensions)"),
            ("index", f"{index.factory} ({search})"),
        ]
        if manifest.dropped:
            rows.append(
                ("dropped", ", ".join(f"{n:,} {why}" for why, n in manifest.dropped.items()))
            )
        if labels is None:
            rows += share_rows(read_shares(folder, manifest), listed)
        elif labels < 2:
            rows.append(("needs", CAPTIONS_NEED))
        rows += [("skipped", f"{s.path}: {s.reason}") for s in manifest.skipped[:listed]]
        if listed is not None and (more := len(manifest.skipped) - listed) > 0:
            rows.append(("skipped", f"{more:,} more, which `sea kb info` lists"))
        return labelled(rows)

    def __len__(self) -> int:
        return read_manifest(self.folder).passages

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return self.describe()


def _label_count(folder: Path, manifest: Manifest) -> int:
    from sea_tui.knowledge.pictures.labels import read_labels

    return len(read_labels(folder, manifest).names)


def open_base(kb: AnyPath) -> Base:
    folder = user_path(kb)
    read_manifest(folder)
    return Base(folder.absolute())


def search(kb: AnyPath, query: str, limit: int) -> list[Record]:
    """`Base.search` as a function, which `apart` can run."""
    return open_base(kb).search(query, limit)


def build_index(
    sources: AnyPath | Iterable[AnyPath],
    kb: AnyPath,
    *,
    replace: bool = False,
    title_column: str | None = None,
    text_column: str | None = None,
    category_column: str | None = None,
    label_column: str | None = None,
    pictures: bool = False,
    embedder: str | None = None,
    device: str | None = None,
    base_url: str | None = None,
    api_key_env: str | None = None,
    index: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
) -> Base:
    """Build or update the base at `kb` from files and folders, as `sea index` does."""
    from sea_tui.knowledge.documents import Columns
    from sea_tui.knowledge.indexing.build import build
    from sea_tui.knowledge.indexing.options import Options

    paths = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    if not paths:
        raise BadInput("name at least one file or folder to index")
    if jobs is not None and not 1 <= jobs <= MOST_JOBS:
        raise BadInput(f"--jobs must be a whole number from 1 to {MOST_JOBS}")
    options = Options(
        columns=Columns(title_column, text_column, category_column, label_column),
        embedder=embedder,
        index=index,
        device=device,
        base_url=base_url,
        api_key_env=api_key_env,
        scheduler=scheduler,
        jobs=jobs,
        replace=replace,
        pictures=pictures,
    )
    folder, began = user_path(kb), time.monotonic()
    require_utf8(folder, "--kb")
    say = _say if progress else console.keep_quiet
    try:
        with _progress(say) as shown:
            outcome = build(list(map(user_path, paths)), folder, options, shown)
    except KeyboardInterrupt:
        say("Stopped. Run the same command again to resume.")
        raise
    for source in outcome.other_sources:
        say(f"Kept {source}, which was indexed earlier; --replace would drop it.")
    took = duration(time.monotonic() - began)
    what = "pictures" if outcome.manifest.pictures else "documents"
    return Base(folder.absolute(), f"Embedded {outcome.embedded:,} {what} in {took}.")


def _say(text: str) -> None:
    console.say(one_line(text))


@contextmanager
def _progress(say: console.Say) -> Iterator[Progress]:
    """A bar on a terminal; plain lines in a log."""
    if say is console.keep_quiet or not sys.stderr.isatty():
        yield Progress(say, every=3.0)
        return
    import rich.console
    import rich.progress

    bar = rich.progress.Progress(
        "{task.description}",
        rich.progress.BarColumn(bar_width=20),
        "{task.percentage:3.0f}%",
        "{task.fields[note]}",
        console=rich.console.Console(stderr=True),
        transient=True,
        refresh_per_second=4,
    )
    task = bar.add_task("Starting", total=1.0, note="")

    class Bar(Progress):
        def begin(self, stage: str, total: int) -> None:
            super().begin(stage, total)
            self.show(stage, 0.0, "")

        def show(self, stage: str, share: float, note: str) -> None:
            bar.update(task, description=stage, completed=share, note=note)

    with bar:
        yield Bar(say, every=0.1)
