"""Pages to fix, as many as a reader can use."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sea_tui.analysis.pages import Pages, headline
from sea_tui.analysis.records import Record
from sea_tui.audit.listing import page_of
from sea_tui.audit.state import RunState
from sea_tui.reports.html.listing import Listed
from sea_tui.reports.html.paths import LocalPaths
from sea_tui.reports.wording import page_name

_MOST_ROWS = 100
_MOST_FOLDERS = 5


def pages_to_fix(
    state: RunState, pages: Pages, questions: Sequence[Listed], paths: LocalPaths
) -> Record:
    inner = [row for row in pages.folders if not paths.above_a_source(row["folder"])]
    pages = replace(pages, folders=inner)
    listed = Counter(page_of(state.passage_of(each.result)) for each in questions)
    troubled = [row for row in pages.rows if row["score"] > 0]
    silent = pages.never_asked

    def shown(rows: Sequence[Record]) -> list[Record]:
        names = map(page_name, rows[:_MOST_ROWS])
        return [
            row | {"name": paths.origin(name), "listed": listed[name]}
            for row, name in zip(rows, names, strict=False)
        ]

    return {
        "headline": [paths.message(each) for each in headline(pages)],
        "troubled": shown(troubled),
        "troubled_count": len(troubled),
        "silent": shown(silent),
        "silent_count": len(silent),
        "folders": [
            row | {"folder": paths.origin(row["folder"])}
            for row in pages.folders[:_MOST_FOLDERS]
            if row["score"] > 0
        ],
    }
