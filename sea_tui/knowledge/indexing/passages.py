"""Splits a document into passages that can each carry about five questions."""

import re
import string
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from msgspec import Struct

from sea_tui.audit.values import Passage
from sea_tui.knowledge.documents import Document
from sea_tui.knowledge.indexing.boilerplate import worth_asking
from sea_tui.knowledge.indexing.paragraphs import (
    CLOSERS,
    UNSPACED,
    clean_line,
    is_heading,
    paragraphs,
)

SHORTEST = 600
LONGEST = 1500
_ENOUGH = 750  # a passage ends at the first paragraph break past this
_ABSTRACT = 600
_LONGEST_TITLE = 300

_CLOSER = f"[{re.escape(CLOSERS)}]*"
# The look-behinds pass over initials and the commonest abbreviations.
_SENTENCE_END = re.compile(
    r"[.!?…](?<!\b\w\.)(?<!\b(?:Mr|Ms|Dr|St|Mt|No|Jr|Sr|Co|Lt|vs|al|cf|ca|pp)\.)"
    r"(?<!\b(?:Mrs|Gen|Col|Rev|Fig|Inc|Ltd|Vol)\.)(?<!\bProf\.)"
    rf"{_CLOSER}(?= [^a-z])|[。！？।؟۔։።]{_CLOSER}"
)
_CLAUSE_END = re.compile(r"[.;:,](?= )|[；，、]")
_NOT_LETTERS = (string.digits + string.punctuation).encode()


class Split(Struct, frozen=True):
    """A document's id, its opening, its passages, and what was left out, counted by reason."""

    document: str
    abstract: str
    passages: list[Passage]
    dropped: Counter[str]


def split(document: Document) -> Split:
    """A passage's id derives from its text; the document's from its title and passages."""
    dropped: Counter[str] = Counter()
    title = clean_line(document.title)[:_LONGEST_TITLE]
    found = paragraphs(document.text)
    if found and found[0] == title and is_heading(title):
        del found[0]
    kept = worth_asking(found, dropped)
    texts: dict[str, str] = {}
    for text in _pieces("\n\n".join(kept)):
        data = text.encode()
        if not _holds_a_fact(text):
            dropped["too short"] += 1
        elif not _is_prose(data):
            dropped["not prose"] += 1
        elif (key := _digest(data)) in texts:
            dropped["duplicate"] += 1
        else:
            texts[key] = text
    if not texts and not dropped:
        dropped["empty"] += 1
    name = _digest("\n".join((title, *texts)).encode())
    category = clean_line(document.category)
    origins = _origins(document, list(texts.values()))
    passages = [
        Passage(key, title, text, name, category, origin)
        for (key, text), origin in zip(texts.items(), origins, strict=True)
    ]
    return Split(name, _opening(passages[0].text) if passages else "", passages, dropped)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]


def _holds_a_fact(text: str) -> bool:
    if len(text) >= 200 or (len(text) >= 25 and text.count(" ") >= 4):
        return True
    return len(UNSPACED.findall(text)) >= 8


def _is_prose(data: bytes) -> bool:
    """False for tables of figures and for formulae, which are short of letters or of words."""
    spaces = data.count(b" ")
    letters = len(data.translate(None, _NOT_LETTERS)) - spaces
    return letters >= 0.4 * len(data) and letters >= 2.3 * spaces


def _opening(text: str) -> str:
    if len(text) <= _ABSTRACT:
        return text
    space = text.rfind(" ", _ABSTRACT - 50, _ABSTRACT)
    return text[: space if space > 0 else _ABSTRACT]


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > LONGEST:
        # Leaving SHORTEST behind means that the last passage is never a stub.
        end = _cut(text, start, min(start + LONGEST, len(text) - SHORTEST))
        yield text[start:end].strip()
        start = end
    if rest := text[start:].strip():
        yield rest


def _cut(text: str, start: int, latest: int) -> int:
    """Where the passage from `start` ends: at a paragraph, else a sentence, clause or word."""
    earliest = start + SHORTEST
    end = text.find("\n\n", start + _ENOUGH, latest + 2)
    while end > 0 and _follows_heading(text, end):
        end = text.find("\n\n", end + 2, latest + 2)
    if end < 0:
        end = text.rfind("\n\n", earliest, start + _ENOUGH + 1)
    if end > 0 and not _follows_heading(text, end):
        return end
    middle = (earliest + latest) // 2
    for low in (middle, earliest, start + SHORTEST // 2):
        if sentence := _SENTENCE_END.search(text, low, latest):
            return sentence.end()
    if (end := text.find("\n\n", earliest, latest)) > 0:
        return end
    if clause := _CLAUSE_END.search(text, middle, latest):
        return clause.end()
    return max(text.rfind(" ", earliest, latest), 0) or latest


def _follows_heading(text: str, end: int) -> bool:
    return text[end - 1] != "." and is_heading(text[max(end - 110, 0) : end].rpartition("\n")[2])


def _origins(document: Document, texts: list[str]) -> list[str]:
    """Each passage's origin, with the pages on which it stands."""
    origin = clean_line(document.origin)
    if not document.pages:
        return [origin] * len(texts)
    origins = []
    position = 0
    for text in texts:
        pages: list[int] = []
        for edge in (text.partition("\n")[0][:60], text.rpartition("\n")[2][-60:]):
            if (at := document.text.find(edge, position)) >= 0:
                position = at + len(edge) - 1 if pages else at
            pages.append(bisect_right(document.pages, position))
        first, last = pages
        origins.append(
            f"{origin}, page {first}" if first == last else f"{origin}, pages {first}-{last}"
        )
    return origins
