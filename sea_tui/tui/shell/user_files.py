"""What the files that change the app's look and keys have in common."""

import difflib
from collections.abc import Collection
from pathlib import Path

from sea_tui.errors import BadInput
from sea_tui.store.config import Table, read_toml

FORMAT = 1


def read_versioned(path: Path) -> Table:
    """The file's keys, less its version."""
    table = read_toml(path)
    version = table.pop("version", FORMAT)
    if type(version) is not int or version < 1:
        raise BadInput(f"{path}: version must be a whole number, as in version = {FORMAT}")
    if version > FORMAT:
        raise BadInput(f"{path} is from a newer sea (version {version}); upgrade sea to use it")
    return table


def unknown(kind: str, name: str, known: Collection[str], otherwise: str = "") -> str:
    """A message for a name that is not among `known`, with the likeliest remedy."""
    if close := difflib.get_close_matches(name.lower(), known, n=1):
        return f"unknown {kind} {name!r}; did you mean {close[0]!r}?"
    return f"unknown {kind} {name!r}; {otherwise or 'choose from ' + ', '.join(known)}"
