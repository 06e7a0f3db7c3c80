"""Takes a run's questions elsewhere: as a table, a graph, or a task for an evaluation tool."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict, Unpack, get_args

from sea_tui.analysis.records import question_record
from sea_tui.api.area_findings import findings_in
from sea_tui.audit.events import Arm
from sea_tui.audit.result import Result, Status
from sea_tui.errors import BadInput
from sea_tui.reports import output
from sea_tui.reports.exports import inspect_ai, junit, lm_eval, promptfoo, tables
from sea_tui.reports.exports.pictures import Enclosures
from sea_tui.reports.exports.selection import Selection
from sea_tui.reports.exports.tasks import Task, samples
from sea_tui.store.locations import AnyPath
from sea_tui.store.run import Run

FILES = ("jsonl", "csv", "graphml")
TASKS = {"inspect": inspect_ai.task, "lm-eval": lm_eval.task, "promptfoo": promptfoo.task}
FOR_CI = {"junit": junit.junit, "summary": junit.summary}
FORMATS = (*FILES, *TASKS, *FOR_CI)


class Filters(TypedDict, total=False):
    """A question must pass all that are given."""

    findings_only: bool
    approved_only: bool
    grounded_only: bool
    status: str | Sequence[str] | None
    arm: str | Sequence[str] | None
    match: str
    area: int | str | None


def select(
    run: AnyPath,
    *,
    findings_only: bool = False,
    approved_only: bool = False,
    grounded_only: bool = False,
    status: str | Sequence[str] | None = None,
    arm: str | Sequence[str] | None = None,
    match: str = "",
    area: int | str | None = None,
) -> Selection:
    statuses = _among(get_args(Status), status, "status") + ("finding",) * findings_only
    arms = _among(get_args(Arm), arm, "arm")
    ids = None if area is None else frozenset(findings_in(run, area))
    return Selection(statuses, arms, approved_only, grounded_only, match, ids)


def _among(known: Sequence[str], given: str | Sequence[str] | None, flag: str) -> tuple[str, ...]:
    chosen = (given,) if isinstance(given, str) else tuple(given or ())
    if not set(chosen) <= set(known):
        raise BadInput(f"--{flag} must be one of {', '.join(known)}")
    return chosen


def export(
    run: AnyPath, out: AnyPath | None, *, format: str | None = None, **filters: Unpack[Filters]
) -> str:
    """Write to `out`, or else to stdout. Gives what to tell the person about it."""
    path, selection = output.target(out), select(run, **filters)
    suffix = path.suffix.lower().removeprefix(".") if path else ""
    (kind,) = _among(FORMATS, format or (suffix if suffix in FILES else "jsonl"), "format")
    with Run.open(run, read_only=True) as opened:
        state = opened.state
    if kind in FOR_CI:
        if selection != Selection() or not state.settings.retest:
            raise BadInput(f"{kind} is for a whole retest; choose its questions with `sea retest`")
        output.write(path, [FOR_CI[kind](opened.name, state)])
        return f"Wrote {path}" if path else ""
    results = selection.questions(state)
    if kind in TASKS:
        rows = samples(opened, results)
        return _write_task(TASKS[kind](rows), path, f"{len(rows):,} questions")
    sifted = bool(selection.statuses or selection.approved or selection.ids)
    if kind == "graphml":
        from sea_tui.reports.exports.graphml import graphml

        output.write(path, [graphml(state, {result.passage for result in results})])
    elif said := _write_table(opened, results, kind, path, sifted=sifted):
        return said
    if path is None:
        return ""
    return f"Wrote {path}" if results else f"Wrote {path}, but no question was selected"


def _write_table(
    run: Run, results: Sequence[Result], kind: str, out: Path | None, *, sifted: bool
) -> str:
    """Gives what to say of its pictures, if it has any."""
    shown = (run.state.passage_of(each).picture for each in results)
    enclosed = Enclosures(run.folder, shown, None if output.is_stream(out) else out)
    records = enclosed.named_in(
        (question_record(run.state, each) | {"sifted": sifted} for each in results),
        inline=kind == "jsonl",  # a cell of a spreadsheet could not hold one
    )
    if kind == "jsonl":
        lines = tables.json_lines(records)
    else:
        most = max((len(each.draft.choices) for each in results), default=0)
        lines = tables.csv_lines(records, mark=bool(out), options=most, pictures=bool(enclosed))
    if out and enclosed.folder:
        output.write_files({out: lines, **enclosed.files()})
        return f"Wrote {out}, and its pictures to {enclosed.folder}"
    output.write(out, lines)
    left = enclosed and kind == "csv"
    return f"Its pictures stay in {run.folder}; give --out FILE to take them along" if left else ""


def _write_task(task: Task, out: Path | None, what: str) -> str:
    if out is None:
        suffix, text = next(iter(task.alone.items()))
        output.write(None, [text])
        return f"Save these {what} as a {suffix} file, or give --out FOLDER for a task to run"
    if out.suffix.lower() in task.alone and not out.is_dir():
        output.write(out, [task.alone[out.suffix.lower()]])
        main = out
    elif out.is_file():
        suffixes = " or ".join(task.alone)
        raise BadInput(f"{out} is a file; give --out a folder, or a name that ends in {suffixes}")
    else:
        output.write_files({out / name: [text] for name, text in task.folder.items()})
        main = out / task.main
    if main.suffix.lower() == ".jsonl":
        return f"Wrote {what} to {out}; give --out a folder for a task to run"
    file, folder = shlex.quote(str(main)), shlex.quote(str(main.parent))
    return f"Wrote {what} to {out}. Run them with:\n{task.command.format(file=file, folder=folder)}"
