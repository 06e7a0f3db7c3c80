"""The earlier runs that a new audit starts from: typed, or ticked in a list."""

from collections.abc import Sequence
from pathlib import Path

from textual.app import ComposeResult

from sea_tui.errors import BadInput, BadSetting
from sea_tui.store import panel
from sea_tui.tui.screens.results.other_runs import OtherRuns
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.widgets.dialog import Dialog
from sea_tui.tui.widgets.fields import Entry, Paths
from sea_tui.tui.widgets.prompts import put


class PriorField(Entry):
    def __init__(self) -> None:
        hint = "Runs or panels, parted by commas. They lend their questions and guide the search."
        super().__init__("prior", hint, "", "", Paths())
        self._given: list[str] = []

    def on_mount(self) -> None:
        self.placeholder = f"none; {key_for(self, 'form.priors')} chooses among your runs"

    def show_runs(self, runs: Sequence[str]) -> None:
        self._given = list(runs)
        self.show(", ".join(runs))

    def folders(self) -> list[str]:
        names = self._given  # one that was given may hold a comma
        if self.value != ", ".join(names):
            names = [each.strip() for each in self.value.split(",") if each.strip()]
        try:
            return [str(each.resolve()) for each in panel.runs_named(names)]
        except BadInput as error:
            raise BadSetting("prior", str(error).partition(";")[0]) from None

    def choose(self) -> None:
        try:
            ticked = [Path(each) for each in self.folders()]
        except BadSetting:
            ticked = []
        put(self, PriorDialog(ticked), self.show_runs)


class PriorDialog(Dialog[list[str]]):
    VERB = "Use"

    def __init__(self, ticked: list[Path]) -> None:
        super().__init__(
            "Prior runs",
            "The audit reuses the ticked runs' questions and verdicts, and tries their weak areas "
            "first. They never enter its error rate, or confirm an area.",
        )
        self._ticked = ticked

    def fields(self) -> ComposeResult:
        yield OtherRuns(None, self._ticked)

    async def perform(self) -> list[str]:
        # By name where that finds it, which is shorter to read.
        runs = self.query_one(OtherRuns).ticked
        return [str(each) if Path(each.name).exists() else each.name for each in runs]
