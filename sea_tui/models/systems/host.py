"""Keeps outside Python code in a worker process, where no crash, hang or print of its reaches us.

Each message is a line of JSON. The worker answers its `Setup` with an `Answer`, then each `Ask`.
"""

import asyncio
import itertools
import sys
from contextlib import suppress

import msgspec

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Jpeg
from sea_tui.errors import BadInput
from sea_tui.models.base import REPLY_LIMIT, CallFault, FaultKind, too_slow
from sea_tui.models.systems.processes import end_group, folder_of, how_it_ended
from sea_tui.models.systems.system import broken

EXIT_SECONDS = 2.0  # for the code's own exit handlers

_LEAST_SECONDS_TO_LOAD = 60.0
_SILENCE_SECONDS = 3.0  # past a call's timeout, which a worker that still runs would report
_LONGEST_LINE = 7 * REPLY_LIMIT  # JSON takes up to six bytes for one


class Setup(msgspec.Struct, frozen=True):
    loader: str  # MODULE:NAME of a `(settings, role) -> Function`
    settings: ModelSettings
    role: str
    path: list[str]


class Ask(msgspec.Struct, frozen=True):
    number: int
    prompt: str
    picture: Jpeg | None = None


class Answer(msgspec.Struct, frozen=True):
    number: int
    text: str = ""  # the reply, or the fault's message; to a `Setup`, why it takes no pictures
    fault: FaultKind | None = None
    usd: float | None = None
    retry_after: float | None = None


def line_of(message: msgspec.Struct) -> bytes:
    return msgspec.json.encode(message) + b"\n"


class Host:
    """One worker at a time. A worker that has died is replaced at the next call."""

    def __init__(self, loader: str, settings: ModelSettings, role: str, path: list[str]) -> None:
        self.blind = ""
        self._setup = Setup(loader, settings, role, path)
        self._settings = settings
        self._worker: _Worker | None = None
        self._starting = asyncio.Lock()
        self._numbers = itertools.count(1)

    async def start(self) -> None:
        await self._running()

    async def ask(self, prompt: str, picture: Jpeg | None = None) -> str:
        try:
            worker = await self._running()
        except BadInput as error:
            raise CallFault("flaky", str(error)) from None
        number, seconds = next(self._numbers), self._settings.timeout
        ask = Ask(number, prompt.encode(errors="replace").decode(), picture)
        answer = await worker.exchange(number, ask, seconds + _SILENCE_SECONDS)
        if answer is None:
            raise broken(too_slow(seconds))
        if answer.fault:
            raise CallFault(
                answer.fault, answer.text, usd=answer.usd, retry_after=answer.retry_after
            )
        return answer.text

    async def close(self) -> None:
        if self._worker:
            await self._worker.end(EXIT_SECONDS)

    async def _running(self) -> "_Worker":
        async with self._starting:
            if self._worker and self._worker.alive:
                return self._worker
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "sea_tui.models.systems.worker"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                start_new_session=True,
                limit=_LONGEST_LINE,
            )
            worker = self._worker = _Worker(process)
            seconds = max(self._settings.timeout, _LEAST_SECONDS_TO_LOAD)
            setup = msgspec.structs.replace(self._setup, settings=self._in_its_folder())
            answer = await worker.exchange(0, setup, seconds)
            if answer and not answer.fault:
                self.blind = answer.text
                return worker
            await worker.end()
            cause = answer.text if answer else f"it took over {seconds:g} s; raise timeout"
            raise BadInput(f"cannot load {self._settings.model}: {cause}")

    def _in_its_folder(self) -> ModelSettings:
        return msgspec.structs.replace(self._settings, folder=str(folder_of(self._settings)))


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self.alive = True
        self._process, self._requests = process, process.stdin
        self._waiting: dict[int, asyncio.Future[Answer]] = {}
        self._reader = asyncio.create_task(self._read(process.stdout))

    async def exchange(self, number: int, message: Setup | Ask, seconds: float) -> Answer | None:
        """None if it stays silent, in which case it is ended."""
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting[number] = answer
        self._requests.write(line_of(message))
        try:
            return await asyncio.wait_for(answer, seconds)
        except TimeoutError:
            await self.end()
            return None
        finally:
            del self._waiting[number]

    async def end(self, patience: float = 0.0) -> None:
        self.alive = False
        if not self._reader.done():
            self._requests.close()
            await asyncio.wait([self._reader], timeout=patience)
        if not self._reader.done():
            end_group(self._process.pid, running=self._process.returncode is None)
            await asyncio.wait([self._reader], timeout=EXIT_SECONDS)

    async def _read(self, answers: asyncio.StreamReader) -> None:
        with suppress(ValueError, msgspec.DecodeError):  # it died in the middle of a line
            async for line in answers:
                answer = msgspec.json.decode(line, type=Answer)
                if (waiting := self._waiting.get(answer.number)) and not waiting.done():
                    waiting.set_result(answer)
        self.alive = False
        self._requests.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), EXIT_SECONDS)
        status = self._process.returncode
        end_group(self._process.pid, running=status is None)
        for number, waiting in self._waiting.items():
            if not waiting.done():
                said = f"the function's process {how_it_ended(status)}"
                waiting.set_result(Answer(number, said, "flaky"))
