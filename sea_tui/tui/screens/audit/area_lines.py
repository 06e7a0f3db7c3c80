"""Weak areas and leads, in words. Until it is confirmed, each is called a lead."""

from collections import Counter
from collections.abc import Iterator, Sequence

from textual.content import Content

from sea_tui.audit import team
from sea_tui.audit.leads import view
from sea_tui.audit.leads.view import STANDINGS, Lead
from sea_tui.audit.rates import Rate
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.tui.screens.run import question_lines
from sea_tui.tui.screens.run.condition import interval, reviewed
from sea_tui.tui.screens.run.decision_lines import signed
from sea_tui.tui.widgets.lines import (
    BAD,
    MUTED,
    WARNING,
    bar,
    fit,
    safe,
    safe_line,
    section,
    spread,
    wrap,
)
from sea_tui.wording import counted

LEGEND = """\
◆  a weak area: questions drawn after it was fixed fail more often than the base's do
◇  a lead that is being tested; its bar is the share of the evidence that it needs
·  a lead that is gathering; its misses were sought out, so they prove nothing
⊘  a lead that was dropped, or that a person dismissed"""

_MARKS = {"confirmed": ("◆", f"bold {BAD}"), "testing": ("◇", WARNING), "gathering": ("·", "")}
_FOUND = {"errors": "finding", "declines": "decline"}
_EXAMPLES = 8


def is_open(lead: Lead) -> bool:
    return lead.standing in ("testing", "gathering")


def noun(lead: Lead) -> str:
    return "weak area" if lead.confirmed else "lead"


def misses(state: RunState, lead: Lead) -> list[Result]:
    """Its findings, and then the questions that were missed and are not decided."""
    results = (each for at in lead.passages for each in state.results_of(state.nodes[at]))
    undecided = [
        each
        for each in results
        if lead.signal == "errors" and each.status == "undecided" and "wrong" in each.verdicts()
    ]
    return view.findings_of(state, lead) + undecided


def headline(leads: Sequence[Lead], width: int) -> Content:
    """One line on all of them."""
    confirmed, counts = [each for each in leads if each.confirmed], Counter(map(is_open, leads))
    first = Content.styled(f"{counted(len(confirmed), 'weak area')} confirmed", "bold")
    parts = [
        first if confirmed else Content("no weak area confirmed"),
        Content(f"{counted(counts[True], 'lead')} open") if counts[True] else None,
        *(_named(each).truncate(width // 3, ellipsis=True) for each in confirmed),
    ]
    return fit(parts, width)


def row(state: RunState, lead: Lead, base: Rate | None, width: int) -> Content:
    if lead.confirmed and lead.fresh and base:
        rates = (
            f"{interval(lead.fresh)} {_verb(lead)}" if width >= 56 else f"{lead.fresh.value:.0%}"
        )
        about = Content.styled(rates, BAD).append_text(f", base {base.value:.0%}", MUTED)
        if width >= 72:
            about = about.append_text(f" {counted(lead.documents or 0, 'doc'):>11}", MUTED)
    elif lead.standing == "testing":
        about = Content.styled("lead, testing ", MUTED) + bar(lead.progress, 0, 6)
    elif lead.standing == "gathering" and width >= 56:
        hits, asked = view.seen(state, lead)
        about = Content.styled(f"lead, {hits:,} of {asked:,} {_verb(lead)}", MUTED)
    else:
        about = Content.styled("lead" if is_open(lead) else STANDINGS[lead.standing], MUTED)
    return spread(_named(lead), about, width)


def account(
    state: RunState, lead: Lead, base: Rate | None, summary: str, width: int
) -> Iterator[Content]:
    for name, fact in _facts(state, lead, base):
        yield from wrap(safe_line(fact), width, Content.styled(f"{name:10}", MUTED))
    for decision in state.in_force(lead.id):
        yield from wrap(signed(state, decision), width, "✎ ")
    if summary:
        yield from section("The pattern, as an LLM sees it", width)
        yield from wrap(safe(summary), width)
    if examples := misses(state, lead)[:_EXAMPLES]:
        yield from section("Examples", width)
    for each in examples:
        yield from wrap(safe_line(each.draft.stem), width, question_lines.badge(each) + " ")
        answers = [
            question_lines.gist(each),
            safe_line(state.passage_of(each).title, MUTED),
        ]
        yield from wrap(Content("   ").join(filter(None, answers)), width, " " * 6)


def _facts(state: RunState, lead: Lead, base: Rate | None) -> Iterator[tuple[str, str]]:
    verb, design = _verb(lead), state.inquiry.design
    if lead.fresh:
        fresh = f"{interval(lead.fresh)} of {counted(int(lead.fresh.count), 'question')} {verb}"
        yield "Fresh", fresh + (f"; base {interval(base)}" if base else "")
    else:
        hits, asked = view.seen(state, lead)
        yield "Seen", f"{hits:,} of {asked:,} {verb}; they were sought out, so this proves nothing"
    chance = "p < 0.001" if (lead.p_value or 0) < 0.001 else f"p = {lead.p_value:.2g}"
    standings = {
        "confirmed": f"confirmed: {chance}, allowing for every lead tried",
        "testing": f"a lead, with {lead.progress:.0%} of the evidence that it needs",
        "gathering": "a lead, not yet tested on fresh questions",
        "dropped": "a lead that was dropped; more budget would open it again",
        "dismissed": "dismissed: it is not claimed, and nothing more is spent here",
    }
    yield "Standing", standings[lead.standing]
    findings = view.findings_of(state, lead)
    size = f"{counted(len(findings), _FOUND[lead.signal])} so far"
    size += f" ({people})" if (people := reviewed(team.standings(findings))) else ""
    if lead.documents and design:
        share = f"{lead.documents / design.documents:.1%}"
        size = f"{lead.documents:,} of {counted(design.documents, 'document')} ({share}); {size}"
    yield "Size", size
    if lead.waiting:
        yield "Sent", f"{counted(lead.waiting, 'more question')}, still to be asked"


def _verb(lead: Lead) -> str:
    return "missed" if lead.signal == "errors" else "declined"


def _named(lead: Lead) -> Content:
    mark, style = _MARKS.get(lead.standing, ("⊘", MUTED))
    return Content.styled(f"{mark} ", style) + safe_line(lead.name, MUTED * (mark == "⊘"))
