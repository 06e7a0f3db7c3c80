"""Joins a PDF's lines into paragraphs, across columns and pages."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise, takewhile
from statistics import median
from typing import NamedTuple

from sea_tui.knowledge.documents import GAP, Block
from sea_tui.knowledge.paragraphs import clean_line, ends_sentence, is_heading, wrap_gap
from sea_tui.knowledge.readers.pdf.layout import CELL, Line, usual_height

_ITEM = re.compile(r"[•◦▪●■]|\[\d{1,3}\] [A-Z]")
_PREFIXES = ("non", "self", "half", "well", "cross")
_HEADING_SIZE = 1.12  # times that of the text
_ABBREVIATIONS = (" No.", " Fig.", " Dr.", " Mr.", " Mrs.", " Ms.", " e.g.", " i.e.")
_ENOUGH_WORDS = 500
_LONGEST_INSERT = 200  # lines; footnotes can fill most of a page
_BROKEN_WORD = re.compile(r"([^\W\d_]+)[-\u00ad]$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")


class _Placed(NamedTuple):
    line: Line
    text: str
    page: int
    leading: float  # the page's usual step from one line to the next
    short: bool


def prose(pages: list[list[Line]]) -> tuple[tuple[Block, ...], tuple[int, ...]]:
    """The paragraphs, and the offset in their joined text at which each page starts."""
    lines = [placed for number, page in enumerate(pages) for placed in _placed(page, number)]
    lines = list(_inserts_deferred(lines))
    soft = _soft_hyphens(lines)
    parts: list[str] = []
    starts: list[int] = []
    size = 0
    before = None
    heights: list[float] = []  # of each paragraph
    for placed in lines:
        if before is None:
            gap = ""
        elif _starts_paragraph(before, placed):
            gap = "\n\n"
        elif _halves(before, placed) in soft:
            parts[-1], size, gap = parts[-1][:-1], size - 1, ""
        else:
            gap = wrap_gap(before.text, placed.text)
        if before is None or gap == "\n\n":
            heights.append(placed.line.height)
        starts += [size] * (placed.page + 1 - len(starts))
        parts.append(gap + placed.text)
        size += len(parts[-1])
        before = placed
    texts = "".join(parts).split("\n\n") if parts else []
    return _blocks(texts, heights, usual_height([placed.line for placed in lines])), tuple(starts)


def _blocks(texts: list[str], heights: list[float], body: float) -> tuple[Block, ...]:
    """A short paragraph in larger type is a heading, and the larger the higher."""
    sizes = [
        round(height)
        if height > _HEADING_SIZE * body
        and is_heading(text)
        and _WORD.search(text)
        and CELL not in text
        else 0
        for text, height in zip(texts, heights, strict=True)
    ]
    levels = {size: level for level, size in enumerate(sorted(set(sizes), reverse=True), 1)}
    return tuple(
        Block(text, "heading", levels[size])
        if size
        else Block(text, "row" if CELL in text else "prose")
        for text, size in zip(texts, sizes, strict=True)
    )


def _placed(page: list[Line], number: int) -> Iterator[_Placed]:
    leading = median([a.top - b.top for a, b in pairwise(page) if a.top > b.top] or [0])
    for place, line in enumerate(page):
        text = re.sub("\u00ad$", "-", line.text).replace(" ⁄", "/")
        if text := clean_line(re.sub(f"^{GAP}(?= )", "•", text)):
            short = _is_short(page, place)
            yield _Placed(line, text, number, leading, short)


def _inserts_deferred(lines: list[_Placed]) -> Iterator[_Placed]:
    """Moves captions and footnotes, known by their smaller type, out of the sentence they cut."""
    small = 0.94 * usual_height([placed.line for placed in lines])
    inserts: list[_Placed] = []
    unfinished = None
    for before, placed in zip([None, *lines], lines, strict=False):
        is_body = placed.line.height >= small
        attached = before is unfinished and before and _is_next_line(before, placed)
        if unfinished and not (is_body or attached) and len(inserts) < _LONGEST_INSERT:
            inserts.append(placed)
            continue
        if not unfinished or not (is_body or attached):
            yield from inserts
            inserts = []
        yield placed
        finished = ends_sentence(placed.text) and not placed.text.endswith(_ABBREVIATIONS)
        runs_on = (is_body or attached) and not placed.short and not finished
        unfinished = placed if runs_on else None
    yield from inserts


def _is_next_line(before: _Placed, after: _Placed) -> bool:
    return _is_below(before, after) and before.line.bottom - after.line.bottom < 1.3 * after.leading


def _is_below(before: _Placed, after: _Placed) -> bool:
    above, line = before.line, after.line
    return before.page == after.page and above.top > line.top and above.distance(line) < 0


def largest_opening(pages: list[list[Line]]) -> str:
    """The first page's largest lines, if they stand out as a title does."""
    lines = [line for line in next(filter(None, pages), []) if len(line.text) > 3]
    if not lines:
        return ""
    tallest = max(lines[:6], key=lambda line: round(line.height))
    if tallest.height < 1.2 * usual_height([*chain(*pages[:5]), *lines]):
        return ""
    run = takewhile(lambda line: line.height > 0.95 * tallest.height, lines[lines.index(tallest) :])
    title = " ".join(line.text for line in run)
    return title if len(title) <= 200 else ""


