"""Writes a result to stdout or a file. A file appears whole or not at all."""

import shutil
import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from fnmatch import fnmatch
from pathlib import Path

from sea_tui.errors import BadInput, SeaError
from sea_tui.files import replacing
from sea_tui.store.catalogue import LOG
from sea_tui.store.locations import AnyPath, user_path

_OF_A_RUN = (f"{LOG}*", "config.toml", "engine.*", "snapshot*", "summaries")


def target(out: AnyPath | None) -> Path | None:
    """What `--out` names; None for stdout."""
    return None if out is None or str(out) in ("-", "/dev/stdout") else user_path(out)


def is_stream(out: Path | None) -> bool:
    return out is None or (out.exists() and not out.is_file() and not out.is_dir())


def write(out: Path | None, pieces: Iterable[str]) -> None:
    """Write UTF-8 whatever the locale. No `out` means stdout."""
    if out is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(map(_encode, pieces))
    elif is_stream(out):
        # A pipe or a device cannot be replaced, and its reader may have all that it wanted.
        with suppress(BrokenPipeError), out.open("wb") as stream:
            stream.writelines(map(_encode, pieces))
    else:
        write_files({out: pieces})


def write_files(files: Mapping[Path, Iterable[str] | Iterable[bytes]]) -> None:
    """No file is replaced until all are written."""
    for path in files:
        check_target(path)
    try:
        with ExitStack() as drafts:
            for path, pieces in files.items():
                real = path.resolve()
                real.parent.mkdir(parents=True, exist_ok=True)
                draft = drafts.enter_context(replacing(real))
                with draft.open("wb") as stream:
                    if real.exists():
                        shutil.copymode(real, draft)  # a private file stays private
                    stream.writelines(map(_encode, pieces))
    except OSError as error:
        fault = BadInput if error.filename else SeaError  # a full disk names no file
        raise fault(f"cannot write {path}: {error.strerror}; choose another --out") from error


def check_target(path: Path) -> None:
    real = path.resolve()
    if real.is_dir():
        raise BadInput(f"{path} is a folder; give --out a file's name")
    if (real.parent / LOG).exists() and any(fnmatch(real.name, own) for own in _OF_A_RUN):
        raise BadInput(f"{path} is part of a run; give --out another name")


def _encode(piece: str | bytes) -> bytes:
    return piece if isinstance(piece, bytes) else piece.encode(errors="replace")
