"""Asks for the budget with which an ended run goes on."""

from functools import partial
from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.dom import DOMNode

from sea_tui.api import jobs
from sea_tui.audit.budget import dollars, with_caps
from sea_tui.audit.settings import Caps
from sea_tui.errors import BadSetting
from sea_tui.store import panel
from sea_tui.tui.screens.forms.checks import AboutToRun
from sea_tui.tui.screens.forms.model_fields import BudgetFields
from sea_tui.tui.screens.run_summaries import Summary
from sea_tui.tui.shell.messages import open_panel_of, open_run
from sea_tui.tui.widgets.dialog import Dialog
from sea_tui.tui.widgets.prompts import Choice, Choose, put


def offer_to_resume(asker: DOMNode, entry: Path, summary: Summary) -> None:
    def resume(what: str) -> None:
        if what == "panel":
            open_panel_of(asker, entry, resume=True)
        else:
            put(asker, ResumeDialog(entry, summary), partial(open_run, asker))

    if folder := panel.holding(entry):
        hint = f"{entry.name} is one of the testees of the panel {folder.name}."
        choices = [
            Choice("panel", "The whole panel, so that the testees go on sharing questions", "p"),
            Choice("run", "This run alone", "a"),
        ]
        put(asker, Choose("Resume", hint, choices), resume)
    else:
        resume("run")


class ResumeDialog(Dialog[Path]):
    VERB = "Resume"
    WORKING = "Starting the engine…"
    INTERRUPTIBLE = False

    def __init__(self, entry: Path, summary: Summary) -> None:
        super().__init__(
            "Resume",
            f"{entry.name} has used {dollars(summary.usd)} and {summary.calls:,} calls. "
            "The budget is the run's total, so raise it to go further.",
        )
        self._entry, self._summary = entry, summary
        self._about_to_run = AboutToRun()

    def fields(self) -> ComposeResult:
        yield BudgetFields(self._summary.caps)
        yield self._about_to_run

    @work
    async def on_mount(self) -> None:
        await self._about_to_run.look(partial(jobs.resume, self._entry))

    async def perform(self) -> Path:
        summary, caps = self._summary, Caps(**self.query_one(BudgetFields).table())
        if with_caps(summary.caps, caps) != caps:
            field = "budget.usd" if caps.usd is None else "budget.calls"
            raise BadSetting(field, "a run's cap can be raised, but not removed")
        if summary.condition == "finished" and (caps.calls or summary.calls + 1) <= summary.calls:
            raise BadSetting("budget.calls", f"raise the calls above the {summary.calls:,} used")
        budget = None if caps == summary.caps else caps
        return await self._about_to_run.start(partial(jobs.resume, self._entry, budget=budget))
