"""The lock that an engine holds on its run. The system frees it however the engine dies."""

import fcntl
import os
import time
from pathlib import Path

from sea_tui.errors import BadInput

NAME = "engine.lock"


def acquire(folder: Path) -> int:
    """The descriptor that holds the lock. A child process can inherit it."""
    descriptor = os.open(folder / NAME, os.O_RDWR | os.O_CREAT, 0o666)
    for _ in range(25):  # `is_held` takes it for an instant
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return descriptor
        except BlockingIOError:
            time.sleep(0.02)
    os.close(descriptor)
    raise BadInput(
        f"another engine is already running {folder}; "
        "watch it with `sea attach`, or end it with `sea ctl RUN stop`"
    )


def is_held(folder: Path) -> bool:
    try:
        with (folder / NAME).open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
