"""Paces the calls to one model: fewer at once when it is overloaded, more as it recovers."""

import asyncio
import heapq
import itertools
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30.0


def backoff(attempt: int, retry_after: float | None = None) -> float:
    """Seconds to wait after failed attempt number `attempt`, counted from 0."""
    if retry_after is not None:
        return retry_after + random.uniform(0, 0.1)
    return min(_FIRST_WAIT * 2.0 ** min(attempt, 16), _LONGEST_WAIT) * random.uniform(0.75, 1)


class Limiter:
    def __init__(self, most: int) -> None:
        self._most = most
        self._window = float(most)
        self._busy = 0
        self._waiting: list[tuple[Any, int, asyncio.Future[None]]] = []
        self._arrivals = itertools.count()
        self._held_until = 0.0
        self._timer: asyncio.TimerHandle | None = None

    @property
    def limit(self) -> int:
        """How many calls may be in flight now."""
        return int(self._window)

    @asynccontextmanager
    async def slot(self, priority: Any = 0) -> AsyncIterator[None]:
        """Wait for a turn. The lowest priority goes first, and equals go in order of arrival."""
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (priority, next(self._arrivals), turn))
        self._admit()
        try:
            await turn
            yield
        finally:
            if turn.done() and not turn.cancelled():
                self._busy -= 1
                self._admit()

    def succeeded(self) -> None:
        self._window = min(self._window + 1 / self._window, self._most)
        self._admit()

    def overloaded(self, wait: float) -> None:
        """Halve the limit, and start no call for `wait` seconds."""
        now = time.monotonic()
        if now >= self._held_until:  # one burst of refusals halves it once
            self._window = max(self._window / 2, 1.0)
        self._held_until = max(self._held_until, now + wait)

    def _admit(self) -> None:
        if (hold := self._held_until - time.monotonic()) > 0:
            if self._timer is None:
                self._timer = asyncio.get_running_loop().call_later(hold, self._end_hold)
            return
        while self._waiting and self._busy < self.limit:
            turn = heapq.heappop(self._waiting)[2]
            if not turn.done():
                self._busy += 1
                turn.set_result(None)

    def _end_hold(self) -> None:
        self._timer = None
        self._admit()
