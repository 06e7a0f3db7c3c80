"""A run as a row of the list, and in detail."""

import time
from pathlib import Path

from textual.content import Content

from sea_tui.audit.budget import describe_caps, dollars
from sea_tui.audit.settings import Settings
from sea_tui.plain import one_line
from sea_tui.tui.screens.run.condition import reviewed
from sea_tui.tui.screens.run.header import MARKS
from sea_tui.tui.screens.run_summaries import Summary, Unreadable
from sea_tui.tui.widgets.columns import Column, Columns
from sea_tui.tui.widgets.lines import MUTED, safe, safe_line, wrap
from sea_tui.wording import counted

_COLUMNS = Columns(
    "Run",
    Column("State", 13),
    Column("Testee", 26, 128),
    Column("Documents", 16, 148),
    Column("Strategy", 13, 104),
    Column("Findings", 8, 44, figure=True),
    Column("Calls", 8, 88, figure=True),
    Column("Spent", 9, 70, figure=True),
    Column("Updated", 10, 58, figure=True),
)

Known = Summary | Unreadable | None  # None: not read yet


def heading(width: int) -> Content:
    return _COLUMNS.heading(width)


def row(entry: Path, known: Known, width: int) -> Content:
    cells = {"State": _state(known)}
    if isinstance(known, Summary):
        texts = {
            "Testee": known.settings.testee.model,
            "Documents": Path(_subject(known)).name,
            "Strategy": _method(known),
            "Findings": f"{known.findings:,}",
            "Calls": f"{known.calls:,}",
            "Spent": _spent(known),
            "Updated": _ago(time.time() - known.updated_at),
        }
        cells |= {title: Content(one_line(text)) for title, text in texts.items()}
    in_panel = isinstance(known, Summary) and bool(known.settings.panel)
    tag = Content.styled("in panel" * in_panel, MUTED)
    return _COLUMNS.line(Content(one_line(entry.name)), cells, width, tag)


def _state(known: Known) -> Content:
    if known is None:
        return Content.styled("… reading", MUTED)
    word: str = known.condition if isinstance(known, Summary) else "unreadable"
    if isinstance(known, Summary) and known.partial and word != "failed":
        word = "partial"
    glyph, style = MARKS[word]
    return Content.styled(f"{glyph} {word}", style)


def _subject(summary: Summary) -> str:
    settings = summary.settings
    return settings.retest.of if settings.retest else settings.kb or "Python's docs"


def _method(summary: Summary) -> str:
    settings = summary.settings
    return settings.retest.mode if settings.retest else settings.search.strategy


def _spent(summary: Summary) -> str:
    if summary.unpriced:
        return f"{dollars(summary.usd)}+" if summary.usd else "unpriced"
    return dollars(summary.usd)


def _company(settings: Settings) -> str:
    """The runs that it draws on."""
    said = f" · guided by {counted(len(settings.prior), 'earlier run')}" * bool(settings.prior)
    for peer in settings.panel[:1]:
        said += f" · one of {len(settings.panel) + 1} in the panel {Path(peer).parent.name}"
    return said


def _ago(seconds: float) -> str:
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= length:
            return f"{int(seconds // length)} {unit} ago"
    return "just now"


def detail(known: Known, width: int) -> list[Content]:
    if not isinstance(known, Summary):
        return [_state(known), *wrap(safe(known.reason if known else ""), width)]
    settings, rate = known.settings, known.rate
    how = _method(known)
    if settings.retest:
        about, rated = "Retest of", "{} still fail (95% interval {})"
    else:
        about, rated = "Documents", "{} of random questions missed (95% interval {})"
        how += f", questions by {settings.generator.model}"
    found = f"{known.findings:,} in {counted(known.questions, 'question')}"
    found += f" on {counted(known.passages, 'passage')}"
    found += f" · {people}" if (people := reviewed(known.standings)) else ""
    if known.areas is not None:
        found += f" · {counted(known.areas, 'weak area')} confirmed"
    lines = {
        "Testee": f"{settings.testee.model} · {how}",
        about: Path(_subject(known)).name + _company(settings),
        "Findings": found + (f" · {known.pending:,} to review" if known.pending else ""),
        "Error rate": rate and rated.format(f"{rate.value:.0%}", f"{rate.low:.0%}–{rate.high:.0%}"),
        "Gate": known.gate,
        "Spent": f"{known.calls:,} calls, {_spent(known)} · budget {describe_caps(known.caps)}",
    }
    reason = known.reason or ("its engine is gone" if known.condition == "interrupted" else "")
    page = wrap(_state(known) + safe_line(f": {reason}" if reason else ""), width)
    for label, text in lines.items():
        page += wrap(safe_line(text), width, Content.styled(f"{label:<12}", MUTED)) if text else []
    return page
