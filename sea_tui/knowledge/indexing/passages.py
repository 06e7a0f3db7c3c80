"""Splits a document into passages that can each carry about five questions."""

import re
import string
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from sea_tui.audit.values import Passage
from sea_tui.knowledge.documents import GAP, Document
from sea_tui.knowledge.indexing.boilerplate import not_worth_asking
from sea_tui.knowledge.indexing.cutting import pieces, sentences
from sea_tui.knowledge.indexing.sections import runs
from sea_tui.knowledge.paragraphs import UNSPACED, clean_line, is_heading, paragraphs

_ABSTRACT = 600
_LONGEST_TITLE = 300
_STROKE = "\u0336"  # strikes out the letter before it, where there is no markup
_STRUCK = re.compile(f".{_STROKE}")
_LETTERS = bytes(range(256)).translate(None, f"{string.digits}{string.punctuation} ".encode())


class Split(Struct, frozen=True):
    """A document's id, its opening, its passages, and what was left out, by reason."""

    document: str
    abstract: str
    passages: list[Passage]
    dropped: Counter[str]  # sentences, paragraphs and passages
    lost: Counter[str]  # characters, with those that the reader left out


class _Candidate(Struct, frozen=True, gc=False):
    text: str
    flaw: str | None = None  # None leaves it to the text
    headings: tuple[str, ...] = ()
    place: str = ""


class _Losses:
    def __init__(self, document: Document) -> None:
        self.dropped: Counter[str] = Counter()
        self.lost = Counter(document.lost or None)

    def drop(self, reason: str, text: str) -> None:
        self.dropped[reason] += 1
        self.lost[reason] += len(text)

    def readable(self, paragraph: str) -> str:
        """The paragraph without struck-out letters, and without its sentences that have a gap."""
        if _STROKE in paragraph:
            whole, paragraph = paragraph, " ".join(_STRUCK.sub("", paragraph).split())
            self.lost["hidden or struck out"] += len(whole) - len(paragraph)
        if GAP not in paragraph:
            return paragraph
        kept = []
        for sentence in sentences(paragraph):
            if GAP in sentence:
                self.drop("unreadable sentence", sentence)
            else:
                kept.append(sentence)
        return "".join(kept).strip()


def split(document: Document) -> Split:
    """A passage's id derives from its text; the document's from its title and passages."""
    losses = _Losses(document)
    title = clean_line(document.title.replace(GAP, "…"))[:_LONGEST_TITLE]
    kept: dict[str, _Candidate] = {}
    for found in (_from_blocks if document.blocks else _from_text)(document, title, losses):
        data = found.text.encode()
        if flaw := _flaw(found.text, data) if found.flaw is None else found.flaw:
            losses.drop(flaw, found.text)
        elif (key := _digest(data)) in kept:
            losses.drop("duplicate", found.text)
        else:
            kept[key] = found
    if not kept and not losses.dropped:
        losses.dropped["empty"] += 1
    name = _digest("\n".join((title, *kept)).encode())
    category, origin = clean_line(document.category), clean_line(document.origin)
    places = _pages(document, list(kept.values())) or [found.place for found in kept.values()]
    passages = [
        Passage(key, title, found.text, name, category, _leading_to(origin, place), found.headings)
        for (key, found), place in zip(kept.items(), places, strict=True)
    ]
    opening = _opening(passages[0].text) if passages else ""
    return Split(name, opening, passages, losses.dropped, losses.lost)


def _from_text(document: Document, title: str, losses: _Losses) -> Iterator[_Candidate]:
    found = paragraphs(document.text)
    if GAP in document.text or _STROKE in document.text:
        found = list(filter(None, map(losses.readable, found)))
    if found and found[0] == title and is_heading(title):
        del found[0]
    for place, reason in not_worth_asking(found).items():
        losses.drop(reason, found[place])
        found[place] = ""
    for text in pieces("\n\n".join(filter(None, found))):
        yield _Candidate(text)


def _from_blocks(document: Document, title: str, losses: _Losses) -> Iterator[_Candidate]:
    blocks = []
    for block in document.blocks:
        whole = block.kind in ("heading", "code")
        text = block.text.replace(GAP, "…") if whole else losses.readable(block.text)
        if text or whole:
            blocks.append(replace(block, text=text))
    unwanted = not_worth_asking([b.text for b in blocks], [b.kind for b in blocks])
    for place, reason in unwanted.items():
        losses.drop(reason, blocks[place].text)
    for number, run in enumerate(runs([b for n, b in enumerate(blocks) if n not in unwanted])):
        if number == 0 and run.blocks[0].text.replace("`", "") == title and is_heading(title):
            del run.blocks[0]
        if not run.blocks:
            continue
        flaw: str | None
        kinds = {block.kind for block in run.blocks}
        if kinds == {"code"} and not run.lead:
            flaw = "code without prose"
        elif kinds & {"code", "row"}:
            flaw = "" if len(run.text) >= 25 else "too short"
        else:
            flaw = None
        yield _Candidate(run.text, flaw, run.headings, run.place)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


def _flaw(text: str, data: bytes) -> str:
    return "too short" if not _holds_a_fact(text) else "" if _is_prose(data) else "not prose"


def _holds_a_fact(text: str) -> bool:
    if len(text) >= 200 or (len(text) >= 25 and text.count(" ") >= 4):
        return True
    return len(UNSPACED.findall(text)) >= 8


def _is_prose(data: bytes) -> bool:
    """False for tables of figures and for formulae, which are short of letters or of words."""
    others = data.translate(None, _LETTERS)
    letters, spaces = len(data) - len(others), others.count(b" ")
    return letters >= 0.4 * len(data) and letters >= 2.3 * spaces


def _opening(text: str) -> str:
    if len(text) <= _ABSTRACT:
        return text
    space = text.rfind(" ", _ABSTRACT - 50, _ABSTRACT)
    return text[: space if space > 0 else _ABSTRACT]


def _leading_to(origin: str, place: str) -> str:
    """A web address takes one anchor, and nothing else."""
    if place and "://" in origin and (place[0] != "#" or "#" in origin):
        return origin
    return origin + place if origin else ""


def _pages(document: Document, found: list[_Candidate]) -> list[str]:
    """The pages on which each passage stands, if the document has pages."""
    places = []
    position = 0
    for text in [each.text for each in found] if document.pages else ():
        pages: list[int] = []
        for edge in (text.partition("\n")[0][:60], text.rpartition("\n")[2][-60:]):
            if (at := document.text.find(edge, position)) >= 0:
                position = at + len(edge) - 1 if pages else at
            pages.append(bisect_right(document.pages, position))
        first, last = pages
        places.append(f", page {first}" if first == last else f", pages {first}-{last}")
    return places
