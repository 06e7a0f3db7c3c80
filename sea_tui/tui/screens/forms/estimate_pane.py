"""Shows how far the budget should reach, and who would receive text at what price."""

import asyncio
import math
import textwrap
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
        self._found: list[Estimate] = []
        self._supplies: dict[object, Supply | None] = {}

    async def show(self, *runs: Settings) -> None:
        """Several are a panel's. Raises `SeaError` for documents that cannot be audited so."""
        found = await self._supply(runs[0]) if runs else None
        try:
            self._found = await asyncio.to_thread(lambda: [estimate(each, found) for each in runs])
        except SeaError:
            self._found = []
        paid = any(at.price and at.price.output for each in self._found for at in each.parties)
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
        self._found = []
        self.redraw()

    def draw(self, width: int, height: int) -> list[Content]:
        if not self._found:
            return [Content.styled("None yet.", MUTED)]
        least = min(self._found, key=lambda each: each.questions or math.inf)
        lines = {"Reach" if len(self._found) == 1 else "Least reach": list(_reach(least))}
        for party in least.parties:
            several = party.role == "testee" and len(self._found) > 1
            lines |= _testees(self._found) if several else {party.role.title(): list(_party(party))}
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
    if found.trips:
        yield Content(counted(found.trips, "round trip"))
    yield Content("all " * found.runs_out + counted(found.passages, "passage"))
    yield Content(counted(found.calls, "call"))


def _testees(found: list[Estimate]) -> dict[str, list[Content]]:
    """A line for each place that gets text, so that a large panel takes few."""
    places: dict[str, dict[int, Party]] = {}
    for number, each in enumerate(found, 1):
        party = next(at for at in each.parties if at.role == "testee")
        places.setdefault("" if party.private else party.destination, {})[number] = party
    lines = {}
    for parties in places.values():
        dearest = max(parties.values(), key=lambda each: each.usd_a_passage)
        parts = list(_party(dearest))
        if len(parties) > 1 and dearest.private:
            parts[1:] = [safe_line(each.model) for each in parties.values()]
        elif len(parties) > 1:
            parts[1] = "up to " + parts[1]
        numbers = textwrap.shorten(" ".join(map(str, parties)), 6, placeholder="…")
        lines[f"Testee {numbers}"] = parts
    return lines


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
