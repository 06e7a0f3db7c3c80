"""Where a system's process runs, and ending it with all that it started."""

import os
import signal
from contextlib import suppress
from pathlib import Path

from sea_tui.audit.settings import ModelSettings


def current_folder() -> dict[str, str]:
    return {"folder": str(Path.cwd())}


def folder_of(settings: ModelSettings) -> Path:
    """The folder in which the audit was started, or the current one if that is gone."""
    folder = os.path.expanduser(settings.folder or "")
    return Path(folder).absolute() if os.path.isdir(folder) else Path.cwd()


def end_descendants(pid: int) -> None:
    """Those too that have left its process group."""
    import psutil

    with suppress(psutil.Error):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


def end_group(leader: int, *, running: bool) -> None:
    """`leader` was started in a session of its own."""
    if running:
        end_descendants(leader)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def how_it_ended(status: int | None) -> str:
    if status is not None and status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return "ended" if status is None else f"exited with status {status}"
