"""Splits a passage into sentences, and finds the spans that each one offers."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sea_tui.questions.cloze.code import identifiers
from sea_tui.questions.cloze.figures import figures
from sea_tui.questions.cloze.lexicon import is_english
from sea_tui.questions.cloze.names import names
from sea_tui.questions.cloze.spans import Span
from sea_tui.questions.cloze.terms import terms

LONGEST = 400  # characters in a stem
FINDERS = {"name": names, "figure": figures, "term": terms, "code": identifiers}

# It opens with one set of characters, which lets the search skip quickly over the rest.
_END = re.compile(
    r"[.!?。！？।؟۔\n](?:(?<=[.!?])(?<![\s.(][^\W\d]\.)(?<!^[^\W\d]\.)(?<!\b(?:Mr|Ms|Dr|St|Mt|No|no|Jr|Sr|Co|Lt|vs"
    r"|al|cf|ca|pp|Op|Ft|Nr|av|ap)\.)"
    r"(?<!\b(?:Mrs|Gen|Col|Rev|Fig|Inc|Ltd|Vol|Hon|Sgt|Maj|Ave|var|bzw|lit)\.)"
    r"(?<!\b(?:Prof|Capt|Corp|Bros)\.)(?<!\bapprox\.)[\"”’')\]]*(?= +(?P<next>\S)"
    r"(?P<code>\w*[_(])?)"
    r"|(?<=[。！？।؟۔])[」』”]?|(?<=\n))"
)
_DAY_OF_MONTH = re.compile(r"(?<!\S)\d\d?\.$")  # as German writes it: "3. Mai"


class Sentence(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


# A search keeps returning to one neighbourhood, and so to the same passages.
@lru_cache(maxsize=1024)
def sentences(text: str) -> tuple[Sentence, ...]:
    return tuple(_split(text, is_english(text)))


@lru_cache(maxsize=2048)
def spans(text: str, finder: str) -> tuple[tuple[Sentence, Span], ...]:
    """What one of `FINDERS` finds in the passage."""
    english = is_english(text)
    return tuple(
        (sentence, span)
        for sentence in sentences(text)
        if len(sentence.text) <= 2 * LONGEST
        for span in FINDERS[finder](sentence.text, english)
    )


def _split(text: str, english: bool) -> Iterator[Sentence]:
    start = 0
    for end in _END.finditer(f"{text}\n"):
        if (end["next"] or "").islower() and not end["code"]:
            continue
        piece = text[start : end.end()]
        if end["next"] and not english and _DAY_OF_MONTH.search(piece[-4:]):
            continue
        if piece.strip():
            yield Sentence(start + len(piece) - len(piece.lstrip()), piece.strip())
        start = end.end()
