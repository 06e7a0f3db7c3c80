"""The runs of one report, and what their pages need to know of each other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from sea_tui.analysis.compare import compare, identity
from sea_tui.analysis.pages import find_pages
from sea_tui.analysis.records import Record
from sea_tui.audit.result import Result
from sea_tui.audit.settings import models_of
from sea_tui.reports.html.gallery import Album
from sea_tui.reports.html.paths import LocalPaths, short_name
from sea_tui.store import panel
from sea_tui.store.run import Run


class Bundle:
    """A run goes by its index, here and in the page's addresses."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.runs = runs
        self.comparison = compare(runs)
        self.panel = _members_of_a_panel(runs)
        self.pages = [find_pages(run.state) for run in runs]
        self.paths = LocalPaths(self._places(), self._origins())
        self.album = Album()
        self.labels = list(self._labels())
        self._results = [
            {identity(each): each for each in run.state.results.values()} for run in runs
        ]

    def source_of(self, index: int) -> int | None:
        """The audit that a retest repeats, if the report holds it."""
        source: int | None = self.comparison["runs"][index]["retest_of"]
        return source

    def elsewhere(self, index: int, result: Result) -> dict[int, Result]:
        """The same question in the other runs."""
        key = identity(result)
        return {
            other: results[key]
            for other, results in enumerate(self._results)
            if other != index and key in results
        }

    def _labels(self) -> Iterator[Record]:
        seen: Counter[str] = Counter()
        for index, (run, row) in enumerate(zip(self.runs, self.comparison["runs"], strict=True)):
            seen[run.name] += 1
            yield {
                "id": f"run{index}",
                "name": run.name if seen[run.name] == 1 else f"{run.name} ({seen[run.name]})",
                "testee": short_name(row["testee"]),
                "kind": {"audit": "audit", "closed": "retest"}.get(
                    row["mode"], f"{row['mode']} retest"
                ),
                "partial": row["partial"],
            }

    def _places(self) -> Iterator[str]:
        yield str(Path.home())
        for run in self.runs:
            settings, ready = run.state.settings, run.state.ready
            yield from (str(run.folder), settings.kb or "", ready.base if ready else "")
            yield settings.retest.of if settings.retest else ""
            yield from (*settings.prior, *settings.panel)
            for model in models_of(settings).values():
                yield from (model.model.partition(":")[2], model.folder or "")

    def _origins(self) -> Iterator[str]:
        for run, pages in zip(self.runs, self.pages, strict=True):
            yield from (node.pick.passage.document_origin for node in run.state.nodes.values())
            yield from (row["origin"] for row in pages.rows)


def _members_of_a_panel(runs: Sequence[Run]) -> list[int]:
    """Those of the first panel that has more than one run here."""
    homes = [panel.holding(run.folder) for run in runs]
    home = next((each for each in homes if each and homes.count(each) > 1), None)
    return [index for index, each in enumerate(homes) if home and each == home]
