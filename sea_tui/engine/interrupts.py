"""Ctrl-C, SIGTERM and cancellation, none of which may cut off a reply that is paid for."""

import asyncio
import contextlib
import signal
import threading
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, TypeVar

_STOPPING = (signal.SIGINT, signal.SIGTERM)

_Result = TypeVar("_Result")


class Signals:
    """Counts them, for an event loop to act on when it next looks."""

    def __init__(self) -> None:
        self._heard = 0

    def act(self, interrupt: Callable[[], None]) -> None:
        while self._heard:
            self._heard -= 1
            interrupt()

    @contextlib.contextmanager
    def heard(self) -> Iterator[None]:
        """An audit outlives its terminal, so a hang-up is ignored."""

        def hear(number: int, _: object) -> None:
            self._heard += number in _STOPPING

        on_main_thread = threading.current_thread() is threading.main_thread()
        with contextlib.ExitStack() as restoring:
            for number in (*_STOPPING, signal.SIGHUP) if on_main_thread else ():
                before = signal.signal(number, hear)
                restoring.callback(signal.signal, number, before or signal.SIG_DFL)
            yield


async def to_its_end(work: Coroutine[Any, Any, _Result], interrupt: Callable[[], None]) -> _Result:
    """Being cancelled is an interrupt, and is raised only once the work has wound down."""
    life, cancelled = asyncio.create_task(work), None
    while not life.done():
        try:
            await asyncio.wait([life])
        except asyncio.CancelledError as error:
            cancelled = error
            interrupt()
    if cancelled:
        raise cancelled
    return life.result()
