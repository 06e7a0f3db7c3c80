"""Starts a retest: of a run's questions or a file's, with a gate if one is wanted."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import cast

from textual import on, work
from textual.app import ComposeResult
from textual.widgets import Input, Label

from sea_tui.api import jobs
from sea_tui.api.retesting import RetestFlags
from sea_tui.audit.settings import RetestMode
from sea_tui.errors import BadInput, BadSetting
from sea_tui.store.config import to_table
from sea_tui.tui.screens.forms.checks import AboutToRun
from sea_tui.tui.screens.forms.model_fields import BudgetFields, ModelFields
from sea_tui.tui.screens.results.area import Area
from sea_tui.tui.screens.run_summaries import Summary
from sea_tui.tui.widgets.dialog import Dialog
from sea_tui.tui.widgets.fields import Entry, Paths, Radio, Row
from sea_tui.tui.widgets.prompts import TYPING_PAUSE
from sea_tui.wording import counted, quoted

_MODES = {
    "closed": "As in the audit: shows which findings hold, or carry over to another model.",
    "open-book": "With the passage: tells missing knowledge from ignoring the context.",
    "free-response": "With no options: the model must produce the answer itself.",
}
_WHICH = {
    "missed": "A run's findings, and the questions that it declined. All of a file's.",
    "all": "Those that it knew too, to see that they still hold.",
    "approved": "Only the findings that a person has approved.",
}


class RetestDialog(Dialog[Path]):
    """With no run, it asks the questions of a file."""

    VERB = "Start"
    WORKING = "Starting…"
    INTERRUPTIBLE = False

    def __init__(
        self, folder: Path | None = None, summary: Summary | None = None, area: Area | None = None
    ) -> None:
        what = "a file's questions"
        if folder and summary:
            what = f"the {counted(summary.findings, 'finding')} of {folder.name} again, or others"
        if area:
            what = f"the findings in {quoted(area.name)} again"
        super().__init__("Retest", f"Asks {what}, as a new run.")
        self._folder = folder
        testee = to_table(summary.settings)["testee"] if summary else {}
        self._testee = ModelFields("testee", testee, default=testee.get("model", ""))
        self._mode, self._which = Radio("mode", _MODES), Radio("which", _WHICH)
        if summary and not summary.findings:
            self._which.set_reactive(Radio.value, "all")
        self._budget = BudgetFields(otherwise="as needed")
        hint = "A CSV or JSON lines file with the columns question and answer."
        source = "this run, or a file" if folder else "a file"
        self._file = Entry("file", hint, "", source, Paths())
        self._area = Entry(
            "area",
            "The rank or name of one area of the run.",
            area.key if area else "",
            "every area",
        )
        hint = "Questions whose evidence has gone from this base or folder are set aside."
        self._documents = Entry("kb", hint, "", "not checked", Paths())
        hint = "A run or its export. The gate fails if the testee does worse, beyond noise."
        self._baseline = Entry("baseline", hint, "", "none", Paths())
        hint = "The gate fails if more than this share is not answered right, such as 20%."
        self._limit = Entry("fail_above", hint, "", "no limit")
        self._about_to_run = AboutToRun()

    def fields(self) -> ComposeResult:
        yield self._testee
        yield Row("Mode", self._mode)
        yield self._budget
        yield Row("Questions", self._file, Label("area"), self._area)
        yield Row("Which", self._which)
        yield Row("Documents", self._documents)
        yield Row("Baseline", self._baseline, Label("fail above"), self._limit)
        yield self._about_to_run

    @on(Input.Changed)
    @on(Radio.Changed)
    @work(exclusive=True, group="look")
    async def _look(self) -> None:
        await asyncio.sleep(TYPING_PAUSE)
        with suppress(BadInput):  # starting will name it
            # An area is slow to find, and changes nothing in what is run.
            await self._about_to_run.look(self._job(area=None))

    async def perform(self) -> Path:
        return await self._about_to_run.start(self._job(self._area.text()))

    def _job(self, area: str | None) -> Callable[[], jobs.Job]:
        if not (source := self._file.path() or self._folder):
            raise BadSetting("file", "name a file of questions")
        testee = self._testee.emptied | self._testee.pinned()
        flags = RetestFlags(
            config={"testee": testee, "budget": self._budget.table()},
            mode=cast(RetestMode, self._mode.value),
            all=self._which.value == "all",
            approved_only=self._which.value == "approved",
            area=area,
            kb=self._documents.path(),
            baseline=self._baseline.path(),
            fail_above=self._limit.share(),
        )
        return partial(jobs.retest, source, **flags)
