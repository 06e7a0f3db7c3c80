"""Runs a `sea` command in a process of its own, since the analyses load what the app must not."""

import asyncio
import contextlib
import json
import sys
from typing import Any, NamedTuple

from sea_tui.errors import SeaError


class Output(NamedTuple):
    stdout: str
    stderr: str


async def sea(*arguments: object) -> Output:
    """Raises the command's own message if it fails. Cancelling this ends the command."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-X", "utf8", "-m", "sea_tui", *map(str, arguments)),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        start_new_session=True,
    )
    try:
        streams = await process.communicate()
    except asyncio.CancelledError:
        with contextlib.suppress(ProcessLookupError):
            process.terminate()
        await process.wait()
        raise
    output = Output(*(stream.decode(errors="replace").strip() for stream in streams))
    if process.returncode:
        _, marked, message = f"\n{output.stderr}".rpartition("\nsea: ")
        last = message if marked else output.stderr.rpartition("\n")[2]
        raise SeaError(last or f"sea {arguments[0]} ended with status {process.returncode}")
    return output


async def sea_json(*arguments: object) -> Any:
    return json.loads((await sea(*arguments, "--json")).stdout)
