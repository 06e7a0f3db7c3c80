"""Where sea keeps things. `SEA_HOME` moves runs, bases and configs; `SEA_CACHE` the cache."""

import os
from pathlib import Path

import platformdirs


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
