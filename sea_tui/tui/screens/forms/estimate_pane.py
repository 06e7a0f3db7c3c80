"""Shows how far the budget should reach, and who would receive text at what price."""

import asyncio
from collections.abc import Iterator
from urllib.parse import urlsplit

from textual.content import Content

from sea_tui.api.apart import apart
from sea_tui.api.supply import supply
from sea_tui.audit.budget import dollars
from sea_tui.audit.settings import CLOZE, Settings
from sea_tui.errors import SeaError
from sea_tui.models.estimate import Estimate, Party, Supply, estimate
from sea_tui.store.config import to_table
from sea_tui.tui.widgets.canvas import Canvas
from sea_tui.tui.widgets.lines import MUTED, fit, safe_line
from sea_tui.wording import counted


class EstimatePane(Canvas):
    DEFAULT_CSS = "EstimatePane { height: auto; padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__("Estimate")
        self._found: Estimate | None = None
        self._supplies: dict[object, Supply | None] = {}

    async def show(self, settings: Settings | None) -> None:
        """It raises `SeaError` for documents that cannot be audited as they are scoped."""
        found = await self._supply(settings) if settings else None
        try:
            self._found = await asyncio.to_thread(estimate, settings, found) if settings else None
        except SeaError:
            self._found = None
        paid = self._found and any(at.price and at.price.output for at in self._found.parties)
        self.label(subtitle="reasoning and long replies cost more" if paid else "")
        self.redraw()

    async def _supply(self, settings: Settings) -> Supply | None:
        key = settings.kb, settings.search, settings.questions, settings.generator.model == CLOZE
        if settings.kb and key not in self._supplies:
            self.clear()
            self.label(subtitle="sampling the documents…")
            try:
                found = await apart(supply, to_table(settings))
            finally:
                self.label(subtitle="")
            self._supplies[key] = found and Supply(*found)
        return self._supplies.get(key)

    def clear(self) -> None:
        self._found = None
        self.redraw()

    def draw(self, width: int, height: int) -> list[Content]:
        if self._found is None:
            return [Content.styled("None yet.", MUTED)]
        lines = {"Reach": list(_reach(self._found))}
        lines |= {party.role.title(): list(_party(party)) for party in self._found.parties}
        return [
            Content.styled(f"{label:<14}", MUTED) + fit(parts, width - 14, " · ")
            for label, parts in lines.items()
        ]


def _reach(found: Estimate) -> Iterator[Content]:
    if found.questions is None or found.passages is None or found.calls is None:
        yield Content("no cap applies: until the passages run out")
        return
    cost = "at an unknown price" if found.usd is None else f"for {dollars(found.usd)}"
    questions = f"about {counted(found.questions, 'question')}"
    yield Content.styled(f"{questions}, free" if found.usd == 0 else f"{questions} {cost}", "bold")
    yield Content("all " * found.runs_out + counted(found.passages, "passage"))
    yield Content(counted(found.calls, "call"))


def _party(party: Party) -> Iterator[Content]:
    if party.private:
        yield from (Content("stays on this computer"), safe_line(party.model))
        return
    price = party.price
    yield safe_line(urlsplit(party.url).netloc if party.url else party.destination)
    if price is None or price.free:
        yield Content("free" if price else "price unknown")
    elif not (price.input or price.output):
        yield Content(f"${price.per_call:g} a call")
    else:
        yield Content(f"${price.input:g} in, ${price.output:g} out")
    yield Content(f"gets {party.receives}")
    if price:
        yield safe_line(price.source, MUTED)
