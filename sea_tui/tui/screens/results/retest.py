"""Starts a retest of a run's findings."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import cast

from textual import on, work
from textual.app import ComposeResult
from textual.widgets import Input

from sea_tui.api import jobs
from sea_tui.audit.rules import MOST_ASKINGS
from sea_tui.audit.settings import Caps, RetestMode
from sea_tui.errors import BadInput
from sea_tui.store.config import to_table
from sea_tui.tui.screens.forms.checks import AboutToRun
from sea_tui.tui.screens.forms.model_fields import BudgetFields, ModelFields
from sea_tui.tui.screens.run_summaries import Summary
from sea_tui.tui.widgets.dialog import Dialog
from sea_tui.tui.widgets.fields import Radio, Row
from sea_tui.tui.widgets.prompts import TYPING_PAUSE
from sea_tui.wording import counted

_MODES = {
    "closed": "As in the audit: shows which findings hold, or carry over to another model.",
    "open-book": "With the passage: tells missing knowledge from ignoring the context.",
    "free-response": "With no options: the model must produce the answer itself.",
}


class RetestDialog(Dialog[Path]):
    VERB = "Start"
    WORKING = "Starting…"
    INTERRUPTIBLE = False

    def __init__(self, folder: Path, summary: Summary) -> None:
        super().__init__(
            "Retest",
            f"Asks the {counted(summary.findings, 'finding')} of {folder.name} again, each up to "
            f"{MOST_ASKINGS} times, as a new run with a budget of its own.",
        )
        self._folder = folder
        testee = to_table(summary.settings)["testee"]
        self._testee = ModelFields("testee", testee, default=testee["model"])
        self._mode = Radio("mode", _MODES)
        self._budget = BudgetFields(Caps(calls=2 * MOST_ASKINGS * summary.findings))
        self._about_to_run = AboutToRun()

    def fields(self) -> ComposeResult:
        yield self._testee
        yield Row("Mode", self._mode)
        yield self._budget
        yield self._about_to_run

    @on(Input.Changed)
    @on(Radio.Changed)
    @work(exclusive=True, group="look")
    async def _look(self) -> None:
        await asyncio.sleep(TYPING_PAUSE)
        with suppress(BadInput):  # starting will name it
            await self._about_to_run.look(self._job())

    async def perform(self) -> Path:
        return await self._about_to_run.start(self._job())

    def _job(self) -> Callable[[], jobs.Job]:
        testee = self._testee.emptied | self._testee.pinned()
        table = {"testee": testee, "budget": self._budget.table()}
        mode = cast(RetestMode, self._mode.value)
        return partial(jobs.retest, self._folder, config=table, mode=mode)
