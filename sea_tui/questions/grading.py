"""Grades a free-text answer against the key, without calling a model."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from sea_tui.questions.markup import undecorated, without_reasoning
from sea_tui.questions.text import FUNCTION_WORDS, singular, words

_LONGEST = 4_000  # characters read; an answer comes early
_NUMBERS = {
    word: str(value)
    for names in (
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
        " fifteen sixteen seventeen eighteen nineteen twenty",
        "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
        " thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    )
    for value, word in enumerate(names.split())
} | {
    word: str(10 * tens)
    for tens, word in enumerate(
        ("thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), 3
    )
}
_DECLINES = re.compile(
    r"\bi(?: do not| don't| cannot| can't| could not| couldn't|(?:'m| am) (?:not sure|not able"
    r"|unable|sorry))|\b(?:not enough|insufficient|no) information\b|^unknown\W*$|\bas an ai\b",
    re.I,
)


def grade(reply: str, answer: str, stem: str, distractors: Sequence[str]) -> bool | None:
    """Whether `reply` gives `answer`. None if it is empty, declines, or hedges between options."""
    text = undecorated(without_reasoning(reply)[:_LONGEST])
    said = _terms(text)
    if not said:
        return None
    asked = set(_terms(stem))
    if not _gives(said, _terms(answer), asked):
        return None if _DECLINES.search(text) else False
    return True


def _terms(text: str) -> list[str]:
    terms: list[str] = []
    for word in words(text):
        word = _NUMBERS.get(word) or re.sub(r"(?<=\d)(?:st|nd|rd|th)$|,(?=\d{3})", "", word)
        terms.append(singular(word))
    return terms


def _gives(said: list[str], wanted: list[str], asked: set[str]) -> bool:
    core = [term for term in wanted if term not in FUNCTION_WORDS] or wanted
    core = [term for term in core if term not in asked] or core
    found = [term for term in core if any(_alike(term, word) for word in set(said))]
    if any(term[0].isdigit() and term not in found for term in core):
        return False
    return bool(core) and 2 * len(found) > len(core)


def _alike(one: str, other: str) -> bool:
    if one == other:
        return True
    if min(len(one), len(other)) < 5 or one[0].isdigit() or one[0] != other[0]:
        return False
    return SequenceMatcher(None, one, other).ratio() >= 0.8
