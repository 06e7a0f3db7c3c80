"""Asks for the budget with which an ended run goes on."""

import asyncio
from pathlib import Path

from textual.app import ComposeResult

from sea_tui.audit.budget import dollars, with_caps
from sea_tui.audit.settings import Caps
from sea_tui.engine import launch
from sea_tui.store.run import Run
from sea_tui.tui.screens.forms.model_fields import BudgetFields
from sea_tui.tui.screens.run_summaries import Summary
from sea_tui.tui.widgets.dialog import Dialog
from sea_tui.tui.widgets.fields import Mistake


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

    def fields(self) -> ComposeResult:
        yield BudgetFields(self._summary.caps)

    async def perform(self) -> Path:
        summary, caps = self._summary, Caps(**self.query_one(BudgetFields).table())
        if with_caps(summary.caps, caps) != caps:
            field = "budget.usd" if caps.usd is None else "budget.calls"
            raise Mistake(field, "a run's cap can be raised, but not removed")
        if summary.condition == "finished" and (caps.calls or summary.calls + 1) <= summary.calls:
            raise Mistake("budget.calls", f"raise the calls above the {summary.calls:,} used")
        await asyncio.to_thread(self._spawn, None if caps == summary.caps else caps)
        return self._entry

    def _spawn(self, caps: Caps | None) -> None:
        with Run(self._entry) as run:
            launch.spawn(run, caps)
