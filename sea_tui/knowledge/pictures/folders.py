"""Tells a collection of pictures from a folder of documents, and lists its files."""

import os
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path, PurePosixPath

from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.formats import is_clutter, left_out_because
from sea_tui.knowledge.storage.manifest import LOCK, MANIFEST
from sea_tui.store.catalogue import LOG

SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp")
METADATA = ("metadata.jsonl", "metadata.csv")

# These say how files are sorted, and nothing of what they show.
_NO_LABEL = re.compile(
    r"_?(?:train(?:ing)?|test(?:ing)?|val(?:id|idation)?|dev|eval|data(?:set)?|images?|imgs?|pics"
    r"|pictures|photos|figures|screenshots|assets|static|media)",
    re.I,
)
_PAPERWORK = re.compile(r"(?:readme|licen[cs]e|copying|notice|citation|credits)(?:\.\w+)?", re.I)
_FEWEST_BESIDE_PAPERWORK = 20  # pictures; with fewer, they may only illustrate a README
_NAMES_A_PICTURE = re.compile(rb"\.(?:jpe?g|jfif|png|webp)\b", re.I)


def is_picture(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def is_paperwork(name: str) -> bool:
    return bool(_PAPERWORK.fullmatch(name))


def files_in(root: Path) -> Iterator[PurePosixPath]:
    """A folder's own files before those below it. No link to a folder is followed."""
    for folder, folders, names in os.walk(root):
        within = PurePosixPath(Path(folder).relative_to(root))
        if {MANIFEST, LOCK, LOG}.intersection(names) or len(within.parts) > limits.FOLDER_DEPTH:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        links = (name for name in folders if os.path.islink(os.path.join(folder, name)))
        yield from (within / name for name in sorted(chain(names, links)) if not is_clutter(name))


def named_folders(file: PurePosixPath) -> list[str]:
    """The last is the picture's label, and those before it are its category."""
    names = (name for name in file.parent.parts if not _NO_LABEL.fullmatch(name))
    return [" ".join(name.replace("_", " ").split()) for name in names]


def is_collection(root: Path) -> bool:
    """It stops at the first document, so a folder of those costs next to nothing."""
    if any(_lists_pictures(root / name) for name in METADATA):
        return True
    labels: set[str] = set()
    labelled, paperwork, described = 0, False, False
    for file in files_in(root):
        if is_picture(file.name):
            label = named_folders(file)[-1:]
            labels.update(label)
            labelled += len(label)
        elif file.name.lower() in METADATA and _lists_pictures(root / file):
            described = True
        elif is_paperwork(file.name):
            paperwork = True
        elif left_out_because(file.name) is None and (root / file).is_file():
            return False
    return described or (len(labels) > 1 and labelled >= paperwork * _FEWEST_BESIDE_PAPERWORK)


def _lists_pictures(path: Path) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        head = file.read(65_536).replace(b"\0", b"")  # so that UTF-16 reads alike
    return bool(re.search(rb"(?i)file[ _-]?name", head) and _NAMES_A_PICTURE.search(head))
