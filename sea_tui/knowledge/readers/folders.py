"""Finds the files under the sources that a user named."""

import os
from collections.abc import Iterable
from pathlib import Path

from sea_tui.errors import BadInput
from sea_tui.knowledge.documents import Skipped
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.formats import is_clutter, left_out_because
from sea_tui.knowledge.readers.source import printable

_BASE_MARKER = "sea-kb.json"


def find_files(sources: Iterable[str | Path]) -> tuple[list[Path], list[Skipped]]:
    """The files to read, each once and in a fixed order, and those left out with the reason.

    Hidden files and knowledge bases are passed over in silence. A file named outright is tried
    whatever its name.
    """
    walk = _Walk()
    for source in sources:
        path = Path(os.path.expanduser(source))
        if not os.path.exists(path):
            remedy = "download it first" if ":/" in str(source) else "check the path"
            raise BadInput(f"{source}: no such file or folder; {remedy}")
        if os.path.isfile(path / _BASE_MARKER):
            walk.leave_out(path, "a knowledge base, not a folder of documents")
        elif path.is_dir():
            walk.folder(path, 0)
        elif walk.is_new(path):
            walk.files.append(path)
    return walk.files, walk.skipped


class _Walk:
    def __init__(self) -> None:
        self.files: list[Path] = []
        self.skipped: list[Skipped] = []
        self._seen: set[str] = set()

    def leave_out(self, path: Path, reason: str) -> None:
        self.skipped.append(Skipped(printable(str(path)), reason))

    def is_new(self, path: Path) -> bool:
        """False for what a link, a loop of links or an overlapping source leads to again."""
        real = os.path.realpath(path)
        new = real not in self._seen
        self._seen.add(real)
        return new

    def folder(self, folder: Path, depth: int) -> None:
        if not self.is_new(folder):
            return
        if depth > limits.FOLDER_DEPTH:
            reason = f"more than {limits.FOLDER_DEPTH} folders deep, the limit; name it as a source"
            self.leave_out(folder, reason)
            return
        try:
            names = sorted(os.listdir(folder))
        except OSError as error:
            self.leave_out(folder, f"cannot be opened: {error.strerror}")
            return
        if _BASE_MARKER not in names:
            for name in names:
                if not is_clutter(name):
                    self._entry(folder / name, depth)

    def _entry(self, path: Path, depth: int) -> None:
        if os.path.isdir(path):
            self.folder(path, depth + 1)
        elif not os.path.isfile(path):
            reason = "a link to nothing" if os.path.islink(path) else "not a regular file"
            self.leave_out(path, reason)
        elif unread := left_out_because(path.name):
            self.leave_out(path, unread)
        elif self.is_new(path):
            self.files.append(path)
