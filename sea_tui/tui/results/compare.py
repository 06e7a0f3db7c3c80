"""Several runs side by side."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import ComposeResult
from textual.content import Content

from sea_tui.plain import one_line
from sea_tui.tui.forms.dialog import Dialog
from sea_tui.tui.forms.fields import Mistake
from sea_tui.tui.results.browser import Browser, Part, counted, muted, section, share
from sea_tui.tui.results.command import sea_json
from sea_tui.tui.results.other_runs import OtherRuns, in_order

Json = dict[str, Any]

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
        if not (others := self.query_one(OtherRuns).ticked):
            raise Mistake("runs", "tick at least one run; a retest makes a good comparison")
        return in_order(self._folder, others)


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
        found = await sea_json("compare", *self._runs)
        parts = [Part(Content(" Overview"), "Overview", partial(_joined, _overview, found))]
        for pair in found["pairs"]:
            title = f"{_number(pair['first'])} and {_number(pair['second'])}"
            counts = ", ".join(f"{len(pair[kind]):,} {kind}" for kind in _KINDS)
            line = Content.assemble(f" {title}  ", muted(counts))
            parts.append(Part(line, title, partial(_joined, _pair, found, pair)))
        self.show(parts, "Comparison")


def _joined(lines: Any, *arguments: Json) -> Content:
    return Content("\n").join(lines(*arguments))


def _number(index: int) -> str:
    return f"#{index + 1}"


def _run(found: Json, index: int) -> Content:
    run = found["runs"][index]
    about = muted(f"{run['mode']} · {run['name']}")
    return Content.assemble((_number(index), "bold"), f" {one_line(run['testee'])}  ", about)


def _overview(found: Json) -> Iterator[Content]:
    runs = found["runs"]
    for index, run in enumerate(runs):
        yield _run(found, index)
        rate = run["control_error"] and f" · {share(run['control_error'])} of random ones missed"
        yield Content(f"   {counted(run['findings'], 'finding')}{rate or ''}")
        for style, each in run["styles"].items():
            yield Content(f"   {one_line(style)}: {share(each)} right")
    yield section("Accuracy of each column's run on each row's findings")
    yield Content.styled("   " + "".join(f"{_number(i):>17}" for i in range(len(runs))), "bold")
    for index, rates in enumerate(found["accuracy"]):
        cells = "".join(f"{share(rate):>17}" for rate in rates)
        yield Content.assemble((f"{_number(index):<3}", "bold"), cells)
    for note in found["notes"]:
        yield Content("\n") + muted(note)


def _pair(found: Json, pair: Json) -> Iterator[Content]:
    first, second = pair["first"], pair["second"]
    yield from (_run(found, first), _run(found, second))
    yield Content(
        f"\n{counted(pair['common'], 'question')} in common, {pair['both_known']:,} known to both"
    )
    if correlation := pair["correlation"]:
        low, high = correlation["interval"]
        yield Content(f"Error correlation {correlation['value']:.2f} ({low:.2f} to {high:.2f})")
    if pair["note"]:
        yield muted(pair["note"])
    for kind, title in _KINDS.items():
        if questions := pair[kind]:
            yield section(f"{title.format(_number(first), _number(second))} ({len(questions):,})")
        for each in questions[:_LISTED]:
            answer = f"  ✓ {one_line(each['answer'])}", "$text-success"
            yield Content.assemble(f"· {one_line(each['input'])}", answer)
        if len(questions) > _LISTED:
            yield muted(f"and {len(questions) - _LISTED:,} more, which `sea compare --json` lists")
