"""Turns what `--kb` names into a knowledge base."""

import hashlib
import os
import platform
from collections.abc import Callable
from pathlib import Path

from sea_tui.errors import BadInput
from sea_tui.knowledge.storage.manifest import MANIFEST, UNFINISHED, is_base, read_manifest
from sea_tui.store.locations import data_dir


def ensure_base(kb: str | None, progress: Callable[[str], None]) -> Path:
    """A base as it is; else the index of a folder or file, or of Python's own documentation."""
    if kb is not None:
        path = Path(os.path.abspath(os.path.expanduser(kb)))
        path = path.parent if path.name == MANIFEST else path
        if not kb or not path.exists():
            raise BadInput(
                f"{kb or 'the empty path'} does not exist. Give --kb a knowledge base, "
                "or a file or folder of documents."
            )
        if is_base(path) or (path / UNFINISHED).exists():
            read_manifest(path)
            return path

    from sea_tui.knowledge.indexing.build import build
    from sea_tui.knowledge.indexing.inputs import PYTHON_DOCS
    from sea_tui.knowledge.indexing.options import Options
    from sea_tui.knowledge.progress import Progress

    if kb is None:
        source, name = PYTHON_DOCS, f"python-{platform.python_version()}"
        options = Options(embedder="quick:english")  # a first audit should not wait for distilling
    else:
        digest = hashlib.sha256(os.fsencode(path)).hexdigest()[:8]
        source, name, options = str(path), f"{path.name.split('.')[0][:60]}-{digest}", Options()
    folder = data_dir() / "bases" / name
    if not is_base(folder):
        progress(f"Indexing {source}")
    manifest = build([source], folder, options, Progress(progress, every=1.0), wait=True).manifest
    if manifest.skipped:
        progress(f"{len(manifest.skipped):,} skipped; `sea kb info {folder}` gives the reasons")
    return folder
