"""Starts a retest of a run's findings."""

import asyncio
from pathlib import Path
from typing import cast

from textual.app import ComposeResult

from sea_tui.audit.rules import MOST_ASKINGS
from sea_tui.audit.settings import Caps, RetestMode
from sea_tui.engine import launch
from sea_tui.engine.retest import create_retest, retest_settings
from sea_tui.store.config import Table, to_table
from sea_tui.store.run import Run
from sea_tui.tui.screens.forms.model_fields import BudgetFields, ModelFields, check
from sea_tui.tui.screens.run_summaries import Summary
from sea_tui.tui.widgets.dialog import Dialog
from sea_tui.tui.widgets.fields import Radio, Row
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

    def fields(self) -> ComposeResult:
        yield self._testee
        yield Row("Mode", self._mode)
        yield self._budget

    async def perform(self) -> Path:
        # Left out, a key would be taken from the first run, though its field was emptied.
        emptied = dict.fromkeys(("base_url", "api_key_env", "price_in", "price_out"))
        table = {"testee": emptied | self._testee.pinned(), "budget": self._budget.table()}
        return await asyncio.to_thread(self._start, table, cast(RetestMode, self._mode.value))

    def _start(self, table: Table, mode: RetestMode) -> Path:
        with Run(self._folder, read_only=True) as source:
            check(retest_settings(source, table, mode))
            with create_retest(source, table, mode) as run:
                launch.spawn(run)
                return run.folder
