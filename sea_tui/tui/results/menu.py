"""The way from a run to its results, by a menu and by the command palette."""

import asyncio
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding
from textual.content import Content
from textual.screen import ModalScreen

from sea_tui.plain import one_line, plain
from sea_tui.tui.forms.options import Options
from sea_tui.tui.keymap import key_for
from sea_tui.tui.summaries import Unreadable, summarise


class _Result(NamedTuple):
    title: str
    about: str
    writes: bool = False


_RESULTS = {
    "areas": _Result("Weak areas", "The findings in named clusters, worst first"),
    "retest": _Result("Retest", "Ask the findings again, of this model or another", writes=True),
    "compare": _Result("Compare", "What is fixed, new or shared between runs"),
    "report": _Result("Report", "One HTML file to read offline and pass on"),
    "export": _Result("Export", "The questions as data, or as tasks for other tools"),
}


def open_run(app: App[Any], folder: Path | None) -> None:
    """Show a run's audit screen. A dialog that was cancelled gives no folder."""
    if folder is not None:
        cast(Any, app).open_run(folder)


def open_results(app: App[Any], folder: Path, read_only: bool = False) -> None:
    app.push_screen(ResultsMenu(folder, read_only), partial(_open, app, folder))


def commands(app: App[Any], folder: Path, read_only: bool = False) -> Iterator[SystemCommand]:
    for name, result in _offered(read_only).items():
        yield SystemCommand(result.title, result.about, partial(_open, app, folder, name))


def _offered(read_only: bool) -> dict[str, _Result]:
    return {name: each for name, each in _RESULTS.items() if not (read_only and each.writes)}


def _open(app: App[Any], folder: Path, name: str | None) -> None:
    if name is not None:
        app.run_worker(_show(app, folder, name), group="results", exclusive=True)


async def _show(app: App[Any], folder: Path, name: str) -> None:
    from sea_tui.tui.results.areas import AreasScreen
    from sea_tui.tui.results.compare import CompareDialog, CompareScreen
    from sea_tui.tui.results.files import ExportDialog, ReportDialog

    if name == "areas":
        app.push_screen(AreasScreen(folder))
    elif name == "compare":
        if runs := await app.push_screen_wait(CompareDialog(folder)):
            app.push_screen(CompareScreen(runs))
    elif name == "retest":
        await _retest(app, folder)
    else:
        dialog = ReportDialog if name == "report" else ExportDialog
        if said := await app.push_screen_wait(dialog(folder)):
            app.notify(plain(said), title=_RESULTS[name].title, timeout=15, markup=False)


async def _retest(app: App[Any], folder: Path) -> None:
    from sea_tui.tui.results.retest import RetestDialog

    summary = await asyncio.to_thread(summarise, folder)
    if isinstance(summary, Unreadable):
        app.notify(plain(summary.reason), severity="error", markup=False)
    elif not summary.findings:
        app.notify("This run has no findings to retest.", severity="warning")
    else:
        open_run(app, await app.push_screen_wait(RetestDialog(folder, summary)))


class ResultsMenu(ModalScreen[str | None]):
    DEFAULT_CSS = """
    ResultsMenu { align: center middle; }
    ResultsMenu > Options {
        width: 72; max-width: 100%; height: auto; padding: 1 1; border-title-style: bold;
    }
    """
    BINDINGS = [
        *(
            Binding(key, f"choose('{name}')", each.title, id=f"results.{name}", tooltip=each.about)
            for key, (name, each) in zip("wtcre", _RESULTS.items(), strict=True)
        ),
        Binding("escape,q", "dismiss", "close", id="results.close", tooltip="Close this menu"),
    ]
    HELP_TITLE = "Results"

    def __init__(self, folder: Path, read_only: bool) -> None:
        super().__init__()
        self._folder, self._results = folder, _offered(read_only)

    def compose(self) -> ComposeResult:
        options = Options(
            *(
                Content.assemble(
                    (f" {key_for(self, f'results.{name}'):<3}", "bold $text-accent"),
                    f"{result.title:<12}",
                    (result.about, "$text-muted"),
                )
                for name, result in self._results.items()
            )
        )
        options.border_title = Content(f"Results of {one_line(self._folder.name)}")
        options.border_subtitle = Content(f"{key_for(self, 'results.close')} close")
        yield options

    def on_option_list_option_selected(self, event: Options.OptionSelected) -> None:
        self.dismiss(list(self._results)[event.option_index])

    def action_choose(self, name: str) -> None:
        if name in self._results:
            self.dismiss(name)
