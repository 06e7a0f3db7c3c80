"""A run's documents, ranked by what went wrong."""

from contextlib import suppress
from typing import Any

from sea_tui.analysis.pages import find_pages, headline
from sea_tui.errors import BadInput
from sea_tui.store import config
from sea_tui.store.locations import AnyPath
from sea_tui.store.run import CONFIG, Run

_EXAMPLES = 20  # on a page


def pages(run: AnyPath, *, limit: int | None = None, examples: bool = False) -> dict[str, Any]:
    """`pages` is `sea pages --json`. A `limit` holds for those asked and, apart, for the rest."""
    if limit is not None and limit < 1:
        raise BadInput("--limit must be at least 1")
    with Run.open(run, read_only=True) as opened:
        found = find_pages(opened.state, _EXAMPLES * examples, _base_named(opened))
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


def _base_named(run: Run) -> str | None:
    """A run that kept no list of its pages needs its base, which its config may have followed."""
    with suppress(BadInput):
        return None if run.state.scope else config.read(run.folder / CONFIG).get("kb")
    return None
