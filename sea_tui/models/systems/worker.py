"""The process that a `Host` starts. It ends when its engine closes the pipe, or dies."""

import asyncio
import atexit
import os
import pkgutil
import queue
import signal
import sys
import threading
import time
from typing import BinaryIO

import msgspec

from sea_tui.errors import BadInput
from sea_tui.models.base import CallFault
from sea_tui.models.credentials import read_credentials
from sea_tui.models.systems.function import FunctionChannel, what_went_wrong
from sea_tui.models.systems.host import EXIT_SECONDS, Answer, Ask, Setup, line_of
from sea_tui.models.systems.processes import end_descendants


def main() -> None:
    # The pipes are ours alone: the function reads an empty stdin, and prints to stderr.
    requests, answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    sys.stdout = sys.stderr
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests, lines], daemon=True).start()
    end_descendants(os.getpid())  # imports its library before the user's files can shadow it
    atexit.register(end_descendants, os.getpid())

    setup = msgspec.json.decode(lines.get(), type=Setup)
    credentials = read_credentials(setup.settings, None, setup.role, inherits=True)
    load = pkgutil.resolve_name(setup.loader)
    sys.path[:], sys.argv[1:] = setup.path, []
    try:
        os.chdir(setup.settings.folder or ".")
        function = load(setup.settings, setup.role)
    except BadInput as error:
        _send(answers, Answer(0, credentials.quote(str(error)), "fatal"))
    except BaseException as error:
        _send(answers, Answer(0, what_went_wrong(error, credentials), "fatal"))
    else:
        channel = FunctionChannel(function, setup.settings.timeout, credentials)
        _send(answers, Answer(0, channel.blind))
        asyncio.run(_serve(channel, lines, answers))


def _listen(requests: BinaryIO, lines: queue.SimpleQueue[bytes]) -> None:
    for line in requests:
        lines.put(line)
    lines.put(b"")
    time.sleep(EXIT_SECONDS)
    end_descendants(os.getpid())
    os.killpg(os.getpid(), signal.SIGKILL)


async def _serve(
    channel: FunctionChannel, lines: queue.SimpleQueue[bytes], answers: BinaryIO
) -> None:
    async def answer(ask: Ask) -> None:
        try:
            text = await channel.ask(ask.prompt, ask.picture)
            _send(answers, Answer(ask.number, text.encode(errors="replace").decode()))
        except CallFault as fault:
            _send(answers, Answer(ask.number, str(fault), fault.kind, fault.usd, fault.retry_after))

    calls: set[asyncio.Task[None]] = set()
    while line := await asyncio.to_thread(lines.get):
        call = asyncio.create_task(answer(msgspec.json.decode(line, type=Ask)))
        calls.add(call)
        call.add_done_callback(calls.discard)


def _send(answers: BinaryIO, answer: Answer) -> None:
    try:
        answers.write(line_of(answer))
        answers.flush()
    except BrokenPipeError:  # the engine has died
        end_descendants(os.getpid())
        os._exit(1)


if __name__ == "__main__":
    main()
