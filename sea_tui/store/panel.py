"""A panel's folder: `panel.json`, which names its runs, and a folder for each of them."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from sea_tui.errors import BadInput
from sea_tui.files import replacing
from sea_tui.store import catalogue
from sea_tui.store.locations import AnyPath, user_path

MANIFEST = catalogue.PANEL
FORMAT = 1


class _Manifest(msgspec.Struct):
    version: int
    runs: list[str] = []


def is_panel(folder: Path) -> bool:
    return os.path.isfile(folder / MANIFEST)


def members(folder: Path) -> list[Path]:
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=_Manifest)
    except FileNotFoundError as error:
        raise BadInput(f"there is no panel at {folder}; start one with `sea panel`") from error
    except msgspec.DecodeError as error:
        raise BadInput(
            f"{folder / MANIFEST} is damaged ({error}); its runs open one by one"
        ) from error
    if manifest.version > FORMAT:
        raise BadInput(f"{folder} was written by a newer sea; upgrade sea to open it")
    if not manifest.runs or any(name in ("", "..") or "/" in name for name in manifest.runs):
        raise BadInput(f"{folder / MANIFEST} must name the folders beside it")
    return [folder.resolve() / name for name in manifest.runs]


def remaining(folder: Path) -> list[Path]:
    """Its runs, less any that were deleted."""
    found = [each for each in members(folder) if os.path.isfile(each / catalogue.LOG)]
    if not found:
        raise BadInput(f"every run of the panel {folder} has been moved or deleted")
    return found


def holding(run: Path) -> Path | None:
    """The panel that a run's folder belongs to."""
    folder = run.resolve()
    with suppress(BadInput, OSError):
        return (
            folder.parent if is_panel(folder.parent) and folder in members(folder.parent) else None
        )
    return None


def remove(folder: Path) -> None:
    """The folder stays if anything else is in it."""
    (folder / MANIFEST).unlink()
    with suppress(OSError):
        folder.rmdir()


def runs_named(names: Iterable[AnyPath]) -> list[Path]:
    """The folders of the runs, each once. A panel stands for all of its own."""
    folders: dict[Path, Path] = {}
    for name in names:
        path = user_path(name)
        for folder in remaining(path) if is_panel(path) else [catalogue.find(name)]:
            folders.setdefault(folder.resolve(), folder)
    return list(folders.values())


def declare(folder: Path, names: Sequence[str]) -> None:
    """The last step of making a panel: until then, the same command completes it."""
    with replacing(folder / MANIFEST) as draft:
        draft.write_bytes(msgspec.json.encode(_Manifest(FORMAT, list(names))) + b"\n")


def rename(run: Path, name: str) -> None:
    names = [name if each == run else each.name for each in members(run.parent)]
    run.rename(run.with_name(name))
    declare(run.parent, names)
    catalogue.forget(run)


def names_for(models: Sequence[str]) -> list[str]:
    """A folder's name for each model, all different even where case is ignored."""
    names: list[str] = []
    for model in models:
        last = re.split(r"^\w+:(?:__main__:)?|/", model)[-1]
        stem = re.sub(r"[^\w.]+", "-", last)[:40].strip(".-") or "testee"
        taken = {each.casefold() for each in (*names, MANIFEST)}
        candidates = (stem if n == 1 else f"{stem}-{n}" for n in range(1, len(models) + 2))
        names.append(next(each for each in candidates if each.casefold() not in taken))
    return names
