"""A question: its row in a list, and its full account."""

from collections import Counter

from textual.content import Content

from sea_tui.audit.result import Result, Status, Verdict
from sea_tui.audit.state import RunState
from sea_tui.audit.values import LETTERS, Draft, Passage
from sea_tui.plain import plain
from sea_tui.tui.screens.run import asking_lines
from sea_tui.tui.screens.run.asking_lines import LONGEST_PART, option_at, outcome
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
~ 3/3  an open question that was declined, though the answer is there
?      no reply could be scored
⊘      rejected, by the checks or by a person"""

EVIDENCE = f"bold underline {WARNING}"
_AGREES: dict[Status, Verdict] = {"finding": "wrong", "known": "right", "declined": "declined"}
_RIGHTLY = Content.styled("rightly declined", MUTED)
_REVIEWED = {
    "verified": Content.styled("verified", GOOD),
    "unseen": Content.styled("approved unseen", MUTED),
    "rejected": Content.styled("rejected", MUTED),
    "disputed": Content.styled("disputed", BAD),
}
_UNANSWERABLE = "none: the documents do not say"
_NEEDS = {"check": "checking", "rephrase": "rephrasing", "ask": "asking", "judge": "judging"}


def badge(result: Result) -> Content:
    """The verdict so far, in five cells."""
    verdicts = result.verdicts()
    alike = _AGREES.get(result.status, "wrong" if "wrong" in verdicts else "declined")
    plain_sailing = verdicts.count("right") == len(verdicts)
    score = "    " if plain_sailing else f" {verdicts.count(alike)}/{len(verdicts)}"
    match result.status:
        case "finding":
            return Content.styled(f"✗{score}", f"bold {BAD}")
        case "known":
            return Content.styled(f"✓{score}", GOOD)
        case "declined":
            return Content.styled(f"~{score}", WARNING)
        case "rejected":
            return Content.styled("⊘    ", MUTED)
    return Content.styled(f"{'?' if result.askings and not verdicts else '○'}{score}", WARNING)


def note(result: Result, running: bool) -> Content:
    """What the badge leaves unsaid."""
    people = result.question.consensus
    if people.standing in _REVIEWED:
        return _REVIEWED[people.standing]
    if people.voters:
        return Content.styled(f"{len(people.voters)} of {people.wanted} verdicts", WARNING)
    if result.review == "pending":
        return Content.styled("to review", WARNING)
    if result.question.wording.doubted and not (result.reason or result.question.vouched):
        return Content.styled("doubtful key", WARNING)
    if result.reason:
        return safe_line(result.reason.removeprefix("the "), MUTED)
    if result.status == "declined":
        return Content.styled("declined", WARNING)
    missed = "wrong" in result.verdicts()
    if result.status != "undecided" and not result.draft.answerable:
        return Content.styled("invented", BAD) if result.status == "finding" else _RIGHTLY
    if result.status != "undecided":
        return BLANK
    unscored = [each for each in result.askings if result.verdict(each) == "unscored"]
    if unscored and not (running and result.need == "judge"):
        why = "declined" if result.declined(unscored[-1]) else unscored[-1].note
        return safe_line(why or "unscored", WARNING)
    if result.need and running:
        confirming = result.need == "ask" and missed
        return Content.styled("confirming" if confirming else _NEEDS.get(result.need, ""), MUTED)
    return Content.styled("missed once", MUTED) if missed and len(result.askings) == 1 else BLANK


def row(state: RunState, result: Result, width: int, running: bool) -> Content:
    left = badge(result) + " "
    worded, style = result.draft.stem, MUTED if result.status == "rejected" else ""
    if result.draft.kind == "label":  # all are worded alike
        mistake = _first_mistake(result)
        worded = result.draft.answer + f", taken for {mistake}" * (mistake is not None)
    elif width >= 56:
        title = safe_line(state.passage_of(result).title, MUTED)
        left += title.truncate(width // 5, ellipsis=True, pad=True) + "  "
    left += safe_line(worded, style)
    return spread(left, note(result, running).truncate(width * 2 // 5, ellipsis=True), width)


def standing(result: Result) -> Content:
    """The status, as a sentence."""
    verdicts = result.verdicts()
    wrong, askings = verdicts.count("wrong"), counted(len(verdicts), "asking")
    score = (
        f"{'wrong' if result.draft.answerable else 'invented an answer'} in {wrong} of {askings}"
    )
    if result.status == "rejected":
        return safe_line(f"⊘ Rejected: {result.reason or 'by a person'}", WARNING)
    if result.status == "finding":
        line = Content.styled(f"✗ Finding: {score}", BAD)
    elif result.status == "known":
        line = Content.styled(
            f"✓ Known: right in {verdicts.count('right')} of {len(verdicts)}", GOOD
        )
    elif result.status == "declined":
        declined = f"in {verdicts.count('declined')} of {askings}"
        line = Content.styled(f"~ Declined {declined}, though the answer is there", WARNING)
    elif result.askings:
        line = Content.styled(f"○ Undecided: {score if verdicts else 'no scored reply'}", WARNING)
    else:
        line = Content.styled("○ Not asked yet", MUTED)
    unscored = len(result.askings) - len(verdicts)
    disputed = result.question.consensus.standing == "disputed"
    extras = [
        f"{unscored} unscored" if unscored else "",
        "in dispute" if disputed else "awaits review" if result.review == "pending" else "",
        "" if result.question.grounded else "ungrounded",
    ]
    return line.append_text("".join(f" · {each}" for each in extras if each), WARNING)


def summary(state: RunState, result: Result, viewer: str, width: int) -> list[Content]:
    """The wording, the key, what the testee picked or said, and the status."""
    stem = safe(result.draft.stem.strip(), "bold", LONGEST_PART)
    lines = wrap(stem.highlight_regex("_{4,}", style=WARNING), width)
    lines += _options(result, width) if result.draft.choices else _answer(result.draft, width)
    lines += asking_lines.said(result, width) + wrap(standing(result), width)
    if (agreeing := result.question.wording.doubted) and not result.question.vouched:
        doubt = f"Doubtful key: {agreeing} testees of the panel picked the same wrong option"
        lines += wrap(Content.styled(doubt, WARNING), width, Content.styled("! ", WARNING))
    for decision in state.in_force(result.id):
        lines += wrap(signed(state, decision, viewer), width, "✎ ")
    return lines


def _answer(draft: Draft, width: int) -> list[Content]:
    text = safe(" ".join(draft.answer.split()) or _UNANSWERABLE, GOOD, LONGEST_PART)
    if draft.aliases:
        text += safe(f"  (or {'; '.join(draft.aliases)})", MUTED, 200)
    return wrap(text, width, Content.styled("  Answer   ", GOOD))


def _options(result: Result, width: int) -> list[Content]:
    draft, picked = result.draft, Counter(result.picks())
    options = []
    for index, (letter, option) in enumerate(zip(LETTERS, draft.options, strict=False)):
        is_key, count = index == draft.key, picked[index]
        mark, style = ("✓", GOOD) if is_key else ("✗", BAD) if count else (" ", "")
        tags = ["key"] * is_key + [f"picked ×{count}"] * bool(count)
        text = safe(" ".join(option.split()), style, LONGEST_PART)
        if tags:
            text = text.append_text(f"  ({', '.join(tags)})", MUTED)
        options.append((Content.styled(f"{mark} {letter}  ", style), text))
    half = width // 2
    if len(options) == 4 and all(text.cell_length + 7 <= half for _, text in options):
        cells = [lead + text for lead, text in options]
        return [cells[i].truncate(half, pad=True) + cells[i + 1] for i in (0, 2)]
    return [line for lead, text in options for line in wrap(text, width, lead)]


def gist(result: Result) -> Content:
    """The answer, and the first mistake."""
    line = safe_line(f"✓ {result.draft.answer or 'no answer'}", GOOD)
    said = _first_mistake(result)
    return line if said is None else line + "   " + safe_line(f"✗ {said}", BAD)


def _first_mistake(result: Result) -> str | None:
    for asking in result.askings:
        if result.verdict(asking) == "wrong":
            return asking.reply[:80] if asking.pick is None else result.draft.options[asking.pick]
    return None


def grounds(draft: Draft, *, options: bool) -> Content:
    """What a person needs in order to choose, for a dialog that hides the panes."""
    lines = [safe(" ".join(draft.stem.split()), "bold", 280)]
    if options:
        key = safe(f"✓ {draft.answer or _UNANSWERABLE}", GOOD, 100)
        others = (safe(each, "", 40) for each in draft.choices if each != draft.answer)
        lines.append(Content(" · ").join([key, *others]))
    if draft.evidence:
        lines.append(safe(f"»{' '.join(draft.evidence.split())}«", EVIDENCE, 480))
    return Content("\n").join(lines)


def words_of(passage: Passage) -> str:
    """A heading for its text."""
    return "Caption" if passage.picture else "Passage"


def passage_page(passage: Passage, draft: Draft, width: int) -> Page:
    """The whole passage. Its evidence is underlined, and between marks where styles do not show."""
    text, quote = plain(passage.text), plain(draft.evidence).strip()
    start = text.find(quote) if quote else -1
    end = start + len(quote)
    if start < 0 or end > LONGEST:
        lines = wrap(safe(text), width)
        if quote:
            where = "Evidence" if start >= 0 else "Its evidence is not in the passage"
            said = f"{where}: “{quote}”" if draft.answerable else f"Why it has no answer: {quote}"
            lines = [*wrap(safe(said, WARNING), width), BLANK, *lines]
        return Page(lines)
    before, marked = Content(text[:start]), Content.styled(f"»{quote}«", EVIDENCE)
    lines = wrap(before + marked + safe(text[end:]), width)
    held = [y for y, line in enumerate(lines) if any(s.style == EVIDENCE for s in line.spans)]
    return Page(lines, range(held[0], held[-1] + 1))


def record(state: RunState, result: Result, width: int) -> list[Content]:
    """Each asking with its reply, the checker's answers, and where the question came from."""
    lines = [BLANK, Content.styled("Askings", HEADING)] if result.askings else []
    for asking in result.askings:
        lines += asking_lines.in_full(result, asking, width)
    for pick in result.question.wording.checks:
        lines += wrap(safe_line(f"The checker, reading the passage, {_check(result, pick)}"), width)
    if result.question.edited:
        before = result.question.original
        was = f"As written: {before.stem} (key: {option_at(before.options, before.key)})"
        lines += [BLANK, *wrap(safe(was, MUTED, LONGEST_PART), width)]
    passage = state.passage_of(result)
    if state.nodes[passage.id].pick.guided:
        lines += wrap(Content("Its passage was picked for how another run's testee did."), width)
    origin = f" · from {passage.origin}" if passage.origin else ""
    ids = safe_line(f"question {result.id} · passage {passage.id}{origin}", MUTED)
    return [*lines, BLANK, *wrap(ids, width)]


def _check(result: Result, pick: int | None) -> str:
    if pick is None:
        return "gave no readable reply"
    if not result.draft.answerable:
        return "found no answer either" if pick == result.draft.key else "found an answer"
    return (
        "found no single answer" if pick < 0 else f"chose {option_at(result.draft.options, pick)}"
    )


def as_text(state: RunState, result: Result) -> str:
    """For the clipboard."""
    draft, passage = result.draft, state.passage_of(result)
    options = [
        f"{letter}. {option}{' (key)' * (index == draft.key)}"
        for index, (letter, option) in enumerate(zip(LETTERS, draft.choices, strict=False))
    ] or [f"Answer: {draft.answer or _UNANSWERABLE}"]
    replies = [f"Reply ({outcome(result, each)}): {each.reply}" for each in result.askings]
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
