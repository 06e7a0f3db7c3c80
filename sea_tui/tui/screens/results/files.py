"""The dialogs that write a report or an export. Each gives back what to tell the person."""

import re
from pathlib import Path

from textual.app import ComposeResult

from sea_tui.api import analyses, exporting
from sea_tui.api.apart import apart
from sea_tui.tui.screens.results.area import Area
from sea_tui.tui.screens.results.other_runs import OtherRuns
from sea_tui.tui.widgets.dialog import Dialog
from sea_tui.tui.widgets.fields import Radio, Row
from sea_tui.tui.widgets.out_path import Target
from sea_tui.wording import quoted

_FORMATS = {
    "jsonl": "A line of JSON for each question, with every asking.",
    "csv": "A row for each question, safe to open in a spreadsheet.",
    "graphml": "The error DAG, for Gephi, Cytoscape or networkx.",
    "inspect": "A folder with a task for Inspect AI.",
    "lm-eval": "A folder with tasks for lm-evaluation-harness.",
    "promptfoo": "A folder with a config for promptfoo.",
}
_QUESTIONS = {
    "all": "Every question. Rejected ones stay out of the tasks.",
    "findings": "Only the questions that the testee reliably gets wrong.",
}
_REVIEWS = {"any": "Reviewed or not.", "approved": "Only what a person has approved."}


class ReportDialog(Dialog[str]):
    VERB = "Write"
    WORKING = "Writing the report…"

    def __init__(self, folder: Path) -> None:
        super().__init__("Report", f"One HTML file on {folder.name}, compared with any ticked run.")
        self._folder = folder

    def fields(self) -> ComposeResult:
        yield Row("File", _report_file(self._folder))
        yield OtherRuns(self._folder)

    async def perform(self) -> str:
        return await _write_report(self.query_one(OtherRuns).chosen, self.query_one(Target))


class PanelReportDialog(Dialog[str]):
    VERB, WORKING = ReportDialog.VERB, ReportDialog.WORKING

    def __init__(self, folder: Path) -> None:
        super().__init__("Report", "One HTML file: the testees side by side, then a page for each.")
        self._folder = folder

    def fields(self) -> ComposeResult:
        yield Row("File", _report_file(self._folder))

    async def perform(self) -> str:
        return await _write_report([self._folder], self.query_one(Target))


def _report_file(folder: Path) -> Target:
    return Target(f"{folder.name}.html", "It opens in a browser, offline.")


async def _write_report(runs: list[Path], target: Target) -> str:
    path = target.confirmed()
    await apart(analyses.write_report, runs, path)
    return f"Wrote {path}"


class ExportDialog(Dialog[str]):
    VERB = "Export"
    WORKING = "Exporting…"

    def __init__(self, folder: Path, area: Area | None = None) -> None:
        what = f"findings in {quoted(area.name)}" if area else f"questions of {folder.name}"
        super().__init__("Export", f"Take the {what} elsewhere.")
        self._folder, self._area = folder, area
        self._format = Radio("format", _FORMATS)
        self._questions = Radio("questions", _QUESTIONS)
        self._review = Radio("review", _REVIEWS)
        self._suggested = self._suggestion()
        self._target = Target(self._suggested, "Where to write it.")

    def fields(self) -> ComposeResult:
        yield Row("Format", self._format)
        if not self._area:
            yield Row("Questions", self._questions)
        yield Row("Review", self._review)
        yield Row("To", self._target)

    def _suggestion(self) -> str:
        kind = self._format.value
        part = "-" + "-".join(re.findall(r"\w+", self._area.name.lower())[:4]) if self._area else ""
        return f"{self._folder.name}{part}{'.' if kind in exporting.FILES else '-'}{kind}"

    def on_radio_changed(self) -> None:
        if self._target.value == self._suggested:
            self._target.show(self._suggestion())
            self._suggested = self._target.value

    async def perform(self) -> str:
        said: str = await apart(
            exporting.export,
            self._folder,
            self._target.confirmed(),
            format=self._format.value,
            findings_only=self._questions.value == "findings",
            approved_only=self._review.value == "approved",
            area=self._area.key if self._area else None,
        )
        return said
