"""The leads of a run that has tested none: clusters of its findings."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from textual.binding import Binding
from textual.content import Content

from sea_tui.api import analyses
from sea_tui.api.apart import apart
from sea_tui.tui.screens.results.area import BINDINGS as AREA_BINDINGS
from sea_tui.tui.screens.results.area import Area
from sea_tui.tui.screens.results.browser import Browser, Json, Part, share
from sea_tui.tui.screens.results.confirm import ConfirmDialog
from sea_tui.tui.screens.results.summarise import SummariseDialog
from sea_tui.tui.shell.messages import OpenRun, Subset, open_run
from sea_tui.tui.widgets.lines import BAD, BLANK, GOOD, MUTED, safe, safe_line, section, wrap
from sea_tui.tui.widgets.prompts import put
from sea_tui.wording import counted

_ORDERS: dict[str, Callable[[Json], float]] = {
    "overall": lambda area: area["rank"],
    "size": lambda area: -area["findings"],
    "error rate": lambda area: -area["error"]["interval"][0] if area["error"] else 0,
    "reach": lambda area: -area["reach"],
}


class ClustersScreen(Browser):
    BINDINGS = [
        Binding("f", "findings(False)", "findings", id="area.findings",
                tooltip="List its findings on the audit screen"),
        Binding("v", "findings(True)", "review", id="area.review", tooltip="Review its findings"),
        *AREA_BINDINGS,
        Binding("c", "confirm", "confirm", id="areas.confirm",
                tooltip="Test the leads on fresh questions, for a budget that you state"),
        Binding("s", "sort", "sort", id="areas.sort",
                tooltip="Rank by size, by error rate, by reach, or by all three"),
        Binding("m", "summarise", "summarise", id="areas.summarise",
                tooltip="Have an LLM describe each area's errors, for a budget that you state"),
    ]  # fmt: skip
    HELP_TITLE = "Leads"
    HELP = (
        "A lead is a cluster of findings, named from its own words. It is no weak area until fresh "
        "questions confirm it: its error rate is high by design, since the search went there to "
        "find errors. Reach counts the passages that its sources led to."
    )

    def __init__(
        self, folder: Path, read_only: bool, show_result: Callable[[str, Area], None]
    ) -> None:
        super().__init__(f"Leads of {folder.name}", "Clustering the findings…")
        self._folder, self._read_only = folder, read_only
        self._show_result = show_result
        self._found: Json = {}
        self._order = "overall"

    async def load(self) -> None:
        self._take(await apart(analyses.areas, self._folder))

    def _take(self, found: Json) -> None:
        self._found = found
        self._reader.label(subtitle="not confirmed: the search's error rates are high by design")
        self._rank()

    def _rank(self) -> None:
        areas, findings = self._found["areas"], self._found["findings"]
        ranked = sorted(areas, key=_ORDERS[self._order])
        self.show(
            [Part(_line(area), area["name"], partial(_body, area), area) for area in ranked],
            f"{counted(len(areas), 'lead')}, ranked {'by ' * (self._order != 'overall')}"
            + self._order,
            f"{counted(findings, 'finding')}, {self._found['scattered']:,} in no lead",
            f"No lead yet: this run has {counted(findings, 'finding')}, and no cluster among them.",
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        barred = action in ("summarise", "confirm") and self._read_only
        return not barred and super().check_action(action, parameters)

    def action_findings(self, review: bool) -> None:
        if area := self.selected:
            ids = set(area["question_ids"])
            subset = Subset(area["name"], lambda _, result: result.id in ids)
            self.app.post_message(OpenRun(self._folder, subset=subset, review=review))

    def action_result(self, name: str) -> None:
        if area := self.selected:
            self._show_result(name, Area(area["name"], area["id"] or area["name"]))

    def action_sort(self) -> None:
        orders = list(_ORDERS)
        self._order = orders[(orders.index(self._order) + 1) % len(orders)]
        self._rank()

    def action_confirm(self) -> None:
        put(self, ConfirmDialog(self._folder), partial(open_run, self, at_areas=True))

    def action_summarise(self) -> None:
        put(self, SummariseDialog(self._folder), self._take)


def _line(area: Json) -> Content:
    rate = f"{area['error']['rate']:.0%}" if area["error"] else "–"
    return Content.assemble(
        (f"{area['findings']:>4,}", "bold"),
        (" found", MUTED),
        f"{rate:>5}",
        (" wrong  ", MUTED),
        safe_line(area["name"]),
    )


def _body(area: Json, width: int) -> Iterator[Content]:
    figures = (
        f"{counted(area['findings'], 'finding')} on {counted(area['passages'], 'passage')} of "
        f"{counted(area['documents'], 'document')} · {share(area['error'])} wrong · "
        f"reach {area['reach']:,}"
    )
    yield from wrap(Content(figures), width)
    yield from wrap(safe_line(", ".join(area["keywords"]), MUTED), width)
    if area["summary"]:
        yield from section("The pattern, as an LLM sees it", width)
        yield from wrap(safe(area["summary"]), width)
    yield from section("Examples", width)
    for example in area["examples"]:
        yield from wrap(safe_line(example["input"]), width, "· ")
        answers = [
            safe_line(f"✓ {example['answer']}", GOOD),
            safe_line(f"✗ {example['mistake']}", BAD) if example["mistake"] else None,
            safe_line(example["title"], MUTED),
        ]
        yield from wrap(Content("   ").join(filter(None, answers)), width, "  ")
    yield from section("Source passages", width)
    for source in area["sources"]:
        about = " · ".join(filter(None, [counted(source["findings"], "finding"), source["origin"]]))
        yield from wrap(safe_line(source["title"], "bold") + "  " + safe_line(about, MUTED), width)
        yield from wrap(safe(source["text"]), width)
        yield BLANK
