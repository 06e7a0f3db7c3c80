"""Figures in words, alike in the terminal and the report."""

from sea_tui.analysis.records import Record, timestamp
from sea_tui.audit.listing import name_of

STYLES = {
    "before": "passage, then question",
    "after": "question, then passage",
    "highlighted": "passage with the evidence marked",
    "evidence": "the evidence alone",
    "instructed": "passage, and told to trust it",
}


def interval(rate: Record) -> str:
    low, high = rate["interval"]
    return f"{100 * low:.0f}-{high:.0%}"


def percent(rate: Record | None) -> str:
    """A rate as `rate_fields` gives it, with its interval."""
    return f"{rate['rate']:.0%} ({interval(rate)})" if rate else "-"


def correlation(found: Record | None) -> str:
    if found is None:
        return "-"
    low, high = found["interval"]
    return f"{found['value']:+.2f} ({low:+.2f} to {high:+.2f})"


def page_name(row: Record) -> str:
    """A row of `sea pages` goes by its origin, unless that is only a place in a table."""
    return name_of(row["origin"], row["title"]) or row["origin"] or "(untitled)"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def when(seconds: float) -> str:
    return timestamp(seconds)[:16].replace("T", " ") + " UTC"
