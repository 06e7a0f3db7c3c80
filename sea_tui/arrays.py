"""Reads arrays in numpy's format, from any thread."""

import threading
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

# numpy parses a header with `ast`, which before Python 3.11.8 fails in two threads at once.
_PARSING = threading.Lock()


def load(source: Path | BinaryIO) -> NDArray[Any]:
    """A file is mapped, and so read only as it is used."""
    with _PARSING:
        return np.asarray(np.load(source, mmap_mode="r" if isinstance(source, Path) else None))
