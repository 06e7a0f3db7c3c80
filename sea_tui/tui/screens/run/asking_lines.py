"""What the testee replied to a question, and who graded each reply."""

from collections import Counter

from textual.content import Content

from sea_tui.audit.events import Asking
from sea_tui.audit.result import Result
from sea_tui.audit.values import LETTERS
from sea_tui.tui.widgets.lines import BAD, GOOD, MUTED, WARNING, safe, safe_line, wrap

LONGEST_PART = 2_000  # characters of a stem, an option or a reply
VERDICTS = {
    "right": ("✓", GOOD), "wrong": ("✗", BAD), "declined": ("~", WARNING),
    "unscored": ("?", WARNING),
}  # fmt: skip

_QUOTED = 240  # characters of a reply, above the passage


def free_replies(result: Result) -> dict[str, Asking]:
    """The first asking with each different reply, of those that offered no options."""
    replies: dict[str, Asking] = {}
    for asking in result.askings:
        if not asking.order and asking.reply.strip():
            replies.setdefault(asking.reply, asking)
    return replies


def said(result: Result, width: int) -> list[Content]:
    """The free replies in brief."""
    lines, times = [], Counter(each.reply for each in result.askings)
    for reply, asking in free_replies(result).items():
        mark, style = VERDICTS[result.verdict(asking)]
        tags = outcome(result, asking) + f", ×{times[reply]}" * (times[reply] > 1)
        text = safe(" ".join(reply.split()), style, _QUOTED) + safe(f"  ({tags})", MUTED)
        lines += wrap(text, width, Content.styled(f"{mark} It said  ", style))
    return lines


def in_full(result: Result, asking: Asking, width: int) -> list[Content]:
    mark, style = VERDICTS[result.verdict(asking)]
    line = safe_line(outcome(result, asking))
    reply = asking.reply.strip()
    brief = len(reply) <= 24 and "\n" not in reply
    if reply and brief:
        line += "  " + safe_line(f"reply: “{reply}”", MUTED)
    lines = wrap(line, width, Content.styled(f"{mark} ", style))
    if asking.phrasing:
        stem = safe(f"asked as: {result.question.stem(asking.phrasing)}", MUTED, LONGEST_PART)
        lines += wrap(stem, width, "  ")
    if not brief:
        lines += wrap(safe(f"reply: {reply}", MUTED, LONGEST_PART), width, "  ")
    return lines


def outcome(result: Result, asking: Asking) -> str:
    if asking.pick is not None and asking.pick in asking.order:
        shown_as = LETTERS[asking.order.index(asking.pick)]
        head = f"{option_at(result.draft.options, asking.pick)}, shown as {shown_as}"
    else:
        head = _grade(result, asking) + _by_whom(result, asking)
    return head + (f" (passage: {asking.style})" if asking.style else "")


def _grade(result: Result, asking: Asking) -> str:
    verdict = result.verdict(asking)
    if verdict == "unscored":
        why = "declined" if result.declined(asking) else asking.note
        return f"unscored: {why}" if why else verdict
    if not result.draft.answerable:
        return "invented" if verdict == "wrong" else "rightly declined"
    return verdict


def _by_whom(result: Result, asking: Asking) -> str:
    """Whose word it is, and whom they contradict."""
    if asking.order:
        return ""
    words = {
        "a person": result.overruled.get(asking.reply),
        "the judge": result.ruling(asking),
        "the grader": asking.grade,
    }
    given = [(who, word) for who, word in words.items() if word]
    if not given or given[0][0] == "the grader":
        return ""
    (who, last), *earlier = given
    others = (f"; {other} said {word}" for other, word in earlier if word != last)
    return f", says {who}{''.join(others)}"


def option_at(options: tuple[str, ...], index: int) -> str:
    return options[index] if 0 <= index < len(options) else "none"
