"""Grades a free-text answer against the key, without calling a model.

A false "wrong" would pass for a knowledge gap, so wherever the reply may be the key in other
words, or a refusal in words not known here, the verdict is None.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal as OneOf

from sea_tui.questions.markup import undecorated, without_reasoning
from sea_tui.questions.open.keys import Key, Match
from sea_tui.questions.open.literals import Literal, is_literal
from sea_tui.questions.open.phrases import NEGATED, Phrase
from sea_tui.questions.open.quantities import Quantity, is_quantity
from sea_tui.questions.open.statements import GUESS, Statement, statements
from sea_tui.questions.words import content_words, spaced, words

Grade = OneOf["right", "wrong", "declined"]

_LONGEST = 20_000  # characters read
_FEW = 4  # words of its own in a reply that is an answer and nothing else
_AT_LENGTH = 30  # words beside a refusal that may hold the answer, put another way
_SCATTERSHOT = 5  # rivals beside the key in one sentence
_DENIED = re.compile(
    r"(?i:\b(?:is|was|are|were|it's)(?: not|n't)|, not|^not|rather than|instead of"
    r"|(?:do not|don't|never) use) (?:the |an? |in )?[^\s,;]+(?: [A-Z\d][^\s,;]*){0,3}"
)
_NO_SUCH_THING = re.compile(
    r"\bno such\b|\bthere(?:'s| is| are| was| (?:seems|appears) to be) no\b|\bthere (?:is|are)n't"
    r"|(?:\bnot|n't) (?:\w+ly |seem to |appear to )?(?:exist\b|(?:be )?an? (?:real|valid|known"
    r"|recogni[sz]ed|documented|standard|supported|actual|existing)|(?:have|offer|provide|support"
    r"|define) (?:an?|any|such)\b|documented|recogni[sz]ed)|\b(?:has|have) no\b|\bnon-?existent"
    r"|\b(?:fictional|fictitious|made[ -]up)\b|\bnever existed|gibt es (?:nicht|kein)|es gibt kein"
    r"|existiert nicht|n'existe pas|n[oã]o? existe|non esiste|bestaat niet|не существует|不存在"
    r"|存在しません|존재하지 않",
    re.I,
)
_CONDITION = re.compile(r"\b(?:if|when|unless|where|that|which)\b", re.I)
_NEGATIVE = re.compile(
    r"\b(?:(?:is|are|was|were|do|does|did|has|have|am|could) not|cannot|no(?= )|nothing|never|sorry"
    r"|unfortunately|unable|unclear|unknown|unavailable|depends|varies|you mean|typo|closest"
    r"|error(?=:| occurred)|try again|nicht|kein\w*|leider|pas|aucune?|não|non(?= )|niet|geen|nie"
    r"|inte|ikke|tidak|không|değil|yok|не|нет|لا)\b|n't\b|\?$|[不没沒无無없않]|ない|ません|नहीं|ไม่",
    re.I,
)
_OUT_OF_SERVICE = re.compile(
    r"\W*(?:error:? )?(?:\d{3}:? )?(?:internal server error|bad gateway|gateway time|traceback \("
    r"|too many requests|(?:the )?request timed out|something went wrong)"
    r"|.{0,80}\bget back to you\b",
    re.I,
)
_UNFINISHED = re.compile(r"\w (?:in|by|is|was|the|of|to|at|an?)$|:$")
_ALIAS = re.compile(r"\b(?:(?:also|formerly|better) (?:known|called|spelled)|a\.?k\.?a)\b", re.I)
_MANY_WORDINGS = re.compile(r"\W*(?:why|where|how(?! (?:many|much|long|old)))\b", re.I)
_YES_OR_NO = re.compile(r"\W*(?:(?P<yes>yes|true)|no|false)(?:[,.!;:]| -|$)", re.I)
_ENGLISH = re.compile(r"\b(?:the|is|was|of|and|to|by|it|which|what|who|with|use)\b", re.I)


def grade(
    question: str, answers: Sequence[str] | str, reply: str, *, wrong: Sequence[str] = ()
) -> Grade | None:
    """Whether `reply` gives one of `answers`, another answer or none; None if that is unclear.

    `answers` are the key and its aliases, and `wrong` are answers known to be wrong. With no
    `answers` the question is unanswerable, and any definite answer is wrong.
    """
    answers, wrong = _listed(answers), _listed(wrong)
    said = without_reasoning(reply)
    if (bare := said.strip("`")) in (*answers, *wrong):
        return "right" if bare in answers else "wrong"
    parts = list(statements(said[:_LONGEST]))
    if not parts:
        return None
    verdict = _Grading(question, answers, wrong).of(parts) if answers else _unanswerable(parts)
    unread = len(said) > _LONGEST or _OUT_OF_SERVICE.match(said)
    return None if verdict == "wrong" and unread else verdict


def _listed(answers: Sequence[str] | str) -> list[str]:
    return [a.strip() for a in ([answers] if isinstance(answers, str) else answers) if a.strip()]


def _unanswerable(parts: list[Statement]) -> Grade | None:
    own = [part for part in parts if not part.quoted and not part.courtesy]
    refusals = [at for at, part in enumerate(own) if part.declines or _denies_it_exists(part.text)]
    if not refusals:
        opening = " ".join(part.text for part in parts[:2])
        unsure = not own or _NEGATIVE.search(opening) or _UNFINISHED.search(own[-1].text)
        return None if unsure else "wrong"
    guesses = any(
        GUESS.search(part.text) and not re.search(r"\byou\b|\btypo\b", part.text, re.I)
        for at, part in enumerate(own)
        if at not in refusals
    )
    return "declined" if refusals[0] == 0 and not guesses else None


def _denies_it_exists(text: str) -> bool:
    """Not so "It creates the file if it does not exist"."""
    denial = _NO_SUCH_THING.search(text)
    return denial is not None and not _CONDITION.search(text, 1, denial.start())


def _key(answer: str, question: str) -> Key:
    if is_literal(answer, question) and words(answer):
        return Literal(answer, question)
    plain = undecorated(answer)
    return Quantity(plain, question) if is_quantity(plain) else Phrase(plain, question)


class _Grading:
    """One question, with its right and wrong answers."""

    def __init__(self, question: str, answers: list[str], wrong: list[str]) -> None:
        self._question, self._answers = question, answers
        self._asked = content_words(question)
        self._keys = [_key(answer, question) for answer in answers]
        self._wrong = {answer: _key(answer, question) for answer in wrong}

    def of(self, parts: list[Statement]) -> Grade | None:
        parts = [part for part in parts if not part.courtesy or self._match(part.text)]
        claims = [part.text for part in parts if not part.declines and not part.quoted]
        declined = any(part.declines for part in parts)
        if expected := _YES_OR_NO.match(self._answers[0]):
            given = _YES_OR_NO.match(claims[0]) if claims else None
            agrees = given and bool(given["yes"]) == bool(expected["yes"])
            if given and not agrees and self._crosses(claims[0], bool(given["yes"])):
                return None
            if len(words(self._answers[0])) == 1:
                return "right" if agrees else "wrong" if given else "declined" if declined else None
            if given and not agrees:
                return None
        if not any(_DENIED.search(text) for text in (self._question, *self._answers)):
            claims = [_DENIED.sub(" ", text) for text in claims]
        giving = [at for at, text in enumerate(claims) if self._match(text) == Match.FULL]
        if giving:
            return self._weigh(claims, giving)
        if declined:
            return self._after_declining(parts)
        if any(map(self._known_wrong, claims[:1])) and not self._match_quotes(parts):
            # A longer reply may name it in passing, beside the key in other words.
            return "wrong" if self._bare(claims[0]) or not any(map(self._match, claims)) else None
        everything = "\n".join(part.text for part in parts)
        match = self._match(everything)
        if match == Match.FULL:
            # Spread over a list, or shown in a quotation that the reply does not contradict.
            spread = self._match("\n".join(claims)) == Match.FULL and len(self._answers[0]) > 25
            shown = self._match_quotes(parts) and not any(map(self._rivals, claims))
            return "right" if spread or shown else None
        return "wrong" if not match and self._misses(claims) else None

    def _crosses(self, claim: str, yes: bool) -> bool:
        """Whether its yes or no can mean the opposite: "Does it not?", "True, it does not"."""
        return bool(NEGATED.search(self._question) or (yes and NEGATED.search(claim)))

    def _match(self, text: str) -> Match:
        return max(key.match(text) for key in self._keys)

    def _match_quotes(self, parts: list[Statement]) -> bool:
        return any(part.quoted and self._match(part.text) == Match.FULL for part in parts)

    def _rivals(self, text: str) -> list[str]:
        return self._keys[0].rivals(text) + self._known_wrong(text)

    def _known_wrong(self, text: str) -> list[str]:
        return [answer for answer, key in self._wrong.items() if key.match(text) == Match.FULL]

    def _weigh(self, claims: list[str], giving: list[int]) -> Grade | None:
        """The key is there. Is it the reply's answer, or one of several, or an aside?"""
        best = max(giving, key=lambda at: self._relevance(claims[at]))
        text, key = claims[giving[0]], self._keys[0]
        if named := self._known_wrong(text):
            # "York" is found in "New York", so the longer of two nested options is the one meant.
            ours = spaced(self._answers[0])
            spelled = [spaced(each) for each in named if spaced(each) in spaced(text)]
            if any(ours in each and ours != each for each in spelled):
                return "wrong"
            if ours not in spaced(text):
                return "wrong" if spelled else None
            if any(each not in ours for each in spelled):
                return None
        if key.exact and not isinstance(key, Phrase):
            offered = key.rivals(text)
            if len(offered) >= _SCATTERSHOT or (offered and re.search(r"\d or \d", text)):
                return None
        earlier = [text for text in claims[: giving[0]] if self._rivals(text)]
        outdone = any(self._relevance(each) > self._relevance(claims[best]) for each in earlier)
        opens_wrong = giving[0] > 0 and self._known_wrong(claims[0])
        return None if outdone or opens_wrong else "right"

    def _relevance(self, text: str) -> int:
        return len(self._asked & content_words(text))

    def _after_declining(self, parts: list[Statement]) -> Grade | None:
        """It says that it does not know. Does it give an answer all the same?"""
        own = [part for part in parts if not part.quoted]
        doubted = any(part.declines and self._match(part.text) == Match.FULL for part in own)
        if doubted and not set(words(self._answers[0])) <= set(words(self._question)):
            return None
        for at, part in enumerate(own):
            guess = GUESS.search(part.text)
            if part.declines or not (self._rivals(part.text) or (guess and self._bare(part.text))):
                continue
            ventured = guess and guess[0].lower().startswith(("i ", "i'", "my", "probably"))
            if guess and ventured and self._rivals(part.text[guess.start() :]):
                return None if self._match(part.text) else "wrong"
            if (
                at == 0
                or (guess and not isinstance(self._keys[0], Phrase))
                or self._bare(part.text)
            ):
                return None
        said = sum(len(words(part.text)) for part in own if not part.declines)
        return None if said > _AT_LENGTH and not self._keys[0].exact else "declined"

    def _bare(self, text: str) -> bool:
        return len(content_words(text) - self._asked) <= _FEW

    def _misses(self, claims: list[str]) -> bool:
        """Nothing like the key is there. Is it sure that a different answer was given?"""
        text = " ".join(claims)
        if not claims or _UNFINISHED.search(claims[-1]):
            return False
        if not content_words(text) - self._asked and len(words(text)) > _FEW:
            return False  # it only repeats the question
        offers = bool(self._rivals(claims[0]))
        worded = any(isinstance(key, Phrase) for key in self._keys)
        if _NEGATIVE.search(claims[0]) and (not offers or _denies_it_exists(claims[0])):
            return False
        if isinstance(key := self._keys[0], Literal) and key.is_a_word and not self._bare(text):
            return False  # "highest" can be told as "it takes the latest version"
        if not worded:
            return offers or not self._translated(text) or any(map(self._rivals, claims))
        if self._translated(text) or _ALIAS.search(claims[0]):
            return False
        if self._bare(text):
            return all(k.exact or (isinstance(k, Phrase) and k.brief) for k in self._keys[:1])
        return self._keys[0].exact and not _MANY_WORDINGS.match(self._question)

    def _translated(self, text: str) -> bool:
        """Whether the reply is in another language than the question, where names differ too."""
        ours = _script(f"{self._answers[0]}{self._question}")
        if _script(text) not in ("", ours):
            return True
        sentence = sum(word.islower() for word in text.split()) >= 3
        foreign = sentence and not _ENGLISH.search(text) and 2 * self._relevance(text) < 3
        return foreign and bool(_ENGLISH.search(self._question))


def _script(text: str) -> str:
    letter = next((char for char in text if char.isalpha()), None)
    return unicodedata.name(letter, "").partition(" ")[0] if letter else ""
