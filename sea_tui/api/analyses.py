"""What runs show: weak areas, comparisons and the report. Nothing here runs a run's models,
unless summaries or a confirmation are asked for."""

import os
from collections.abc import Iterable
from pathlib import Path

from sea_tui.api.settings import Budget, Config, caps_of, table_of
from sea_tui.api.tables import Record
from sea_tui.audit.figures import rate_fields
from sea_tui.audit.leads import outlook
from sea_tui.audit.leads.view import base_rate, leads_of
from sea_tui.console import say
from sea_tui.errors import BadInput, SeaError
from sea_tui.reports import output
from sea_tui.store import catalogue, panel
from sea_tui.store.locations import AnyPath
from sea_tui.store.run import Run

BEST = 10  # areas that are summarised unless a limit is given
RANKS = ("overall", "size", "rate", "reach")


class PartlySummarised(SeaError):
    """Buying summaries failed. `result` has the areas, with the summaries that did come."""

    def __init__(self, cause: SeaError, result: Record) -> None:
        super().__init__(str(cause))
        self.exit_status, self.result = cause.exit_status, result


def areas(
    run: AnyPath,
    *,
    rank: str = "overall",
    limit: int | None = None,
    confirm: bool = False,
    summarise: bool = False,
    budget: Budget | None = None,
    generator: str | None = None,
    config: Config | None = None,
) -> Record:
    """The fields of `sea areas --json`."""
    if rank not in RANKS:
        raise BadInput(f"--rank must be one of {', '.join(RANKS)}")
    if limit is not None and limit < 1:
        raise BadInput("--limit must be at least 1")
    if confirm and (summarise or generator or config):
        raise BadInput("--confirm takes only --budget; ask for summaries once it is done")
    if not summarise and not confirm and (budget or generator or config):
        raise BadInput(
            "--budget is for --confirm, and with --generator and --config for summaries; "
            "add --confirm or --summarise"
        )
    if confirm:
        from sea_tui.api import confirming

        job = confirming.confirm(run, budget=budget, **getattr(run, "functions", {}))
        job.conclude(job.run_here(say))
    (source,) = _as_they_are([catalogue.find(run)])
    state, failure = source.state, None

    from sea_tui.analysis import atlas, summaries
    from sea_tui.analysis.areas import area_record, find_areas

    if summarise:
        from sea_tui.api import summarising

        table = table_of({"config": config, "generator": generator})
        settings = summarising.summary_settings(source, table, caps_of(budget))
    found = find_areas(state, atlas.survey(state, say), rank)
    if summarise and (best := [area for area in found[: limit or BEST] if area.findings]):
        failure = summarising.summarise(source, best, settings, say)
    shown = found[:limit]
    written = summaries.match(state, shown, summaries.bought(source.folder))
    result = {
        "run": source.name,
        "findings": state.tally.findings,
        "scattered": state.tally.findings - sum(len(area.findings) for area in found),
        "total": len(found),
        "confirmed": sum(area.confirmed for area in found),
        "conclusion": outlook.conclusion(state, leads_of(state)),
        "near_chance": outlook.near_chance(state),
        "could_have_missed": [each._asdict() for each in outlook.blind_spots(state)],
        "base_error": rate_fields(base_rate(state)),
        "areas": [
            area_record(state, area, place, summary.text if summary else None)
            for place, (area, summary) in enumerate(zip(shown, written, strict=True), 1)
        ],
    }
    if failure:
        raise PartlySummarised(failure, result)
    return result


def compare_runs(runs: Iterable[AnyPath]) -> Record:
    """Set runs side by side, earliest first. Gives the fields of `sea compare --json`."""
    opened = _as_they_are(runs)

    from sea_tui.analysis.compare import compare

    return compare(opened)


def side_by_side(runs: Iterable[AnyPath]) -> Record:
    """A panel's paired differences, transfer matrix, areas and costs."""
    from sea_tui.analysis import panel as analysis

    return analysis.side_by_side({run.name: run for run in _as_they_are(runs)})


def write_report(runs: Iterable[AnyPath], out: AnyPath | None) -> Path | None:
    """Write one offline HTML page, on stdout if there is no `out`. Several runs are compared."""
    path = output.target(out)
    if path is not None:
        output.check_target(path)
    opened = _as_they_are(runs)

    from sea_tui.reports.html.page import render

    output.write(path, [render(opened, say)])
    return path


def _as_they_are(runs: Iterable[AnyPath]) -> list[Run]:
    """Each run once."""
    found = {}
    for folder in panel.runs_named([runs] if isinstance(runs, str | os.PathLike) else runs):
        with Run(folder, read_only=True) as opened:
            found[opened.folder] = opened
    if not found:
        raise BadInput("name at least one run")
    return list(found.values())
