"""Splits a passage into sentences, each with the spans that it offers."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sea_tui.questions.cloze.figures import figures
from sea_tui.questions.cloze.lexicon import is_english
from sea_tui.questions.cloze.names import names
from sea_tui.questions.cloze.spans import Span
from sea_tui.questions.cloze.terms import terms

LONGEST = 420  # characters in a stem

_END = re.compile(
    r"[.!?](?<!\b[^\W\d]\.)(?<!\b(?:Mr|Ms|Dr|St|Mt|No|no|Jr|Sr|Co|Lt|vs|al|cf|ca|pp|Op|Ft|Nr)\.)"
    r"(?<!\b(?:Mrs|Gen|Col|Rev|Fig|Inc|Ltd|Vol|Hon|Sgt|Maj|Ave|var|bzw|lit)\.)"
    r"(?<!\b(?:Prof|Capt|Corp|Bros)\.)(?<!\bapprox\.)[\"”’')\]]*(?= +(?P<next>\S))"
    r"|[。！？।؟۔][」』”]?|(?=\n)|\Z"
)
_DAY_OF_MONTH = re.compile(r"(?<!\S)\d\d?\.$")  # as German writes it: "3. Mai"


class Sentence(NamedTuple):
    start: int
    text: str
    spans: tuple[Span, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@lru_cache(maxsize=1024)  # a search returns to one neighbourhood, and so to the same passages
def sentences(text: str) -> tuple[Sentence, ...]:
    english = is_english(text)
    return tuple(
        Sentence(start, each, _spans(each, english)) for start, each in _split(text, english)
    )


def _spans(sentence: str, english: bool) -> tuple[Span, ...]:
    if len(sentence) > 2 * LONGEST:
        return ()
    return (*names(sentence, english), *figures(sentence, english), *terms(sentence, english))


def _split(text: str, english: bool) -> Iterator[tuple[int, str]]:
    start = 0
    for end in _END.finditer(text):
        if (end["next"] or "").islower():
            continue
        piece = text[start : end.end()]
        if end["next"] and not english and _DAY_OF_MONTH.search(piece[-4:]):
            continue
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), piece.strip()
        start = end.end()
