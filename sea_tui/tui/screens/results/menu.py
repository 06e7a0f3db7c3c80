"""The way from a run to its results, the same on the home screen and the audit screen."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode

from sea_tui.tui.screens.results.area import Area
from sea_tui.tui.shell.keymap import key_for
from sea_tui.tui.shell.messages import open_run, tell
from sea_tui.tui.widgets.prompts import Choice, Choose, put

_RESULTS = {
    "areas": ("W", "weak areas", "Weak areas: those confirmed, and the leads"),
    "pages": ("D", "pages", "Pages to fix: the documents, by what went wrong"),
    "retest": ("T", "retest", "Retest: ask the findings again, of any model"),
    "compare": ("C", "compare", "Compare: what is fixed, new or shared in other runs"),
    "report": ("H", "report", "Report: one HTML file to read offline"),
    "export": ("E", "export", "Export: the questions as data, or as evaluation tasks"),
}

# For a screen whose `action_result` calls `show`.
BINDINGS = [
    Binding(key, f"result('{name}')", label, False, id=f"results.{name}", tooltip=about)
    for name, (key, label, about) in _RESULTS.items()
]


def choose(
    asker: DOMNode, folder: Path, then: Callable[[str], None], read_only: bool = False
) -> None:
    choices = [
        Choice(name, about, key_for(asker, f"results.{name}"))
        for name, (_, _, about) in _RESULTS.items()
        if not (read_only and name == "retest")
    ]
    put(asker, Choose(f"Results of {folder.name}", "", choices), then)


def show(
    asker: DOMNode, folder: Path, name: str, read_only: bool = False, area: Area | None = None
) -> None:
    # Imported here, so that the first frame does not wait for them.
    from sea_tui.tui.screens.results.clusters import ClustersScreen
    from sea_tui.tui.screens.results.compare import CompareDialog, CompareScreen
    from sea_tui.tui.screens.results.files import ExportDialog, ReportDialog
    from sea_tui.tui.screens.results.pages import PagesScreen

    app = asker.app
    if name == "areas":
        app.push_screen(
            ClustersScreen(
                folder, read_only, lambda then, of: show(app.screen, folder, then, read_only, of)
            )
        )
    elif name == "pages":
        app.push_screen(PagesScreen(folder))
    elif name == "compare":
        put(asker, CompareDialog(folder), lambda runs: app.push_screen(CompareScreen(runs)))
    elif name == "retest" and read_only:
        tell(app, "A retest would spend money, and this run was opened read-only.", "warning")
    elif name == "retest":
        asker.run_worker(_retest(app, folder, area), group="retest", exclusive=True)
    else:
        dialog = ReportDialog(folder) if name == "report" else ExportDialog(folder, area)
        put(asker, dialog, partial(_written, app))


def _written(app: App[object], said: str) -> None:
    """A task's message ends in the command that runs it, which must not fade away."""
    _, has_command, command = said.rpartition("\n")
    if has_command:
        choices = [Choice(command.strip(), "Copy the command", "y")]
        put(app, Choose("Exported", said, choices), app.copy_to_clipboard)
    else:
        tell(app, said)


async def _retest(app: App[object], folder: Path, area: Area | None) -> None:
    from sea_tui.tui.screens.results.retest import RetestDialog
    from sea_tui.tui.screens.run_summaries import Unreadable, summarise

    summary = await asyncio.to_thread(summarise, folder)
    if isinstance(summary, Unreadable):
        tell(app, summary.reason, "error")
    elif not summary.questions:
        tell(app, "This run has no questions to retest.", "warning")
    else:
        put(app, RetestDialog(folder, summary, area), partial(open_run, app))
