"""Shows who would receive text, at what price, and how far the budget should reach."""

import asyncio

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from sea_tui.audit.budget import dollars
from sea_tui.audit.settings import Settings
from sea_tui.errors import SeaError
from sea_tui.models.estimate import Estimate, describe, estimate
from sea_tui.plain import plain


class EstimatePane(VerticalScroll, can_focus=False):
    DEFAULT_CSS = """
    EstimatePane {
        padding: 0 1; border: round $border-blurred; border-title-color: $foreground;
        scrollbar-size-vertical: 1;
    }
    """
    BORDER_TITLE = "Estimate"

    def compose(self) -> ComposeResult:
        yield Static()

    async def show(self, settings: Settings | None) -> None:
        try:
            # The first look at the list of prices takes most of a second.
            found = await asyncio.to_thread(estimate, settings) if settings else None
        except SeaError:
            found = None
        self.border_title = Content.assemble("Estimate", (_headline(found), "bold"))
        text = Content(plain(describe(found))) if found else Content()
        self.query_one(Static).update(text.highlight_regex(r"(?m)^\w+", style="$text-muted"))


def _headline(found: Estimate | None) -> str:
    """It stays in view when the details do not."""
    if found is None or found.questions is None:
        return ""
    cost = "at an unknown price" if found.usd is None else f"for {dollars(found.usd)}"
    return f": about {found.questions:,} questions{', free' if found.usd == 0 else ' ' + cost}"
