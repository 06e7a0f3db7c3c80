"""Knows where a run's log is now, whatever has been done to its folder since it was opened."""

import fcntl
import os
import sys
from pathlib import Path

from sea_tui.errors import SeaError
from sea_tui.store.catalogue import LOG


class Gone(SeaError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} was deleted, replaced or moved to another disk")


class Anchor:
    """Holds the folder open, so that it can be found again after a rename."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files = {LOG: os.stat(folder / LOG)}
        self._descriptor = os.open(folder, os.O_RDONLY)

    def watch_too(self, name: str) -> None:
        if (self.folder / name).exists():
            self._files[name] = os.stat(self.folder / name)

    def follow(self) -> Path:
        """The folder's path now. Raises `Gone` if it no longer holds the same files."""
        if self._descriptor >= 0 and self._missing(self.folder):
            now = self._path_now()
            if missing := self._missing(now):
                raise Gone(self.folder / missing)
            self.folder = now
        return self.folder

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1

    def _missing(self, folder: Path) -> str | None:
        for name, opened in self._files.items():
            try:
                if not os.path.samestat(os.stat(f"{folder}/{name}"), opened):
                    return name
            except OSError:
                return name
        return None

    def _path_now(self) -> Path:
        try:
            if sys.platform == "darwin":
                path = fcntl.fcntl(self._descriptor, fcntl.F_GETPATH, bytes(1024))
                return Path(os.fsdecode(path.partition(b"\0")[0]))
            return Path(os.readlink(f"/proc/self/fd/{self._descriptor}"))
        except OSError:
            return self.folder
