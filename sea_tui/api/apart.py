"""Runs a function of this package in a process of its own, so that what it loads stays there.

The call and its result travel as JSON. Cancelling the call ends the process.
"""

import asyncio
import contextlib
import importlib
import json
import os
import sys
from collections.abc import Callable
from typing import Any

from sea_tui import errors


async def apart(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The function's result, with paths as text. Raises the `SeaError` that it raised."""
    call = json.dumps([function.__module__, function.__name__, args, kwargs], default=os.fspath)
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        start_new_session=True,
    )
    try:
        answer, said = await process.communicate(call.encode())
    except asyncio.CancelledError:
        with contextlib.suppress(ProcessLookupError):
            process.terminate()
        await process.wait()
        raise
    if process.returncode:
        last = said.decode(errors="replace").strip().rpartition("\n")[2]
        raise errors.SeaError(f"{function.__name__} ended with status {process.returncode}: {last}")
    result, status = json.loads(answer)
    if status:
        raise (errors.BadInput if status == 2 else errors.SeaError)(result)
    return result


def _answer() -> None:
    module, name, args, kwargs = json.load(sys.stdin)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            answer = getattr(importlib.import_module(module), name)(*args, **kwargs), 0
    except (errors.SeaError, OSError) as error:
        answer = str(error), getattr(error, "exit_status", 1)
    json.dump(answer, sys.stdout, default=os.fspath)


if __name__ == "__main__":
    _answer()
