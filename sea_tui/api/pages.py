"""A run's documents, ranked by what went wrong."""

from typing import Any

from sea_tui.analysis.pages import find_pages, headline
from sea_tui.errors import BadInput
from sea_tui.store.locations import AnyPath
from sea_tui.store.run import Run

_EXAMPLES = 20  # on a page


def pages(run: AnyPath, *, limit: int | None = None, examples: bool = False) -> dict[str, Any]:
    """`pages` is `sea pages --json`. A `limit` holds for those asked and, apart, for the rest."""
    if limit is not None and limit < 1:
        raise BadInput("--limit must be at least 1")
    with Run.open(run, read_only=True) as opened:
        found = find_pages(opened.state, examples=_EXAMPLES * examples)
    silent = found.never_asked
    asked = found.rows[: len(found.rows) - len(silent)]
    return {
        "run": opened.name,
        "headline": headline(found),
        "note": found.note,
        "asked": len(asked),
        "never_asked": len(silent),
        "folders": found.folders[:limit],
        "pages": asked[:limit] + silent[:limit],
    }
