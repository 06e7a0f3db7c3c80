"""Grades a free-text answer against the key, without calling a model."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal

from sea_tui.questions.declining import declines
from sea_tui.questions.markup import undecorated, without_reasoning
from sea_tui.questions.words import FUNCTION_WORDS, singular, words

_LONGEST = 4_000  # characters read; an answer comes early
_SPELLED = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty",
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
)
_TENS = ("thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBERS = {word: str(n) for names in _SPELLED for n, word in enumerate(names.split())} | {
    word: f"{n}0" for n, word in enumerate(_TENS, 3)
}
_MONTH = re.compile(
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
)
# One of these decides the answer, however many other words agree.
_DECISIVE = re.compile(r"[\d#].*|(?:north|south|east|west)\w*|[ivx]{2,4}|left|right|upper|lower")
_DENIED = re.compile(
    r"(?:\b(?:is|was|are|were)(?: not|n't)|, not|^not|rather than) [^.,;:\n]{1,40}", re.I
)
_SUBSTITUTE = re.compile(r"\b(?:but|it is|it was|it's)\b.*", re.I)


Grade = Literal["right", "wrong", "declined"]


def grade(
    question: str, answers: Sequence[str] | str, reply: str, *, wrong: Sequence[str] = ()
) -> Grade | None:
    """Whether `reply` gives one of `answers`, another answer or none; None if that is unclear.

    `wrong` are answers known to be wrong. With no `answers`, the question has none to give.
    """
    keys = [answers] if isinstance(answers, str) else answers
    verdicts = [_gives(reply, key, question, wrong) for key in keys]
    if any(verdicts):
        return "right"
    if declines(reply):
        return "declined"
    return None if None in verdicts or not words(reply) else "wrong"


def _gives(reply: str, answer: str, stem: str, distractors: Sequence[str]) -> bool | None:
    """Whether `reply` gives `answer`. None if it is empty, declines, or hedges between options."""
    text = undecorated(without_reasoning(reply)[:_LONGEST])
    if not words(text):
        return text == undecorated(answer) if text else None
    if not _DENIED.search(f"{answer} {stem}"):
        text = _DENIED.sub(lambda denial: " ".join(_SUBSTITUTE.findall(denial[0])), text)
    asked = set(_terms(stem))
    right = _match(text, answer, asked)
    rival = max((_match(text, each, asked) for each in distractors), default=0.0)
    if not right:
        return None if declines(text) and not rival else False
    if rival >= right:
        # "York" is found in "New York", so the longer of two nested options is the one meant.
        named = [each for each in distractors if _match(text, each, asked) >= right]
        ours = set(_terms(answer))
        if all(set(_terms(each)) < ours for each in named):
            return True
        return False if rival > right or any(ours < set(_terms(e)) for e in named) else None
    return True


def _terms(text: str) -> list[str]:
    """Words in one spelling: "Twenty-one" is 21, "Sept" is #sep, and "1632–53" names 1653."""
    text = re.sub(r"\b(\d\d)(\d\d)[-–](\d\d)\b(?!-)", r"\1\2 \1\3", text)
    terms: list[str] = []
    for word in words(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|(?<=\d)(?=[a-rt-z])", " ", text)):
        if word in _NUMBERS and terms and re.fullmatch(r"[2-9]0 ", terms[-1]):
            terms[-1] = str(int(terms[-1]) + int(_NUMBERS[word]))
        elif word in _NUMBERS:
            terms.append(f"{_NUMBERS[word]} ")  # the space marks one that a next word may add to
        elif month := _MONTH.fullmatch(word):
            terms.append(f"#{month[1]}")
        elif word[0].isdigit():
            terms.append(re.sub(r",(?=\d{3})|\.0+$|^0+(?=\d)", "", word))
        else:
            terms.append(singular(word))
    return [term.strip() for term in terms]


def _match(text: str, answer: str, asked: set[str]) -> float:
    """The share of the answer that the text gives, or 0 if that is too little to count."""
    said = _terms(text)
    wanted = _terms(re.sub(r"(?<=\w) \([^()]*\)", "", answer))
    core = [term for term in wanted if term not in FUNCTION_WORDS] or wanted
    core = [term for term in core if term not in asked] or core
    known = set(said)
    missing = [term for term in core if not any(_alike(term, word) for word in known)]
    if not core or any(_DECISIVE.fullmatch(term) for term in missing):
        return 0
    share = 1 - len(missing) / len(core)
    if missing and _shortens_name(text, answer, missing):
        return 0.9
    joined = "".join(core)
    if missing and (joined in known or any(joined == a + b for a, b in pairwise(said))):
        return 1  # "door-nail" for "doornail"
    return share if share > 0.5 and not _renames(text, answer, missing) else 0


def _shortens_name(text: str, answer: str, missing: list[str]) -> bool:
    """Whether it gives a name's initials, or its last word without a different first one."""
    parts = [part for part in answer.split() if part.lower() not in FUNCTION_WORDS]
    if len(parts) < 2 or not all(part[0].isupper() for part in parts):
        return False
    if re.search(rf"\b{re.escape(''.join(part[0] for part in parts))}\b", text.replace(".", "")):
        return True
    last = _terms(parts[-1])
    general = _GENERAL.fullmatch(parts[-1])
    return (
        bool(last)
        and last[-1] not in missing
        and not general
        and parts[-1] in text
        and not _renames(text, answer, missing)
    )


def _renames(text: str, answer: str, missing: list[str]) -> bool:
    """Whether it has "Robert F. Kennedy" for "John F. Kennedy". "Dave" will do for "David"."""
    parts = answer.split()
    if len(parts) < 2 or not parts[0][0].isupper() or not set(_terms(parts[0])) & set(missing):
        return False
    given = re.findall(rf"\b([A-Z]\w+) (?:[A-Z]\.? )?{re.escape(parts[-1])}\b", text)
    return any(
        name not in answer and name[:3] != parts[0][:3] and name.lower() not in _BEFORE_A_NAME
        for name in given
    )


_GENERAL = re.compile(
    "University|College|School|River|Lake|Sea|Ocean|Islands?|Park|City|County|Party|War|Empire|Act"
    "|Award|Prize|Cup|League|Records|Company|Church|States|Kingdom|Republic|Street|Museum|Society"
)
_BEFORE_A_NAME = FUNCTION_WORDS | {
    "mr",
    "mrs",
    "dr",
    "sir",
    "president",
    "general",
    "king",
    "queen",
}


def _alike(one: str, other: str) -> bool:
    """Allows for an ending or a slip of spelling, but not Austria for Australia."""
    if one == other:
        return True
    shorter, longer = sorted((len(one), len(other)))
    if shorter < 4 or one[0] != other[0] or _DECISIVE.fullmatch(one):
        return False
    shared = next((at for at in range(shorter) if one[at] != other[at]), shorter)
    if _ENDING.fullmatch(one[shared:]) and _ENDING.fullmatch(other[shared:]):
        return shared >= 4
    return (
        shorter > 5 and longer - shorter < 2 and SequenceMatcher(None, one, other).ratio() >= 0.85
    )


_ENDING = re.compile(r"(?:[aeys]|[a-z]?(?:ing|ed|er)|i?c|i?al|i?an|n|ism|ist|ese|ish|um|us|ion)?")
