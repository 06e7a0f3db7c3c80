"""Cuts running text at paragraphs and sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sea_tui.knowledge.paragraphs import CLOSERS, is_heading

SHORTEST = 600
LONGEST = 1500
ENOUGH = 750  # a passage ends at the first paragraph break past this

_CLOSER = f"[{re.escape(CLOSERS)}]*"
# The look-behinds pass over initials and the commonest abbreviations.
_SENTENCE_END = re.compile(
    r"[.!?…](?<!\b\w\.)(?<!\b(?:Mr|Ms|Dr|St|Mt|No|Jr|Sr|Co|Lt|vs|al|cf|ca|pp)\.)"
    r"(?<!\b(?:Mrs|Gen|Col|Rev|Fig|Inc|Ltd|Vol)\.)(?<!\bProf\.)"
    rf"{_CLOSER}(?= [^a-z])|[。！？।؟۔։።]{_CLOSER}"
)
_CLAUSE_END = re.compile(r"[.;:,](?= )|[；，、]")


def sentences(paragraph: str) -> list[str]:
    """Each keeps the space before it, so that they join to the paragraph again."""
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(paragraph)), len(paragraph)]
    return [paragraph[start:end] for start, end in pairwise(ends) if end > start]


def pieces(text: str) -> Iterator[str]:
    """`text` in runs of a passage's size."""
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
    end = text.find("\n\n", start + ENOUGH, latest + 2)
    while end > 0 and _follows_heading(text, end):
        end = text.find("\n\n", end + 2, latest + 2)
    if end < 0:
        end = text.rfind("\n\n", earliest, start + ENOUGH + 1)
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