def _starts_paragraph(before: _Placed, after: _Placed) -> bool:
    above, line = before.line, after.line
    finished = ends_sentence(before.text)
    if _ITEM.match(after.text) or CELL in before.text or CELL in after.text:
        return True
    if after.text[0].islower() and not finished and not before.short:
        return False
    below = _is_below(before, after)
    resized = abs(above.height - line.height) > 0.12 * above.height
    if resized or (below and not _is_next_line(before, after)):
        return True
    indented = below and line.left - above.left > 0.6 * line.height
    runs_on = before.text[-1] in ",-，、" or (after.text[0].islower() and not finished)
    return (finished and indented) or (before.short and not runs_on)


def _is_short(page: list[Line], place: int) -> bool:
    """Whether the next word would have fitted on a line, as it does only at a paragraph's end."""
    line = page[place]
    column = [other for other in page[max(place - 4, 0) : place + 5] if other.distance(line) < 0]
    width = max((other.width for other in column), default=0)
    following = page[place + 1].text.partition(" ")[0][:20] if place + 1 < len(page) else ""
    needed = line.width + len(following) * 0.5 * line.height
    return needed < (0.92 if ends_sentence(line.text) else 0.75) * width


def _whole_words(text: str) -> list[str]:
    """A line's words, less those at its ends that may be halves of a hyphenated one."""
    words = _WORD.findall(text.lower())
    return words[1 : -1 if text.endswith("-") else None]


def _halves(before: _Placed, after: _Placed) -> tuple[str, str] | None:
    """The two parts of a word that is broken at a hyphen between two lines."""
    broken, rest = _BROKEN_WORD.search(before.text[-40:]), _WORD.match(after.text)
    if not broken or not rest or not after.text[0].islower() or rest[0] in ("and", "or"):
        return None
    return broken[1].lower(), rest[0].lower()


def _soft_hyphens(lines: list[_Placed]) -> set[tuple[str, str]]:
    """Tells `informa-tion` from `self-locking` by how the rest of the document spells them."""
    words = {word for placed in lines for word in _whole_words(placed.text)}
    breaks = {halves for pair in pairwise(lines) if (halves := _halves(*pair))}
    proven = {(first, second) for first, second in breaks if first + second in words}
    if not proven and len(words) > _ENOUGH_WORDS:
        return set()  # word processors break lines only at the hyphens that were typed

    def is_compound(first: str, second: str) -> bool:
        both_words = first in words and second in words and min(len(first), len(second)) > 2
        return both_words or first in _PREFIXES or f"{first}-{second}" in words

    return proven | {halves for halves in breaks if not is_compound(*halves)}
