"""The locks that an engine holds on its run. The system frees them however the engine dies.

One is on the folder itself, which no tidying can delete from under a live log. The other is on a
file, which is all that release 0.1.0 knows of, and all that reaches across a network disk.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sea_tui.errors import BadInput
from sea_tui.store.catalogue import LOG

NAME = "engine.lock"


@contextmanager
def holding(folder: Path) -> Iterator[list[int]]:
    """Gives the descriptors of both locks. Those still in the list at the end are released."""
    descriptors: list[int] = []
    try:
        with suppress(OSError):  # some file systems lock only files
            descriptors.append(_take(os.open(_home(folder), os.O_RDONLY), folder))
        descriptors.append(acquire(folder))
        yield descriptors
    finally:
        for descriptor in descriptors:
            with suppress(OSError):
                fcntl.flock(descriptor, fcntl.LOCK_UN)  # a forked child may have a copy
            os.close(descriptor)


def acquire(folder: Path) -> int:
    """The descriptor that holds the lock on the file."""
    return _take(os.open(folder / NAME, os.O_RDWR | os.O_CREAT, 0o666), folder)


def is_held(folder: Path) -> bool:
    for path in (_home(folder), folder / NAME):
        try:
            descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
            finally:
                os.close(descriptor)
        except BlockingIOError:
            return True
        except OSError:
            continue
    return False


def _home(folder: Path) -> str:
    """Where the log really is, should `folder` hold only a link to it."""
    return os.path.dirname(os.path.realpath(folder / LOG))


def _take(descriptor: int, folder: Path) -> int:
    try:
        for _ in range(25):  # `is_held` takes it for an instant
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return descriptor
            time.sleep(0.02)
        raise BadInput(
            f"another engine is already running {folder}; "
            "watch it with `sea attach`, or end it with `sea ctl RUN stop`"
        )
    except BaseException:
        os.close(descriptor)
        raise
