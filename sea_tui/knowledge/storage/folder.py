"""A base's folder while it is being written: claiming it, and clearing what is no longer used."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from sea_tui.errors import BadInput, SeaError
from sea_tui.files import DRAFT
from sea_tui.knowledge.storage.manifest import (
    LOCK,
    UNFINISHED,
    Manifest,
    catalog_dir,
    is_base,
    read_manifest,
    table_dir,
)
from sea_tui.store import pictures

_OURS = re.compile(rf"catalog-\d+|table-\w{{8}}(\.new)?|pack-\w{{8}}-\d+\.(data|journal)|{DRAFT}")
_HARMLESS = {LOCK, ".DS_Store", ".gitkeep", ".gitignore", "lost+found"}


class NothingToIndex(BadInput):
    """The sources gave no passage, so a folder made for them need not stay."""


@contextmanager
def claim(folder: Path, waiting: Callable[[str], None] | None = None) -> Iterator[None]:
    """Holds `folder` for one indexer. A second is refused, unless it is given a way to wait."""
    if is_base(folder):
        read_manifest(folder)  # a newer or damaged base is refused before anything is written
    elif folder.exists() and not (folder / UNFINISHED).exists():
        if not folder.is_dir():
            raise BadInput(f"{folder} is a file. Give --kb a new or empty folder.")
        if any(path.name not in _HARMLESS for path in folder.iterdir()):
            raise BadInput(
                f"{folder} holds other files and is not a knowledge base. "
                "Give --kb a new or empty folder."
            )
    created = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        if waiting is None:
            raise SeaError(
                f"another `sea index` is writing {folder}. Wait for it to finish."
            ) from None
        waiting(f"Waiting for another process to finish indexing {folder}")
        lock.acquire()
    resumable = True
    try:
        if not is_base(folder):
            (folder / UNFINISHED).touch()
        yield
    except NothingToIndex:
        resumable = not created
        raise
    finally:
        resumable = resumable and any(path.stat().st_size for path in folder.glob("pack-*"))
        abandoned = not (resumable or is_base(folder))
        if abandoned:
            sweep(folder, None)
        lock.release()
        if abandoned and created:
            with suppress(OSError):
                (folder / LOCK).unlink(missing_ok=True)
                folder.rmdir()


def sweep(folder: Path, manifest: Manifest | None) -> None:
    """Removes our files that `manifest` does not name. Audits that have them open keep them."""
    used = set()
    if manifest is None or not manifest.pictures:
        pictures.sweep(folder)
    if manifest is not None:
        pack, table = folder / manifest.pack, table_dir(folder, manifest.embedder)
        used = {pack, pack.with_suffix(".journal"), table, catalog_dir(folder, manifest.generation)}
    for path in folder.iterdir():
        if path.name == UNFINISHED or (_OURS.fullmatch(path.name) and path not in used):
            with suppress(OSError):  # Windows keeps an open file; a later build removes it
                shutil.rmtree(path) if path.is_dir() else path.unlink()
