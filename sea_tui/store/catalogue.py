"""Finds runs. Those kept elsewhere are linked from the runs folder, so that all are listed."""

import contextlib
import errno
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
PANEL = "panel.json"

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
            if Path(os.path.realpath(link)) == folder:
                return
            if not os.path.exists(link):
                link.unlink(missing_ok=True)  # a link to a run that has gone
                link.symlink_to(folder)
                return


def forget(folder: Path) -> None:
    """Remove the links to a run that has gone."""
    with contextlib.suppress(OSError):
        for entry in runs_dir().iterdir():
            if entry.is_symlink() and entry.readlink() == folder and not (entry / LOG).exists():
                entry.unlink()


def listed() -> list[Path]:
    """Every run's entry in the runs folder, latest used first. Its last part is the run's name.

    An entry that cannot be looked into is listed last, so that opening it can say why.
    """
    used = {}
    for entry in runs_dir().iterdir() if runs_dir().is_dir() else ():
        try:
            used[entry] = (entry / LOG).stat().st_mtime
        except OSError as error:
            if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
                used[entry] = 0
    return sorted(used, key=used.__getitem__, reverse=True)


def find(run: AnyPath) -> Path:
    name = os.fspath(run)
    for folder in (user_path(name), runs_dir() / name):
        try:
            if (folder / LOG).is_file():
                return folder
        except OSError as error:
            raise BadInput(f"cannot open the run {folder}: {error.strerror}") from error
    if os.path.isfile(user_path(name) / PANEL):
        raise BadInput(f"{name} is a panel; name one of the runs in that folder")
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
