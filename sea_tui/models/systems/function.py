"""Calls a Python function so that nothing it does can stall the event loop."""

import asyncio
import inspect
import threading
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Jpeg
from sea_tui.models.base import REPLY_LIMIT, CallFault, too_large, too_slow
from sea_tui.models.credentials import Credentials, read_credentials
from sea_tui.models.systems.system import System, blank_picture, broken

Function = Callable[..., str | Awaitable[str]]  # of the prompt, and perhaps of `picture`

_Outcome = tuple[Any, BaseException | None]

_PICTURE_NAMES = ("picture", "image")
_MOST_ABANDONED = 256
_LOOP_ANSWERS_SECONDS = 1.0


def open_here(function: Function, settings: ModelSettings, role: str) -> System:
    credentials = read_credentials(settings, None, role, inherits=True)
    channel = FunctionChannel(function, settings.timeout, credentials)
    return System(channel, settings, role, credentials, settings.price_per_call)


def picture_parameter(function: Function) -> inspect.Parameter | None:
    try:
        _, *others = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # built-in functions may have no signature
        return None
    return next((each for each in others if each.name in _PICTURE_NAMES), None)


def blindness(function: Function) -> str:
    return "" if picture_parameter(function) else "its function has no parameter named picture"


def what_went_wrong(error: BaseException, credentials: Credentials) -> str:
    """The exception, and the line that raised it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__]
    said = traceback.format_exception_only(error)
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return credentials.quote("".join(said)) + ("" if isinstance(error, SyntaxError) else place)


class FunctionChannel:
    """Each call has a daemon thread, since a pool's threads would keep the process from exiting.

    Coroutines share a loop of their own, so that the clients they keep stay usable.
    """

    def __init__(self, function: Function, seconds: float, credentials: Credentials) -> None:
        self.blind = blindness(function)
        self._function = function
        self._parameter = picture_parameter(function)
        self._seconds = seconds
        self._credentials = credentials
        self._loop: asyncio.AbstractEventLoop | None = None
        self._abandoned: set[Future[_Outcome]] = set()

    async def start(self) -> None:
        """There is nothing to load."""

    async def ask(self, prompt: str, picture: Jpeg | None = None) -> str:
        if len(self._abandoned) >= _MOST_ABANDONED:
            stuck = f"{_MOST_ABANDONED} calls of the function have never returned"
            raise CallFault("fatal", f"{stuck}; mend it or raise timeout, then resume")
        try:
            async with asyncio.timeout(self._seconds):
                value, error = await self._on_a_thread(prompt, picture)
                if inspect.isawaitable(value):
                    awaited = asyncio.run_coroutine_threadsafe(_outcome(value), self._own_loop())
                    value, error = await asyncio.wrap_future(awaited)
        except TimeoutError:
            await self._leave_a_blocked_loop()
            raise broken(too_slow(self._seconds)) from None
        if isinstance(error, CallFault) and error.kind in ("busy", "refused", "fatal"):
            said = self._credentials.quote(str(error))
            raise CallFault(error.kind, said, retry_after=error.retry_after)
        if error is not None:
            raise broken(f"the function raised {what_went_wrong(error, self._credentials)}")
        if not isinstance(value, str):
            raise broken(f"the function returned {type(value).__name__}, not str")
        if len(value) > REPLY_LIMIT or len(value.encode(errors="replace")) > REPLY_LIMIT:
            raise broken(too_large())
        return value

    async def close(self) -> None:
        if loop := self._loop:
            self._loop = None
            loop.call_soon_threadsafe(loop.stop)

    def _call(self, prompt: str, picture: Jpeg | None) -> Any:
        parameter = self._parameter
        if parameter is None or (picture is None and parameter.default is not parameter.empty):
            return self._function(prompt)
        return self._function(prompt, **{parameter.name: (picture or blank_picture()).data})

    async def _on_a_thread(self, prompt: str, picture: Jpeg | None) -> _Outcome:
        outcome: Future[_Outcome] = Future()
        outcome.set_running_or_notify_cancel()

        def call() -> None:
            try:
                outcome.set_result((self._call(prompt, picture), None))
            except BaseException as error:  # sys.exit() too
                outcome.set_result((None, error))

        threading.Thread(target=call, name="sea-function", daemon=True).start()
        try:
            return await asyncio.wrap_future(outcome)
        except asyncio.CancelledError:  # a thread cannot be ended
            self._abandoned.add(outcome)
            outcome.add_done_callback(self._abandoned.discard)
            raise

    def _own_loop(self) -> asyncio.AbstractEventLoop:
        if self._loop is None:
            self._loop = asyncio.new_event_loop()
            threading.Thread(target=_run, args=[self._loop], name="sea-async", daemon=True).start()
        return self._loop

    async def _leave_a_blocked_loop(self) -> None:
        """A coroutine that blocks holds up every other, so later calls get a new loop."""
        if loop := self._loop:
            answer = asyncio.run_coroutine_threadsafe(asyncio.sleep(0), loop)
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.wrap_future(answer), _LOOP_ANSWERS_SECONDS)
                return
            if self._loop is loop:
                await self.close()


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with asyncio.Runner(loop_factory=lambda: loop):
        loop.run_forever()


async def _outcome(awaitable: Awaitable[Any]) -> _Outcome:
    try:
        return await awaitable, None
    except BaseException as error:  # a cancellation that it met inside is its failure, not ours
        return None, error
