"""Where sea keeps things. `SEA_HOME` moves runs, bases and configs; `SEA_CACHE` the cache."""

import errno
import os
from pathlib import Path

import platformdirs

from sea_tui.errors import BadInput
from sea_tui.plain import is_utf8

AnyPath = str | os.PathLike[str]


def user_path(given: AnyPath) -> Path:
    """A path that a person gave, with `~` expanded as a shell would: `~nobody` is a plain name."""
    text = os.fspath(given)
    if "\0" in text:
        raise BadInput(f"the path {text!r} holds a NUL character")
    path = Path(os.path.expanduser(text))
    try:
        path.stat()
    except OSError as error:
        if error.errno in (errno.ELOOP, errno.ENAMETOOLONG):
            raise BadInput(f"cannot use the path {text}: {error.strerror}") from error
    return path


def require_utf8(folder: Path, flag: str) -> None:
    """For a folder that configs and logs will name, and they hold only UTF-8."""
    if not is_utf8(str(folder.resolve())):
        raise BadInput(
            f"the path {os.fsencode(folder.resolve())!r} is not UTF-8; give {flag} another"
        )


def data_dir() -> Path:
    return Path(os.environ.get("SEA_HOME") or platformdirs.user_data_dir("sea"))


def config_dir() -> Path:
    return Path(os.environ.get("SEA_HOME") or platformdirs.user_config_dir("sea"))


def cache_dir() -> Path:
    """Holds only what can be made again."""
    return Path(os.environ.get("SEA_CACHE") or platformdirs.user_cache_dir("sea"))


def runs_dir() -> Path:
    return data_dir() / "runs"


def bundled(name: str) -> Path:
    """`themes` or `configs`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name
