"""A question: its row in a list, and its full account."""

from collections import Counter

from textual.content import Content

from sea_tui.audit.events import Asking
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.audit.values import LETTERS, Passage
from sea_tui.plain import plain
from sea_tui.tui.screens.run.decision_lines import signed
from sea_tui.tui.widgets.lines import (
    BAD,
    BLANK,
    GOOD,
    HEADING,
    LONGEST,
    MUTED,
    WARNING,
    safe,
    safe_line,
    spread,
    wrap,
)
from sea_tui.tui.widgets.reader import Page
from sea_tui.wording import counted

LEGEND = """\
✗ 3/4  a finding: wrong in 3 of 4 scored askings
✓ 3/5  known: right in 3 of 5, or without figures every time
○ 1/1  undecided, such as a miss still to confirm
?      no reply could be scored
⊘      rejected, by the checks or by a person"""

EVIDENCE = f"bold underline {WARNING}"
_LONGEST_PART = 2_000  # characters of a stem, an option or a reply
_VERDICTS = {"right": ("✓", GOOD), "wrong": ("✗", BAD), "unscored": ("?", WARNING)}
_NEEDS = {"check": "checking", "rephrase": "rephrasing", "ask": "asking"}


def badge(result: Result) -> Content:
    """The verdict so far, in five cells."""
    picks = result.picks()
    wrong = len(picks) - picks.count(result.draft.key)
    agreeing = len(picks) - wrong if result.status == "known" else wrong
    score = f" {agreeing}/{len(picks)}" if wrong else "    "
    match result.status:
        case "finding":
            return Content.styled(f"✗{score}", f"bold {BAD}")
        case "known":
            return Content.styled(f"✓{score}", GOOD)
        case "rejected":
            return Content.styled("⊘    ", MUTED)
    return Content.styled(f"{'?' if result.askings and not picks else '○'}{score}", WARNING)


def note(result: Result, running: bool) -> Content:
    """What the badge leaves unsaid."""
    if result.review == "pending":
        return Content.styled("to review", WARNING)
    if result.review:
        return Content.styled(result.review, GOOD if result.review == "approved" else MUTED)
    if result.reason:
        return safe_line(result.reason.removeprefix("the "), MUTED)
    unscored = [each.note for each in result.askings if each.pick is None]
    if unscored and result.status == "undecided":
        return safe_line(unscored[-1] or "unscored", WARNING)
    if result.need and running and result.status == "undecided":
        missed = result.need == "ask" and set(result.picks()) - {result.draft.key}
        return Content.styled("confirming" if missed else _NEEDS.get(result.need, ""), MUTED)
    return BLANK


