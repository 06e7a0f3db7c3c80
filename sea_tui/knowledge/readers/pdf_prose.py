"""Joins a PDF's lines into paragraphs, across columns and pages."""

import re
from collections import Counter
from itertools import pairwise, takewhile
from statistics import median

from sea_tui.knowledge.paragraphs import clean_line, ends_sentence, wrap_gap
from sea_tui.knowledge.readers.pdf_layout import Line

_PAGE_NUMBER = re.compile(r"\W*(?:page )?(?:#|[ivx]{1,5})(?:(?: of |/| / |-)#)?\W*")
_ITEM = re.compile(r"[•◦▪●■\uf0b7\uf0a7]|\[\d{1,3}\] [A-Z]")
_BROKEN_WORD = re.compile(r"([^\W\d_]+)[-\u00ad]$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


def prose(pages: list[list[Line]]) -> tuple[str, tuple[int, ...]]:
    """The text, and the offset at which each page starts."""
    pages = _without_running_heads(pages)
    words = {w for page in pages for line in page for w in _whole_words(line.text)}
    parts: list[str] = []
    starts = []
    size = 0
    before: Line | None = None
    was_short = False
    for page in pages:
        starts.append(size)
        steps = [a.top - b.top for a, b in pairwise(page) if a.top > b.top]
        leading = median(steps) if steps else 0
        for place, line in enumerate(page):
            if not (text := clean_line(line.text.replace("\u00ad", "-").lstrip("\uf0b7\uf0a7"))):
                continue
            if before is None:
                gap = ""
            elif _starts_paragraph(before, line, was_short, leading if place else 0):
                gap = "\n\n"
            elif _hyphen_is_soft(parts[-1], text, words):
                parts[-1], size, gap = parts[-1][:-1], size - 1, ""
            else:
                gap = wrap_gap(parts[-1], text)
            parts.append(gap + text)
            size += len(parts[-1])
            before, was_short = line, _is_short(line, page[max(place - 3, 0) : place + 4])
    return "".join(parts), tuple(starts)


def largest_opening(pages: list[list[Line]]) -> str:
    """The first page's largest lines, if they stand out as a title does."""
    lines = [line for line in next(filter(None, pages), []) if len(line.text) > 3]
    if not lines:
        return ""
    tallest = max(lines[:6], key=lambda line: round(line.height))
    if tallest.height < 1.12 * median(line.height for page in pages[:3] for line in page or lines):
        return ""
    run = takewhile(lambda line: line.height > 0.95 * tallest.height, lines[lines.index(tallest) :])
    title = " ".join(line.text for line in run)
    return title if len(title) <= 200 else ""


def _starts_paragraph(before: Line, line: Line, was_short: bool, leading: float) -> bool:
    drop = before.top - line.top
    below = leading > 0 and drop > 0 and before.distance(line) < 0
    resized = abs(before.height - line.height) > 0.12 * before.height
    finished = ends_sentence(before.text)
    if _ITEM.match(line.text):
        return True
    if line.text[0].islower() and not finished:
        return False
    if resized or (below and drop > 1.35 * leading):
        return True
    indented = below and line.left - before.left > 0.6 * line.height
    return (finished and indented) or (was_short and before.text[-1] not in ",-，、")


def _is_short(line: Line, around: list[Line]) -> bool:
    """Whether a line stops well before the edge of its column, as only a last line does."""
    column = [other for other in around if other.distance(line) < 0]
    width = max((other.width for other in column), default=0)
    return line.width < (0.85 if ends_sentence(line.text) else 0.65) * width


def _whole_words(text: str) -> list[str]:
    """A line's words, less those at its ends that may be halves of a hyphenated one."""
    words = _WORD.findall(text.lower())
    return words[1 : -1 if text.endswith("-") else None]


def _hyphen_is_soft(before: str, after: str, words: set[str]) -> bool:
    """Tells `informa-tion` from `self-locking` by how the rest of the document spells them."""
    broken, rest = _BROKEN_WORD.search(before[-40:]), _WORD.match(after)
    if not broken or not rest or not after[0].islower() or rest[0] in ("and", "or"):
        return False
    first, second = broken[1].lower(), rest[0].lower()
    if first + second in words:
        return True
    both_words = first in words and second in words and min(len(first), len(second)) > 2
    return not (both_words or f"{first}-{second}" in words)


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Drops page numbers, and the lines that recur at the top or foot of pages."""
    margins = [_margin_lines(page) for page in pages]
    counts = Counter(pattern for lines in margins for pattern in set(map(_pattern, lines)))
    often = min(3, max(len(pages), 2))
    return [
        [
            line
            for line in page
            if line not in margin
            or not (counts[_pattern(line)] >= often or _PAGE_NUMBER.fullmatch(_pattern(line)))
        ]
        for page, margin in zip(pages, margins, strict=True)
    ]


def _margin_lines(page: list[Line]) -> list[Line]:
    """Up to three lines at the top and at the foot that white space parts from the rest."""
    rows = sorted(page, key=lambda line: -line.top)
    apart = [n for n, (a, b) in enumerate(pairwise(rows), 1) if a.bottom - b.top > 0.6 * b.height]
    top = max((n for n in apart if n <= 3), default=0)
    foot = min((n for n in apart if n >= len(rows) - 3), default=len(rows))
    return [line for line in rows[:top] + rows[foot:] if len(line.text) < 150]


def _pattern(line: Line) -> str:
    """A line without its page number. A sentence is compared whole, since its numbers are facts."""
    text = line.text.lower()
    return text if ends_sentence(text) and len(text) > 30 else re.sub(r"\d+", "#", text)
