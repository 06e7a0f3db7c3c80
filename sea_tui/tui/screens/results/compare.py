"""Several runs side by side."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content

from sea_tui.api import analyses
from sea_tui.api.apart import apart
from sea_tui.errors import BadInput
from sea_tui.plain import one_line
from sea_tui.tui.screens.results.browser import Browser, Json, Part, share
from sea_tui.tui.screens.results.other_runs import OtherRuns
from sea_tui.tui.widgets.dialog import Dialog
from sea_tui.tui.widgets.lines import BLANK, GOOD, MUTED, safe_line, section, wrap
from sea_tui.wording import counted

_LISTED = 100  # of each kind of question
_KINDS = {
    "fixed": "Fixed: findings of {0} that {1} gets right",
    "new": "New: findings of {1} that {0} gets right",
    "shared": "Shared: findings of both",
}


class CompareDialog(Dialog[list[Path]]):
    VERB = "Compare"

    def __init__(self, folder: Path) -> None:
        super().__init__("Compare", f"Choose the runs to set beside {folder.name}.")
        self._folder = folder

    def fields(self) -> ComposeResult:
        yield OtherRuns(self._folder)

    async def perform(self) -> list[Path]:
        if len(runs := self.query_one(OtherRuns).chosen) < 2:
            raise BadInput("tick at least one run; a retest makes a good comparison")
        return runs


class CompareScreen(Browser):
    HELP_TITLE = "Comparison"
    HELP = (
        "Runs are compared on the questions that both have decided. Each rate has its 95% "
        "interval in brackets."
    )

    def __init__(self, runs: list[Path]) -> None:
        super().__init__(f"Comparison of {len(runs)} runs", "Comparing…")
        self._runs = runs

    async def load(self) -> None:
        found = await apart(analyses.compare_runs, self._runs)
        parts = [Part(Content("Overview"), "Overview", partial(_overview, found))]
        for pair in found["pairs"]:
            title = f"{_name(found, pair['first'])} → {_name(found, pair['second'])}"
            counts = ", ".join(f"{len(pair[kind]):,} {kind}" for kind in _KINDS)
            line = safe_line(title) + Content.styled(f"  {counts}", MUTED)
            parts.append(Part(line, title, partial(_pair, found, pair)))
        self.show(parts, "Comparison")


def _name(found: Json, index: int) -> str:
    """With its date, if another has the same name."""
    runs = found["runs"]
    name = runs[index]["name"]
    shared = sum(each["name"] == name for each in runs) > 1
    return one_line(f"{name} ({_date(runs[index])})" if shared else name)


def _date(run: Json) -> str:
    return f"{datetime.fromisoformat(run['started']).astimezone():%Y-%m-%d %H:%M}"


def _run(found: Json, index: int, width: int) -> list[Content]:
    run = found["runs"][index]
    about = safe_line(f"{run['mode']} · {_date(run)}", MUTED)
    return wrap(
        Content("  ").join([safe_line(run["name"], "bold"), safe_line(run["testee"]), about]), width
    )


def _overview(found: Json, width: int) -> Iterator[Content]:
    runs = found["runs"]
    for index, run in enumerate(runs):
        yield from _run(found, index, width)
        rate = run["control_error"] and f" · {share(run['control_error'])} of random ones missed"
        yield Content(f"  {counted(run['findings'], 'finding')}{rate or ''}")
        for style, each in run["styles"].items():
            yield Content(f"  {one_line(style)}: {share(each)} right")
    for finder, rates in enumerate(found["accuracy"]):
        if any(rates):
            yield from section(f"Right on the findings of {_name(found, finder)}", width)
        for index, rate in enumerate(rates):
            if rate:
                testee = safe_line(runs[index]["testee"], MUTED)
                line = safe_line(_name(found, index)) + "  " + testee
                yield from wrap(line, width, f"{share(rate):>15}  ")
    yield BLANK
    for note in found["notes"]:
        yield from wrap(safe_line(note, MUTED), width)


def _pair(found: Json, pair: Json, width: int) -> Iterator[Content]:
    first, second = pair["first"], pair["second"]
    yield from (*_run(found, first, width), *_run(found, second, width), BLANK)
    common = counted(pair["common"], "question")
    yield Content(f"{common} in common, {pair['both_known']:,} known to both")
    if correlation := pair["correlation"]:
        low, high = correlation["interval"]
        yield Content(f"Error correlation {correlation['value']:.2f} ({low:.2f} to {high:.2f})")
    if pair["note"]:
        yield from wrap(safe_line(pair["note"], MUTED), width)
    for kind, title in _KINDS.items():
        if questions := pair[kind]:
            named = title.format(_name(found, first), _name(found, second))
            yield from section(f"{named} ({len(questions):,})", width)
        for each in questions[:_LISTED]:
            answer = safe_line(f"✓ {each['answer']}", GOOD)
            yield from wrap(safe_line(each["input"]) + "  " + answer, width, "· ")
        if (more := len(questions) - _LISTED) > 0:
            yield Content.styled(f"and {more:,} more, which `sea compare --json` lists", MUTED)