def row(state: RunState, result: Result, width: int, running: bool) -> Content:
    left = badge(result) + " "
    if width >= 72:
        title = safe_line(state.passage_of(result).title, MUTED)
        left += title.truncate(width // 5, ellipsis=True, pad=True) + "  "
    left += safe_line(result.draft.stem, MUTED if result.status == "rejected" else "")
    return spread(left, note(result, running).truncate(width * 2 // 5, ellipsis=True), width)


def standing(result: Result) -> Content:
    """The status, as a sentence."""
    picks = result.picks()
    wrong = len(picks) - picks.count(result.draft.key)
    score = f"wrong in {wrong} of {counted(len(picks), 'asking')}"
    if result.status == "rejected":
        return safe_line(f"⊘ Rejected: {result.reason or 'by a person'}", WARNING)
    if result.status == "finding":
        line = Content.styled(f"✗ Finding: {score}", BAD)
    elif result.status == "known":
        line = Content.styled(f"✓ Known: right in {len(picks) - wrong} of {len(picks)}", GOOD)
    elif result.askings:
        line = Content.styled(f"○ Undecided: {score if picks else 'no scored reply'}", WARNING)
    else:
        line = Content.styled("○ Not asked yet", MUTED)
    unscored = len(result.askings) - len(picks)
    extras = [
        f"{unscored} unscored" if unscored else "",
        "awaits review" if result.review == "pending" else "",
        "" if result.question.grounded else "ungrounded",
    ]
    return line.append_text("".join(f" · {each}" for each in extras if each), WARNING)


def summary(state: RunState, result: Result, width: int) -> list[Content]:
    """The wording, the options with the key and the testee's picks, and the status."""
    draft, picked = result.draft, Counter(result.picks())
    stem = safe(draft.stem.strip(), "bold", _LONGEST_PART)
    lines = wrap(stem.highlight_regex("_{4,}", style=WARNING), width)
    options = []
    for index, (letter, option) in enumerate(zip(LETTERS, draft.options, strict=False)):
        is_key, count = index == draft.key, picked[index]
        mark, style = ("✓", GOOD) if is_key else ("✗", BAD) if count else (" ", "")
        tags = ["key"] * is_key + [f"picked ×{count}"] * bool(count)
        text = safe(" ".join(option.split()), style, _LONGEST_PART)
        if tags:
            text = text.append_text(f"  ({', '.join(tags)})", MUTED)
        options.append((Content.styled(f"{mark} {letter}  ", style), text))
    half = width // 2
    if len(options) == 4 and all(text.cell_length + 7 <= half for _, text in options):
        cells = [lead + text for lead, text in options]
        lines += [cells[i].truncate(half, pad=True) + cells[i + 1] for i in (0, 2)]
    else:
        lines += [line for lead, text in options for line in wrap(text, width, lead)]
    if free := [each.reply for each in result.askings if each.pick == -1]:
        lines.append(Content.styled("✗ it said  ", BAD) + safe_line(free[-1]))
    lines += wrap(standing(result), width)
    for decision in state.in_force(result.id):
        lines += wrap(signed(decision), width, "✎ ")
    return lines


def passage_page(passage: Passage, evidence: str, width: int) -> Page:
    """The whole passage. Its evidence is underlined, and between marks where styles do not show."""
    text, quote = plain(passage.text), plain(evidence).strip()
    start = text.find(quote) if quote else -1
    end = start + len(quote)
    if start < 0 or end > LONGEST:
        lines = wrap(safe(text), width)
        if quote:
            where = "Evidence" if start >= 0 else "Its evidence is not in the passage"
            lines = [*wrap(safe(f"{where}: “{quote}”", WARNING), width), BLANK, *lines]
        return Page(lines)
    before, marked = Content(text[:start]), Content.styled(f"»{quote}«", EVIDENCE)
    lines = wrap(before + marked + safe(text[end:]), width)
    held = [y for y, line in enumerate(lines) if any(s.style == EVIDENCE for s in line.spans)]
    return Page(lines, range(held[0], held[-1] + 1))


def record(state: RunState, result: Result, width: int) -> list[Content]:
    """Each asking with its reply, the checker's answers, and where the question came from."""
    lines = [BLANK, Content.styled("Askings", HEADING)] if result.askings else []
    for asking in result.askings:
        lines += _asking(result, asking, width)
    for pick in result.question.wording.checks:
        lines += wrap(safe_line(f"The checker, reading the passage, {_check(result, pick)}"), width)
    if result.question.edited:
        before = result.question.original
        was = f"As written: {before.stem} (key: {_option(before.options, before.key)})"
        lines += [BLANK, *wrap(safe(was, MUTED, _LONGEST_PART), width)]
    passage = state.passage_of(result)
    origin = f" · from {passage.origin}" if passage.origin else ""
    ids = safe_line(f"question {result.id} · passage {passage.id}{origin}", MUTED)
    return [*lines, BLANK, *wrap(ids, width)]


def _asking(result: Result, asking: Asking, width: int) -> list[Content]:
    mark, style = _VERDICTS[result.verdict(asking)]
    line = safe_line(_outcome(result, asking))
    reply = asking.reply.strip()
    brief = len(reply) <= 24 and "\n" not in reply
    if reply and brief:
        line += "  " + safe_line(f"reply: “{reply}”", MUTED)
    lines = wrap(line, width, Content.styled(f"{mark} ", style))
    if asking.phrasing:
        stem = safe(f"asked as: {result.question.stem(asking.phrasing)}", MUTED, _LONGEST_PART)
        lines += wrap(stem, width, "  ")
    if not brief:
        lines += wrap(safe(f"reply: {reply}", MUTED, _LONGEST_PART), width, "  ")
    return lines


def _outcome(result: Result, asking: Asking) -> str:
    if asking.pick is None:
        head = f"unscored: {asking.note}"
    elif asking.pick in asking.order:
        shown_as = LETTERS[asking.order.index(asking.pick)]
        head = f"{_option(result.draft.options, asking.pick)}, shown as {shown_as}"
    else:
        head = result.verdict(asking)
    return head + (f" (passage: {asking.style})" if asking.style else "")


def _check(result: Result, pick: int | None) -> str:
    if pick is None:
        return "gave no readable reply"
    return "found no single answer" if pick < 0 else f"chose {_option(result.draft.options, pick)}"


def _option(options: tuple[str, ...], index: int) -> str:
    return options[index] if 0 <= index < len(options) else "none"


def as_text(state: RunState, result: Result) -> str:
    """For the clipboard."""
    draft, passage = result.draft, state.passage_of(result)
    options = [
        f"{letter}. {option}{' (key)' * (index == draft.key)}"
        for index, (letter, option) in enumerate(zip(LETTERS, draft.options, strict=False))
    ]
    replies = [f"Reply ({_outcome(result, each)}): {each.reply}" for each in result.askings]
    origin = f" ({passage.origin})" if passage.origin else ""
    return "\n".join(
        [
            draft.stem,
            *options,
            standing(result).plain,
            *replies,
            f"Evidence: {draft.evidence}",
            f"Source: {passage.title}{origin}",
            f"Id: {result.id}",
        ]
    )
