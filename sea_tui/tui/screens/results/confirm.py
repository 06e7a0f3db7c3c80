"""Asks for the budget with which a run's leads are tested on fresh questions."""

from functools import partial
from pathlib import Path

from textual import work
from textual.app import ComposeResult

from sea_tui.api import confirming
from sea_tui.api.apart import apart
from sea_tui.audit.settings import Caps
from sea_tui.tui.screens.forms.checks import AboutToRun
from sea_tui.tui.screens.forms.model_fields import BudgetFields
from sea_tui.tui.widgets.dialog import Dialog

_SUGGESTED = Caps(calls=500)


class ConfirmDialog(Dialog[Path]):
    VERB = "Confirm"
    WORKING = "Gathering the leads…"
    INTERRUPTIBLE = False

    def __init__(self, folder: Path) -> None:
        super().__init__(
            "Confirm the leads",
            "Asks fresh random questions from each lead and from the whole base, to see which "
            "leads are weak areas. The budget is on top of what the run has spent.",
        )
        self._folder = folder
        self._budget, self._about_to_run = BudgetFields(_SUGGESTED), AboutToRun()

    def fields(self) -> ComposeResult:
        yield from (self._budget, self._about_to_run)

    @work
    async def on_mount(self) -> None:
        await self._about_to_run.look(partial(confirming.confirm, self._folder, budget=_SUGGESTED))

    async def perform(self) -> Path:
        budget = [
            f"{cap:f}usd" if unit == "usd" else f"{cap}calls"
            for unit, cap in self._budget.table().items()
        ]
        await self._about_to_run.shown(partial(confirming.confirm, self._folder, budget=budget))
        return Path(await apart(confirming.start, self._folder, budget))
