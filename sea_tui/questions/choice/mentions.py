"""Recognises an option, by letter or by text, at a given place in a reply."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sea_tui.questions.markup import undecorated
from sea_tui.questions.words import without_accents

UNCLEAR = -1  # it names several options, none of them, or one that does not exist

_OPENING = re.compile(r"""[\s"'(\[<:=]{0,12}""")
_LABEL = re.compile(
    r"(?:the )?(?:option|choice|letter|answer|alternative|opci[oó]n|opção|вариант|选项"
    r"|(?:l?a )?(?:letra|lettre|lettera|alternativa|opzione)|buchstabe)"
    r"""[\s"'(\[:]{0,6}""",
    re.I,
)
_LETTER = re.compile(r"[A-Za-z](?![A-Za-zÀ-ɏ\d+#^_°]|['-][^\W\d]|\.[A-Za-z]\.| ?= ?[\d-])")
_CLOSING = re.compile(r"""["')\]>]{0,4}""")
_SEPARATOR = re.compile(r"""[ .:,)\]"'(-]{0,8}""")
_STOP = re.compile(r"""["')\] ]{0,4}(?:[.!;]{0,3} ?(?:\n|\Z)|[.!;] )""")
# "A" and "I" are words as well as letters. These follow a letter but not an article or a pronoun.
_AFTER_LETTER = (
    r"(?:is|was|seems|appears|looks|because|since|as|and|or|but|which|with|given|for|based|due"
    r"|though|although|here|then|in|not|rather|instead|fits|matches|would be|should be|must be)\b"
)
_NOT_A_WORD = re.compile(rf"(?! [^\W_])| {_AFTER_LETTER}")
_OPTION_END = re.compile(
    rf"(?![A-Za-zÀ-ɏЀ-ӿ\d+#]|[.,:/-]\d|[-'.][^\W\d]| [^\W_])| {_AFTER_LETTER}"
    r"| (?:are|were|has|have|had|lies|wrote|won|made|led|built|became|[a-z]{3,20}ed)\b"
)
_ALTERNATIVE = re.compile(
    r"[ ,(]{0,3}(?:(?P<word>and/or|or|and|oder|ou|或者?|和|или|/|&|\+"
    r"|(?:o|of|eller|atau|hoặc|lub|albo|nebo|sau|vagy|tai|veya|або|чи|ή|או|أو|یا|या)(?= )"
    r"|หรือ|または|か|또는)|(?<=,)|(?<=, )|;)"
    r"(?: (?:maybe|possibly|perhaps|also|even))? ?",
    re.I,
)
_DISMISSED = re.compile(
    r"""["')\] ]{0,4}(?:(?:is|are|was|would be) (?:not|incorrect|wrong|false)|isn't|cannot|can't)"""
    r"""|["')\] ]{0,4}\?|[ :-]{1,3}(?:incorrect|wrong)\b""",
    re.I,
)
_NO_OPTION = re.compile(r"none\b|neither\b|both\b|all of\b|either\b|unknown\b|n/a\b", re.I)
_CLAUSE = re.compile(r" (?:is|are|was|were|has|does|would)\b")


class Mention(NamedTuple):
    option: int  # an index, or UNCLEAR
    end: int
    lettered: bool


class Choices:
    """The options of one asking."""

    def __init__(self, options: Sequence[str]) -> None:
        self._count = len(options)
        self._spellings = [
            (index, spelling) for index, option in enumerate(options) for spelling in _spell(option)
        ]

    def chosen_at(self, text: str, at: int) -> Mention | None:
        """The choice that `text` states at `at`, or None if it states something else there."""
        first = self.mention_at(text, at)
        if first is None:
            refusal = _NO_OPTION.match(text, _skip(_OPENING, text, at))
            return Mention(UNCLEAR, refusal.end(), False) if refusal else None
        if _DISMISSED.match(text, first.end):
            return None
        if self._offers_another(text, first):
            return first._replace(option=UNCLEAR)
        return first

    def mention_at(self, text: str, at: int) -> Mention | None:
        at = _skip(_OPENING, text, at)
        by_text = self.text_at(text, at)
        # Text goes first, or "D. H. Lawrence" and "A minor" would read as letters.
        if by_text and by_text.end > at + 1:
            return by_text
        return self._letter_at(text, at) or by_text

    def text_at(self, text: str, at: int) -> Mention | None:
        """The longest option whose text stands at `at`, with or without an article."""
        for start in (at, at + 4) if text[at : at + 4].lower() == "the " else (at,):
            found = [
                (len(option), text.startswith(option, start), index)
                for index, option in self._spellings
                if text[start : start + len(option)].lower() == option.lower()
                and _OPTION_END.match(text, start + len(option))
            ]
            if found:
                found.sort(reverse=True)
                tied = len(found) > 1 and found[0][:2] == found[1][:2]
                end = _skip(_CLOSING, text, start + found[0][0])
                return Mention(UNCLEAR if tied else found[0][2], end, False)
        return None

    def _letter_at(self, text: str, at: int) -> Mention | None:
        labelled = _skip(_LABEL, text, at)
        letter = _LETTER.match(text, labelled)
        if letter is None:
            return self.text_at(text, labelled) if labelled > at else None
        index = ord(letter[0].upper()) - ord("A")
        end = _skip(_CLOSING, text, letter.end())
        spelled = self.text_at(text, _skip(_SEPARATOR, text, end))
        if spelled and index < self._count:
            if spelled.option == index or spelled.option == UNCLEAR:
                return Mention(index, spelled.end, True)
            if _STOP.match(text, spelled.end):
                return Mention(UNCLEAR, spelled.end, True)  # one option's letter, another's text
        wordlike = letter[0] in "AI" or letter[0].islower() or index >= self._count
        if wordlike and labelled == at and not _NOT_A_WORD.match(text, letter.end()):
            return None
        return Mention(index if index < self._count else UNCLEAR, end, True)

    def _offers_another(self, text: str, first: Mention) -> bool:
        """Whether it goes on "or C", ", C", or with the next line of a list of the options."""
        if link := _ALTERNATIVE.match(text, first.end):
            other = self.mention_at(text, link.end())
            if other and other.option not in (first.option, UNCLEAR):
                either = (link["word"] or "").lower() == "or"
                return either or not _CLAUSE.match(text, other.end)
        for gap in ("\n", " \n", ".\n", " "):
            if text.startswith(gap, first.end):
                other = self.mention_at(text, first.end + len(gap))
                if other and other.option not in (first.option, UNCLEAR):
                    follows = other.lettered and self.mention_at(text, other.end)
                    return bool(_STOP.match(text, other.end) or follows)
        return False


def _spell(option: str) -> set[str]:
    """The option as written, and without its article, digit grouping or accents."""
    text = " ".join(undecorated(option).split()).rstrip(".")
    bare = re.sub(r"(?i)^the |(?<=\d),(?=\d{3})", "", text)
    return {text, bare, without_accents(bare)} - {""}


def ends_sentence(text: str, at: int) -> bool:
    return bool(_STOP.match(text, at))


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at
