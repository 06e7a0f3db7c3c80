"""Runs a function of this package in a process of its own, so that what it loads stays there.

The call and its results travel as lines of JSON. Cancelling the call ends the process.
"""

import asyncio
import contextlib
import importlib
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from sea_tui import errors

_LONGEST_RESULT = 2**30  # bytes


async def apart(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The function's result, with paths as text. Raises the `SeaError` that it raised."""
    async with contextlib.aclosing(Apart(function, *args, **kwargs)) as call:
        return await call.next()


class Apart:
    """A call to a generator, whose process lives on and makes each item when it is asked for."""

    def __init__(self, function: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
        self._name = function.__name__
        call = [function.__module__, self._name, args, kwargs]
        self._call = json.dumps(call, default=os.fspath).encode()
        self._process: asyncio.subprocess.Process | None = None
        self._said: asyncio.Task[bytes] | None = None
        self._working = False

    async def next(self) -> Any:
        if self._process is None:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", __name__),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.PIPE,
                start_new_session=True,
                limit=_LONGEST_RESULT,
            )
        process = self._process
        assert process.stdin and process.stdout and process.stderr
        self._said = self._said or asyncio.create_task(process.stderr.read())
        process.stdin.write(self._call + b"\n")
        self._call, self._working = b"", True
        answer = await process.stdout.readline()
        self._working = False
        if not answer.endswith(b"\n"):
            last = (await self._said).decode(errors="replace").strip().rpartition("\n")[2]
            raise errors.SeaError(f"{self._name} ended with status {await process.wait()}: {last}")
        result, status = json.loads(answer)
        if status:
            raise (errors.BadInput if status == 2 else errors.SeaError)(result)
        return result

    async def aclose(self) -> None:
        if (process := self._process) and process.stdin:
            process.stdin.close()
            if self._working:
                with contextlib.suppress(ProcessLookupError):
                    process.terminate()
            await process.wait()


def _answer() -> None:
    module, name, args, kwargs = json.loads(sys.stdin.readline())
    caller, sys.stdout = sys.stdout, sys.stderr

    def send(result: object, status: int) -> None:
        print(json.dumps([result, status], default=os.fspath), file=caller, flush=True)

    try:
        result = getattr(importlib.import_module(module), name)(*args, **kwargs)
        for item in result if isinstance(result, Iterator) else [result]:
            send(item, 0)
            if not sys.stdin.readline():
                break
    except (errors.SeaError, OSError) as error:
        send(str(error), getattr(error, "exit_status", 1))


if __name__ == "__main__":
    _answer()
