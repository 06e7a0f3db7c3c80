"""The engine's work in progress, and what came of the work that has ended."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from sea_tui.engine.call import Unaffordable
from sea_tui.engine.journal import Halted, Journal

Job = asyncio.Task[None]


class Jobs:
    """A job is listed under each question or passage that it serves."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.examining: dict[str, Job] = {}
        self.writing: dict[str, Job] = {}
        self.planning: dict[str, Job] = {}
        self.unaffordable: dict[str, str] = {}  # kinds of call, and why
        self.error: BaseException | None = None

    def running(self) -> list[Job]:
        return [*self.examining.values(), *self.writing.values(), *self.planning.values()]

    def start(self, jobs: dict[str, Job], keys: list[str], work: Coroutine[Any, Any, None]) -> None:
        def finished(job: Job) -> None:
            for key in keys:
                del jobs[key]
            self.finished(job)

        job = asyncio.create_task(work)
        job.add_done_callback(finished)
        jobs.update(dict.fromkeys(keys, job))
        if (activity := self._journal.state.activity) and not activity.until:
            self._journal.announce("")

    def finished(self, job: Job) -> None:
        error = None if job.cancelled() else job.exception()
        if isinstance(error, Unaffordable):
            self.unaffordable[error.purpose] = str(error)
        elif error and not isinstance(error, Halted):
            self.error = error
        self._journal.wake()
