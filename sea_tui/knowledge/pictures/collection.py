"""A collection's pictures with their words, from metadata files or else from folders' names."""

import hashlib
import os
import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path, PurePosixPath

from msgspec import Struct

from sea_tui.audit.values import Passage, Picture
from sea_tui.errors import BadInput
from sea_tui.knowledge.documents import Columns, Skipped, Unreadable
from sea_tui.knowledge.paragraphs import clean_line
from sea_tui.knowledge.pictures import folders
from sea_tui.knowledge.readers.records import CATEGORY_NAMES, Record, simple_name
from sea_tui.knowledge.readers.source import Source, printable

Skip = Callable[[Skipped], None]

# Each in order of preference.
_LABELS = ("label", "labels", "labelname", "class", "classname")
_CAPTIONS = ("text", "caption", "captions")
_DESCRIPTIONS = ("description", "alttext", "alt")
_TITLES = ("title", "name")
_LONGEST_NAME, _LONGEST_CAPTION = 300, 4000  # characters


class Entry(Struct, frozen=True):
    path: str
    origin: str  # its path within the collection
    label: str = ""
    title: str = ""
    caption: str = ""
    category: str = ""

    def passage(self, picture: Picture | None = None) -> Passage:
        text = "\n\n".join(filter(None, (self.label and f"Label: {self.label}", self.caption)))
        content = f"{picture.id if picture else self.origin}\n{text}"
        id = hashlib.sha256(content.encode()).hexdigest()[:16]
        return Passage(
            id, self.title, text, id, self.category, self.origin, (), picture, self.label
        )


def entries_of(root: Path, columns: Columns, skip: Skip) -> list[Entry]:
    """In the order of their paths. `skip` hears of every file and row that is left out."""
    files = list(_inside(root, skip))
    tables = [each for each in files if each.name.lower() in folders.METADATA]
    pictures = {_spelt(each): each for each in files if folders.is_picture(each.name)}
    rows: defaultdict[PurePosixPath, list[Record]] = defaultdict(list)
    for table in tables:
        for file, record in _rows(root, table, pictures, columns, skip):
            rows[file].append(record)
    entries = []
    for file in sorted(set(files) - set(tables)):
        try:
            if not folders.is_picture(file.name):
                raise Unreadable("not a JPEG, PNG or WebP picture")
            if rows[file]:
                entries.append(_described(root, file, rows[file], columns))
            elif any(table.parent in file.parents for table in tables):
                raise Unreadable("no row of the metadata names it")
            else:
                entries.append(_filed(root, file))
        except Unreadable as error:
            skip(Skipped(printable(str(root / file)), str(error)))
    return entries


def _inside(root: Path, skip: Skip) -> Iterator[PurePosixPath]:
    """A collection may come from a stranger, and must not send a model any other file."""
    real = root.resolve()
    for file in folders.files_in(root):
        path = root / file
        if folders.is_paperwork(file.name):
            continue
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(real):
            skip(Skipped(printable(str(path)), "a link that leaves the folder; copy the file in"))
        elif not os.path.isfile(path):
            skip(Skipped(printable(str(path)), "not a regular file"))
        else:
            yield file


def _spelt(path: PurePosixPath | str) -> str:
    """The same, whichever system wrote it."""
    return unicodedata.normalize("NFC", posixpath.normpath(str(path).replace("\\", "/")))


def _rows(
    root: Path,
    table: PurePosixPath,
    pictures: dict[str, PurePosixPath],
    columns: Columns,
    skip: Skip,
) -> Iterator[tuple[PurePosixPath, Record]]:
    """A `file_name` is only ever looked up among the files that were found."""
    path, seen = root / table, set[str]()
    shown = printable(str(path))
    reader = import_module(f"sea_tui.knowledge.readers.{'csv' if _is_csv(table) else 'json'}")
    try:
        with open(path, "rb") as stream:
            source = Source(
                shown, table.name, str(table), stream, Columns("label", "file_name"), skip
            )
            records, unit = reader.records(source)
            for number, raw in records:
                record = {simple_name(name): value for name, value in raw.items()}
                seen.update(record)
                name = record.get("filename")
                name = name.strip() if isinstance(name, str) else ""
                wanted = _spelt(f"{table.parent}/{name}")
                if not name:
                    source.leave_out(f"{unit} {number}: it has no file_name")
                elif wanted.startswith("../") or name.startswith(("/", "\\")) or ":" in name[:6]:
                    source.leave_out(f"{unit} {number}: {_line(name)} lies outside the folder")
                elif wanted not in pictures:
                    source.leave_out(f"{unit} {number}: there is no picture {_line(name)}")
                else:
                    yield pictures[wanted], record
    except (BadInput, OSError) as error:
        # Its pictures would be dropped from the base, or filed under their folders' names.
        raise BadInput(f"{shown}: {error}") from error
    for role in Columns.__struct_fields__:
        if (name := getattr(columns, role)) and simple_name(name) not in seen:
            listed = ", ".join(sorted(seen)[:12])
            raise BadInput(f'{shown} has no column "{name}" (--{role}-column); it has {listed}')


def _is_csv(table: PurePosixPath) -> bool:
    return table.suffix.lower() == ".csv"


def _described(root: Path, file: PurePosixPath, rows: list[Record], columns: Columns) -> Entry:
    def values(named: str | None, usual: tuple[str, ...]) -> list[str]:
        for name in (simple_name(named),) if named else usual:
            cells = (row.get(name) for row in rows)
            found = (one for cell in cells for one in (cell if isinstance(cell, list) else [cell]))
            if texts := list(dict.fromkeys(filter(None, map(_line, found)))):
                return texts
        return []

    labels = values(columns.label, _LABELS)
    captions = values(columns.text, _CAPTIONS) + values(None, _DESCRIPTIONS)
    if len(labels) > 1:  # none of them is the one answer
        labels, captions = [], [*captions, f"Labels: {', '.join(labels)}"]
    if not labels and not captions:
        raise Unreadable("it has no label and no text; --label-column names another column")
    label = "".join(labels)[:_LONGEST_NAME]
    title, category = values(columns.title, _TITLES), values(columns.category, CATEGORY_NAMES)
    return Entry(
        str(root / file),
        _line(str(file)),
        label,
        (title[0] if title else label or _line(file.stem))[:_LONGEST_NAME],
        "\n\n".join(dict.fromkeys(captions))[:_LONGEST_CAPTION],
        "".join(category[:1])[:_LONGEST_NAME],
    )


def _filed(root: Path, file: PurePosixPath) -> Entry:
    *above, label = list(map(_line, folders.named_folders(file))) or [""]
    if not label:
        raise Unreadable("it has no label; put it in a folder named for what it shows")
    return Entry(str(root / file), _line(str(file)), label, label, category="/".join(above))


def _line(value: object) -> str:
    """pandas writes NaN for an empty cell."""
    if value is None or value != value or isinstance(value, dict | list):
        return ""
    return unicodedata.normalize("NFC", clean_line(printable(str(value))))
