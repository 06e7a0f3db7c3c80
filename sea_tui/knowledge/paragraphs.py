"""Turns text into clean paragraphs, the same however its lines were wrapped or ended."""

import re
import unicodedata
from itertools import pairwise

from sea_tui.plain import plain

SENTENCE_MARKS = ".!?…。！？।؟۔։።"
CLOSERS = "\"')]”’»」』）"
# Scripts that put no space between words: Thai, Lao, Myanmar, Khmer, Chinese and Japanese.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]"
)

_LINE_END = re.compile("\r\n?|[\x0b\x85\u2028]")
_BLANK_LINE = re.compile(r"\n\s*\n|[\f\u2029]")
_INVISIBLE = re.compile("\u00ad\\s*|[\u200b\u2060\ufeff]")
_LIST_ITEM = re.compile(r"[-*•◦▪·–] |\(?\d{1,3}[.)] |\[\d{1,3}\] ")
_BROKEN_AT_DASH = re.compile(r"\w(?:-|--|[—–])$")
_CONTROLS = bytes([*range(32), 127])
_NARROWEST_WRAP = 30
_WIDEST_WRAP = 200


def paragraphs(text: str) -> list[str]:
    """The paragraphs of `text`, each on one line with single spaces."""
    if "\r" in text:
        text = _LINE_END.sub("\n", text)
    found = []
    for block in text.split("\n\n"):
        # Most corpora are clean already, and these two scans cost far less than cleaning.
        if _is_printable(block) and "  " not in block:
            if block := block.strip():
                found.append(unicodedata.normalize("NFC", block))
        else:
            for part in _BLANK_LINE.split(_LINE_END.sub("\n", block)):
                found += _unwrap(_lines(part))
    return found


def _is_printable(text: str) -> bool:
    if text.isascii():  # as most paragraphs are, and as bytes they are scanned faster
        return len(text.encode().translate(None, _CONTROLS)) == len(text)
    return text.isprintable()


def clean_line(text: str) -> str:
    """`text` on one line, composed, without control or invisible characters."""
    text = " ".join(text.split())
    if not text.isprintable():
        text = " ".join(plain(_INVISIBLE.sub("", text)).split())
    return unicodedata.normalize("NFC", text)


def ends_sentence(text: str) -> bool:
    last = text.rstrip(CLOSERS)[-1:]
    return bool(last) and last in SENTENCE_MARKS


def is_heading(paragraph: str) -> bool:
    return len(paragraph) <= 100 and not ends_sentence(paragraph)


def wrap_gap(before: str, after: str) -> str:
    """What stood between two lines before wrapping parted them: a space, or nothing."""
    if UNSPACED.match(before[-1:]) and UNSPACED.match(after):
        return ""
    if _BROKEN_AT_DASH.search(before[-3:]) and not after.startswith(
        ("and ", "or ", "und ", "oder ")
    ):
        return ""
    return " "


def _lines(block: str) -> list[str]:
    return [line for line in map(clean_line, _INVISIBLE.sub("", block).split("\n")) if line]


def _unwrap(lines: list[str]) -> list[str]:
    """Joins wrapped lines. Headings and list items stay apart.

    A line that ends a sentence always joins the next: once wrapped, it cannot be told from a
    paragraph's last line, and both forms of a file must give the same passages.
    """
    if len(lines) < 2:
        return lines
    width = max(map(len, lines))
    wrapped = _NARROWEST_WRAP <= width <= _WIDEST_WRAP
    groups = [[lines[0]]]
    for before, line in pairwise(lines):
        if _LIST_ITEM.match(line) and (before.endswith(":") or _LIST_ITEM.match(groups[-1][0])):
            apart = True
        elif ends_sentence(before) or before[-1] in ",，、" or line[0].islower():
            apart = False
        elif UNSPACED.match(before[-1]):
            apart = width > _WIDEST_WRAP or len(before) < 0.6 * width
        else:
            apart = not wrapped or len(before) + len(line.partition(" ")[0]) < 0.8 * width
        if apart:
            groups.append([line])
        else:
            groups[-1] += wrap_gap(before, line), line
    return ["".join(group) for group in groups]
