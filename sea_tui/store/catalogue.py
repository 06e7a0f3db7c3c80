"""Finds runs. Those kept elsewhere are linked from the runs folder, so that all are listed."""

import contextlib
import itertools
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

from sea_tui.audit.settings import Settings
from sea_tui.errors import BadInput
from sea_tui.store.locations import AnyPath, runs_dir, user_path

LOG = "run.sqlite"

_NETWORK_FILESYSTEMS = ("nfs", "cifs", "smb", "fuse.sshfs", "lustre", "ceph")


def _names(name: str) -> Iterator[Path]:
    yield runs_dir() / name
    yield from (runs_dir() / f"{name}-{number}" for number in itertools.count(2))


def fresh_folder(settings: Settings) -> Path:
    model = re.sub(r"[^\w.]+", "-", re.split(r"^\w+:|/", settings.testee.model)[-1])[:40]
    kind = "retest-" if settings.retest else ""
    runs_dir().mkdir(parents=True, exist_ok=True)
    names = _names(f"{time.strftime('%Y%m%d-%H%M')}-{kind}{model}")
    while True:
        folder = next(names)
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            return folder


def register(folder: Path) -> None:
    folder = folder.resolve()
    with contextlib.suppress(OSError):  # the run works without being listed
        runs_dir().mkdir(parents=True, exist_ok=True)
        for link in _names(folder.name):
            if link.resolve() == folder:
                return
            if not link.exists():
                link.unlink(missing_ok=True)  # a link to a run that has gone
                link.symlink_to(folder)
                return


def listed() -> list[Path]:
    """Every run's entry in the runs folder, latest used first. Its last part is the run's name."""
    if not runs_dir().is_dir():
        return []
    entries = [entry for entry in runs_dir().iterdir() if (entry / LOG).is_file()]
    return sorted(entries, key=lambda entry: (entry / LOG).stat().st_mtime, reverse=True)


def find(run: AnyPath) -> Path:
    name = os.fspath(run)
    for folder in (user_path(name), runs_dir() / name):
        if (folder / LOG).is_file():
            return folder
    raise BadInput(f"there is no run at or named {name!r}; `sea runs` lists them")


def on_network_disk(folder: Path) -> bool:
    """SQLite's WAL needs shared memory, which two hosts on one network disk do not have."""
    try:
        mounts = [line.split()[1:3] for line in Path("/proc/mounts").read_text().splitlines()]
    except OSError:
        return False
    above = [(point, kind) for point, kind in mounts if folder.resolve().is_relative_to(point)]
    _, kind = max(above, key=lambda mount: len(mount[0]), default=("", ""))
    return kind.startswith(_NETWORK_FILESYSTEMS)
