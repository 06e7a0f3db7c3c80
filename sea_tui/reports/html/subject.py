"""Everything that one run's page shows."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from sea_tui.analysis import atlas, summaries
from sea_tui.analysis.areas import Area, area_record, find_areas
from sea_tui.analysis.compare import mode_of
from sea_tui.analysis.records import Record, brief_record
from sea_tui.audit import figures
from sea_tui.audit.settings import models_of
from sea_tui.audit.state import RunState
from sea_tui.reports.html import charts, drawings
from sea_tui.reports.html.caveats import caveats
from sea_tui.reports.html.payload import payload
from sea_tui.store.run import Run

_AREAS_IN_FULL = 8
_SOURCES = 8


def subject(
    runs: Sequence[Run], index: int, comparison: Record, say: Callable[[str], None]
) -> Record:
    run = runs[index]
    state = run.state
    say(f"Analysing {run.name}")
    placed = atlas.survey(state, say)
    areas = find_areas(state, placed)
    written = summaries.match(state, areas, summaries.bought(run.folder))
    area_of = {node.id: rank for rank, area in enumerate(areas, 1) for node in area.nodes}
    numbers = {node.id: number for number, node in enumerate(placed.nodes)}
    summary = figures.summary(state, run.engine_alive())
    return {
        "index": index,
        "name": run.name,
        "state": state,
        "mode": mode_of(state),
        "base": _base_name(state),
        "summary": summary,
        "finding_rate": figures.rate_fields(figures.finding_rate(state)),
        "caveats": caveats(state, summary),
        "example": _example(state, areas),
        "areas": [
            area_record(state, area, rank, text.text if text else None)
            | {"author": text.model if text else None}
            for rank, (area, text) in enumerate(zip(areas, written, strict=True), 1)
        ],
        "areas_in_full": _AREAS_IN_FULL,
        "scattered": state.tally.findings - sum(len(area.findings) for area in areas),
        "steps": charts.findings_per_step(state),
        "curves": charts.findings_against_cost(state),
        "map": drawings.passage_map(placed, area_of, _AREAS_IN_FULL),
        "dag": drawings.dag(state, numbers, area_of),
        "sources": _sources(state, numbers),
        "numbers": numbers,
        "models": _models(state),
        "quality": _quality(state),
        "payload": payload(runs, index, placed.nodes, areas, area_of),
    }


def _base_name(state: RunState) -> str:
    if state.settings.kb is None:
        return "Python's documentation"
    return Path(state.settings.kb).name or state.settings.kb


def _example(state: RunState, areas: Sequence[Area]) -> Record | None:
    """A typical finding for the first screen: one that a person approved, or else a short one."""
    findings = areas[0].findings[:8] if areas else state.findings()[:8]
    if not findings:
        return None
    chosen = min(findings, key=lambda each: (each.review != "approved", len(each.draft.stem)))
    verdicts = chosen.verdicts()
    return brief_record(state, chosen) | {"wrong": verdicts.count("wrong"), "scored": len(verdicts)}


def _sources(state: RunState, numbers: dict[str, int]) -> list[Record]:
    dag = state.dag
    leading = sorted((each for each in numbers if dag.reach(each)), key=dag.reach, reverse=True)
    return [
        {
            "number": numbers[each],
            "title": state.nodes[each].title,
            "reach": dag.reach(each),
            "pi": dag.pi(each),
            "standing": dag.standing(each),
        }
        for each in leading[:_SOURCES]
    ]


def _models(state: RunState) -> list[Record]:
    """A report gets passed around, so of an endpoint it names only the host."""
    return [
        {
            "role": role,
            "model": model.model,
            "host": urlsplit(model.url or model.base_url or "").hostname,
            "prompted": bool(model.system_prompt),
            "int8": model.precision == "int8" and model.model.startswith("hf:"),
            "spend": state.ledger.roles[role],
        }
        for role, model in models_of(state.settings).items()
    ]


def _quality(state: RunState) -> Record:
    questions = state.results.values()
    reviews = [
        state.decisions[each.question.reviewed].event
        for each in questions
        if each.question.reviewed
    ]
    unscored = Counter(
        asking.note.partition(":")[0] or "unreadable"
        for each in questions
        for asking in each.askings
        if each.verdict(asking) == "unscored"
    )
    reasons = Counter(each.text for each in reviews if each.action == "reject" and each.text)
    return {
        "unscored": unscored.most_common(6),
        "reviewers": Counter(each.who for each in reviews).most_common(),
        "reasons": reasons.most_common(6),
        "edited": sum(each.question.edited is not None for each in questions),
        "spot_checks": figures.rate_fields(figures.human_pass_rate(state, spot_checks=True)),
    }
