"""What sea makes of a file, shown without building a base."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import asdict

from sea_tui.api.tables import Record
from sea_tui.audit.values import Passage
from sea_tui.errors import BadInput
from sea_tui.knowledge.documents import Columns, Skipped, Unreadable
from sea_tui.knowledge.storage.manifest import is_base, read_manifest
from sea_tui.knowledge.storage.shares import Share, read_shares
from sea_tui.plain import one_line, plain
from sea_tui.store import pictures
from sea_tui.store.locations import AnyPath, user_path
from sea_tui.wording import CAPTIONS_NEED, counted

_SHOWN = 200


@dataclass(frozen=True, repr=False)
class Preview:
    passages: list[Record]  # as `sea kb dump` gives them
    files: list[Record]  # each with the `share` of its text that was kept; the lowest first
    skipped: list[Record]
    summary: str

    def describe(self) -> str:
        parts = [self.summary]
        for passage in self.passages:
            path = dict.fromkeys(
                [passage["title"], *(h.replace("`", "") for h in passage["headings"])]
            )
            about = one_line(f"{' > '.join(path)} ({passage['origin']})")
            parts.append(f"-- {about}\n{plain(passage['text'])}")
        return "\n\n".join(parts)

    def __repr__(self) -> str:
        return self.describe()


def preview(
    source: AnyPath,
    *,
    limit: int | None = None,
    title_column: str | None = None,
    text_column: str | None = None,
    category_column: str | None = None,
    label_column: str | None = None,
) -> Preview:
    """The passages of a file or folder. With a `limit`, reading stops once it has that many."""
    from sea_tui.knowledge.indexing.passages import split
    from sea_tui.knowledge.pictures.folders import is_collection
    from sea_tui.knowledge.readers import find_files, read_documents

    if limit is not None and limit < 1:
        raise BadInput("--limit must be at least 1.")
    root = user_path(source)
    columns = Columns(title_column, text_column, category_column, label_column)
    if is_collection(root):
        return _of_pictures(root, columns, limit)
    paths, skipped = find_files([root])
    shares: dict[str, Share] = {}

    def passages() -> Iterator[list[Record]]:
        for path in paths:
            within = "" if path == root else path.relative_to(root).as_posix()
            try:
                for document in read_documents(path, columns, skipped.append, within=within):
                    made = split(document)
                    share = shares.setdefault(document.file, Share(document.file))
                    share.add(sum(len(passage.text) for passage in made.passages), made.lost)
                    yield list(map(passage_record, made.passages))
            except Unreadable as error:
                skipped.append(Skipped(str(path), str(error)))

    found: list[Record] = []
    rows = []
    for more in passages():
        found += more
        if limit is not None and len(found) > limit:
            rows.append(("stopped", f"after {limit:,} passages; the shares are of what was read"))
            break
    if not shares:
        reasons = "; ".join(f"{each.path}: {each.reason}" for each in skipped[:10])
        raise BadInput(reasons or f"{root} holds no documents")
    files = sorted(shares.values(), key=lambda share: (share.share, share.file))
    rows = [("passages", f"{len(found[:limit]):,}"), *rows, *share_rows(files, None)]
    rows += [("skipped", f"{each.path}: {each.reason}") for each in skipped]
    return Preview(
        found[:limit], list(map(share_record, files)), list(map(asdict, skipped)), labelled(rows)
    )


def _of_pictures(root: Path, columns: Columns, limit: int | None) -> Preview:
    """What is said of each. No picture is opened, so a damaged one shows only in `sea index`."""
    from sea_tui.knowledge.pictures.collection import entries_of

    skipped: list[Skipped] = []
    entries = entries_of(root, columns, skipped.append)
    labels = len({each.label for each in entries} - {""})
    rows = [("holds", f"{counted(len(entries), 'picture')}, {counted(labels, 'label')}")]
    rows += [("needs", CAPTIONS_NEED)] * (labels < 2)
    rows += [("skipped", f"{each.path}: {each.reason}") for each in skipped]
    records = [passage_record(each.passage()) | {"label": each.label} for each in entries[:limit]]
    return Preview(records, [], list(map(asdict, skipped)), labelled(rows))


def describe_documents(source: AnyPath) -> str:
    """What a base kept of its files, or the first passages of anything else."""
    if not is_base(folder := user_path(source)):
        return preview(source, limit=_SHOWN).describe()
    manifest = read_manifest(folder)
    skipped = [("skipped", f"{s.path}: {s.reason}") for s in manifest.skipped[:_SHOWN]]
    if manifest.pictures:
        return labelled([("holds", counted(manifest.documents, "picture")), *skipped])
    return labelled(share_rows(read_shares(folder, manifest), _SHOWN) + skipped)


def passage_record(passage: Passage) -> Record:
    """Only a picture has `label`, and `picture`, which is its file within the base."""
    record = asdict(passage)
    if passage.picture:
        return record | {"picture": pictures.path_of(Path(), passage.picture).as_posix()}
    del record["picture"], record["label"]
    return record


def share_record(share: Share) -> Record:
    return asdict(share) | {"share": round(share.share, 4)}


def share_rows(files: Sequence[Share], listed: int | None) -> list[tuple[str, str]]:
    """The share of all the text that was kept, and of each file, the lowest first."""
    if not files:
        return [("kept", "not recorded by the sea that built it; index it again")]
    total = Share("", sum(file.kept for file in files))
    for file in files:
        total.add(0, file.lost)
    rows = [("kept", f"{_percent(total)} of the text{_reasons(total)}")]
    if len(files) > 1:
        rows += [
            ("", f"{_percent(each):>4} {each.file}{_reasons(each)}") for each in files[:listed]
        ]
    if listed is not None and (more := len(files) - listed) > 0:
        rows.append(("", f"{more:,} more files kept as much or more; `sea kb info` lists them"))
    return rows


def _percent(share: Share) -> str:
    """Rounded down, so that 100% means that nothing was lost."""
    return f"{100 * share.kept // max(share.whole, 1)}%"


def _reasons(share: Share) -> str:
    largest = sorted(share.lost.items(), key=lambda pair: -pair[1])[:3]
    parts = (f"{max(size / share.whole, 0.001):.1%} {reason}" for reason, size in largest)
    return f" (lost {', '.join(parts)})" if largest else ""


def labelled(rows: Sequence[tuple[str, str]]) -> str:
    return "\n".join(f"{label:9} {one_line(text)}" for label, text in rows)
