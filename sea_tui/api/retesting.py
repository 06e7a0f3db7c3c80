"""What a retest asks, and of whom: from a run or a file, and flags."""

from collections.abc import Mapping
from typing import Any

from sea_tui.api.area_findings import findings_in
from sea_tui.api.settings import ModelFlags, table_of
from sea_tui.audit.settings import RetestMode
from sea_tui.engine.retest.files import of_file
from sea_tui.engine.retest.items import QuestionSet, Wanted, of_run
from sea_tui.engine.retest.setup import Retest, plan_retest
from sea_tui.errors import BadInput
from sea_tui.store import catalogue
from sea_tui.store.locations import AnyPath, user_path
from sea_tui.store.run import Run


class RetestFlags(ModelFlags, total=False):
    """The flags of `sea retest`."""

    mode: RetestMode | None
    all: bool
    approved_only: bool
    area: int | str | None
    kb: AnyPath | None
    fail_above: float | str | None
    baseline: AnyPath | None
    junit: AnyPath | None
    summary: AnyPath | None


def plan(source: AnyPath, flags: Mapping[str, Any]) -> Retest:
    table = table_of(flags, RetestFlags)
    if flags.get("kb") is None:
        table.pop("kb", None)  # an audit's config may name a base that CI does not have
    elif not user_path(flags["kb"]).exists():
        raise BadInput(f"there is no knowledge base, folder or file at {flags['kb']}")
    # A retest's own config may be used again, for its models and budget alone.
    table["retest"] = {"mode": flags.get("mode") or "closed"}
    if flags.get("fail_above") is not None:
        table["retest"]["fail_above"] = share_of(flags["fail_above"])
    questions = _questions(source)
    area = None if flags.get("area") is None else _area(questions, str(flags["area"]))
    wanted = Wanted(bool(flags.get("all")), bool(flags.get("approved_only")), area)
    baseline = None if flags.get("baseline") is None else _questions(flags["baseline"])
    return plan_retest(questions, table, wanted, baseline)


def share_of(rate: float | str) -> float:
    text = str(rate).strip()
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise BadInput(f"{text!r} is not a rate; write it as 0.2 or 20%")
    return share


def _questions(source: AnyPath) -> QuestionSet:
    path = user_path(source)
    if path.exists() and not path.is_dir():
        return of_file(path)
    try:
        folder = catalogue.find(source)
    except BadInput:
        raise BadInput(
            f"there is no run at or named {str(source)!r}, nor a file; `sea runs` lists the runs"
        ) from None
    with Run(folder, read_only=True) as run:
        return of_run(run)


def _area(source: QuestionSet, wanted: str) -> list[str]:
    if source.settings is None:
        raise BadInput("--area is for a run; a file has no areas")
    return findings_in(source.path, wanted)
