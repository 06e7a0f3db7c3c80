"""A disposable cache of the fold, so that a long run opens without reading its whole log."""

import contextlib
import os
import zlib
from functools import cache
from pathlib import Path

import msgspec

from sea_tui import audit
from sea_tui.audit.state import RunState

_NAME = "snapshot.msgpack"


@cache
def _rules_stamp() -> int:
    """Seeds the checksum, so that a snapshot folded by other rules is never trusted."""
    sources = sorted(Path(audit.__file__).parent.rglob("*.py"))
    return zlib.crc32(b"".join(source.read_bytes() for source in sources))


def _checksum(body: bytes | memoryview) -> bytes:
    return zlib.crc32(body, _rules_stamp()).to_bytes(4, "big")


def load(folder: Path) -> RunState | None:
    try:
        data = memoryview((folder / _NAME).read_bytes())
        if data[:4] != _checksum(data[4:]):
            return None
        return msgspec.msgpack.decode(data[4:], type=RunState)
    except (OSError, msgspec.DecodeError):
        return None


def save(folder: Path, state: RunState) -> None:
    """Failing to save costs only time, so it is no error."""
    draft = folder / f".{_NAME}.{os.getpid()}"
    body = msgspec.msgpack.encode(state)
    try:
        with draft.open("wb") as file:
            file.write(_checksum(body))
            file.write(body)
        draft.replace(folder / _NAME)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
