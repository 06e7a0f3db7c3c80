"""The page that a panel's report opens with: its testees side by side."""

import math

from sea_tui.analysis.panel import side_by_side
from sea_tui.analysis.records import Record
from sea_tui.audit import team
from sea_tui.audit.leads.outlook import near_chance
from sea_tui.reports import panel_wording as says
from sea_tui.reports.html.bundle import Bundle
from sea_tui.reports.panel_text import cost

_DOUBTS_SHOWN = 30
_ROUND = 5  # points, at a multiple of which the chart of differences ends


def panel_page(bundle: Bundle, subjects: list[Record]) -> Record | None:
    """`subjects` are the pages of all the report's runs."""
    if not bundle.panel:
        return None
    pages = [subjects[index] for index in bundle.panel]
    together = side_by_side({subjects[at]["name"]: bundle.runs[at] for at in bundle.panel})
    gaps = says.gaps(together)
    testees = [
        each | {"page": page, "cost": cost(each), "guesses": bool(near_chance(page["state"]))}
        for each, page in zip(together["testees"], pages, strict=True)
    ]
    findings = {each.id: each for page in pages for each in page["state"].findings()}
    return together | {
        "testees": testees,
        "conclusion": says.conclusion(together),
        "gaps": gaps,
        "chart": _chart(gaps),
        "correlations": says.correlations(together),
        "areas": [_area(each, testees) for each in together["areas"]],
        "doubts": says.doubts(together),
        "doubts_shown": [_doubt(each, pages) for each in together["doubted"][:_DOUBTS_SHOWN]],
        "findings": len(findings),
        "verified": team.standings(list(findings.values()))["verified"],
        "questions": len({id for page in pages for id in page["state"].results}),
        "uses": sum(len(page["state"].results) for page in pages),
    }


def _chart(gaps: list[says.Gap]) -> Record:
    """One scale for all, with each place as a share of its width."""
    low = _ROUND * math.floor(min((gap.low for gap in gaps), default=0) / _ROUND)
    high = _ROUND * math.ceil(max((gap.high for gap in gaps), default=0) / _ROUND)
    low, high = min(low, -_ROUND), max(high, _ROUND)

    def at(points: float) -> float:
        return (points - low) / (high - low)

    rows = [{"rate": at(gap.points), "interval": [at(gap.low), at(gap.high)]} for gap in gaps]
    return {"low": low, "high": high, "zero": {"rate": at(0)}, "rows": rows}


def _area(area: Record, testees: list[Record]) -> Record:
    """With each testee's own card for it, where it has one."""
    cards = [
        next((card for card in testee["page"]["areas"] if card["key"] == standing["id"]), None)
        for testee, standing in zip(testees, area["testees"], strict=True)
    ]
    whose = says.confirmed_in(area, [each["name"] for each in testees])
    return area | {"cards": cards, "whose": whose}


def _doubt(doubt: Record, pages: list[Record]) -> Record:
    """With a page that lists the question, if any does."""
    listing = (
        page["id"]
        for page in pages
        if (result := page["state"].results.get(doubt["id"])) and result.status == "finding"
    )
    return doubt | {"page": next(listing, None)}
