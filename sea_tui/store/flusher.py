"""Makes a log's events survive a power cut, without holding up an event loop.

A flush takes milliseconds, and each paid call needs two. So the calls that wait together share one.
"""

import asyncio
import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from sea_tui.store.log import RunLog


class Flusher:
    def __init__(self, log: RunLog) -> None:
        self._log = log
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sea-flush")
        self._next: Future[None] | None = None

    def soon(self) -> Future[None]:
        """A flush of all that has been appended. One that has begun may have missed the latest."""
        if self._next is None or self._next.running() or self._next.done():
            self._next = self._thread.submit(self._flush)
        return self._next

    async def wait(self) -> None:
        await asyncio.shield(asyncio.wrap_future(self.soon()))

    def close(self) -> None:
        self._thread.shutdown(wait=False)

    def _flush(self) -> None:
        # SQLite holds no lock on this file, so closing it drops none. A log that has gone is the
        # anchor's to report.
        with suppress(FileNotFoundError), open(f"{self._log.path}-wal", "rb") as file:
            os.fsync(file)
