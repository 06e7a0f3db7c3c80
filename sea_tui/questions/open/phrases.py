"""Answers in words: names, dates, terms and whole sentences."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from sea_tui.questions.open.keys import Match
from sea_tui.questions.open.quantities import in_digits
from sea_tui.questions.words import FUNCTION_WORDS, UNSPACED, singular, spaced, words

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?")
_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-(\d\d)\b")
_NUMERIC_DATE = re.compile(r"\b(\d\d?)[./-](\d\d?)[./-](?:\d\d)?(\d\d)\b")
# One of these decides the answer, however many other words agree.
_DECISIVE = re.compile(
    r"(?P<number>\d.*)|(?P<month>#.*)|(?P<bearing>(?:north|south|east|west)\w*)"
    r"|(?P<numeral>[ivx]{2,4})|(?P<side>left|right|upper|lower)"
)
_GENERAL = frozenset(
    """university college school river lake sea ocean island park city county party war empire act
    award prize cup league record company church state kingdom republic street museum society mount
    mountain massif desert glacier strait bay gulf trench dynasty saint""".split()  # noqa: SIM905
)
_TITLES = frozenset({"mr", "mrs", "dr", "sir", "president", "general", "king", "queen", "lord"})
_SAME_WORD = {"bce": "bc", "ce": "ad", "mt": "mount", "st": "saint"}
_SAME_LETTER = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_ENDING = re.compile(r"(?:[aeys]|[a-z]?(?:ing|ed|er)|i?c|i?al|i?an|e?n|ism|ist|ese|ish|um|us|ion)?")
NEGATED = re.compile(r"\b(?:not|no|never|cannot|without)\b|n't\b", re.I)
_SENTENCE = 5  # a key with this many terms is a statement, which has no one wording


class Phrase:
    def __init__(self, answer: str, question: str) -> None:
        self._answer = answer
        self._asked = set(_terms(question))
        wanted = _terms(re.sub(r"(?<=\w) \([^()]*\)", "", answer))
        core = [term for term in wanted if term not in FUNCTION_WORDS] or wanted
        self._core = list(dict.fromkeys([t for t in core if t not in self._asked] or core))
        self._parts = [part for part in answer.split() if part.lower() not in FUNCTION_WORDS]
        self._named = bool(self._parts) and not any(part[0].islower() for part in self._parts)
        self.exact = self._named and len(words(answer)) <= 8
        self.brief = len(self._core) <= 2

    def match(self, text: str) -> Match:
        if not self._core:
            return Match.ABSENT
        said = _terms(text)
        known = set(said)
        missing = [term for term in self._core if not any(_alike(term, word) for word in known)]
        long = len(self._core) >= _SENTENCE and not self._named
        if not missing:
            opposed = long and bool(NEGATED.search(text)) != bool(NEGATED.search(self._answer))
            scattered = re.match(f"[{UNSPACED}]", self._answer) and not self._stands_in(text)
            return Match.NEAR if opposed or scattered else Match.FULL
        joined = "".join(self._core)
        if joined in known or any(joined == a + b for a, b in pairwise(said)):
            return Match.FULL  # "door-nail" for "doornail"
        if self._dated_in_figures(text):
            return Match.NEAR
        decisive = {_role(term) for term in missing} - {None}
        contradicted = decisive & set(map(_role, known - self._asked - set(self._core)))
        if (contradicted and not long) or self._renamed(text, missing):
            return Match.ABSENT
        if not decisive and (self._shortened(text, missing) or self._mostly(text, missing)):
            return Match.FULL
        if re.match(f"[{UNSPACED}]", self._answer):
            return Match.NEAR if 2 * len(missing) < len(self._core) else Match.ABSENT
        telling = [term for term in _terms(self._answer) if term not in FUNCTION_WORDS | _GENERAL]
        fresh = known - self._asked
        near = any(_akin(term, word) for term in telling for word in fresh)
        return Match.NEAR if near or self._abbreviates(text) else Match.ABSENT

    def rivals(self, text: str) -> list[str]:
        """Other names. The first word of a sentence has a capital whatever it is."""
        names = re.findall(r"(?<=[\w,] )[A-Z][^\W\d]+", text) if self._named else []
        return [name for name in names if not set(_terms(name)) <= self._asked | set(self._core)]

    def _stands_in(self, text: str) -> bool:
        return spaced(self._answer) in spaced(text)

    def _mostly(self, text: str, missing: list[str]) -> bool:
        if len(missing) < len(self._core) and _GENERAL.issuperset(missing):
            # "Mount Vinson" will do for "Vinson Massif", but not "Kansas" for "Kansas City".
            return not {"city", "university", "college", "state"} & set(missing)
        opposed = bool(NEGATED.search(text)) != bool(NEGATED.search(self._answer))
        return 3 * len(missing) <= len(self._core) and (self._named or not opposed)

    def _shortened(self, text: str, missing: list[str]) -> bool:
        """Whether it gives a name's initials, or its last word."""
        if len(self._parts) < 2 or not all(part[0].isupper() for part in self._parts):
            return False
        initials = "".join(part[0] for part in self._parts)
        if re.search(rf"\b{re.escape(initials)}\b", text.replace(".", "")):
            return True
        last = _terms(self._parts[-1])[-1:]
        own = last and last[0] in self._core and last[0] not in [*missing, *_GENERAL]
        return bool(own) and " and " not in self._answer

    def _abbreviates(self, text: str) -> bool:
        """Whether one may be short for the other: "USA" spelled out, or "JS" for "JavaScript"."""
        capitals = "".join(filter(str.isupper, self._answer))
        if len(capitals) > 1 and re.search(rf"\b{capitals}\b", text):
            return True
        initials = "".join(word[0] for word in words(text) if word not in FUNCTION_WORDS)
        short = self._answer.replace(".", "")
        return short.isupper() and len(short) > 1 and short.lower()[:2] in initials

    def _dated_in_figures(self, text: str) -> bool:
        """Whether "23.09.91" may be the key's date, with its day and month in either order."""
        months = {_MONTHS.index(term[1:]) + 1 for term in self._core if term[0] == "#"}
        numbers = {int(term[-2:]) for term in self._core if term.isdecimal()}
        dates = _NUMERIC_DATE.findall(text) if months else []
        return any(months | numbers <= set(map(int, date)) for date in dates)

    def _renamed(self, text: str, missing: list[str]) -> bool:
        """Whether it has "Robert F. Kennedy" for "John F. Kennedy". "Dave" will do for "David"."""
        parts = self._parts
        if len(parts) < 2 or not parts[0][0].isupper() or not set(_terms(parts[0])) & set(missing):
            return False
        given = re.findall(rf"\b([A-Z]\w{{1,30}}) (?:[A-Z]\.? )?{re.escape(parts[-1])}\b", text)
        return any(
            name not in self._answer
            and name[:2] != parts[0][:2]
            and not _akin(name.lower(), parts[0].lower())
            and name.lower() not in FUNCTION_WORDS | _TITLES | _GENERAL | self._asked
            for name in given
        )


def _terms(text: str) -> list[str]:
    """Words in one spelling: "Twenty-one" is 21, "Sept" is #sep, and "1632–53" names 1653."""
    text = _ISO_DATE.sub(lambda date: f"{date[3]} {_MONTHS[int(date[2]) - 1]} {date[1]}", text)
    text = re.sub(r"\b(\d\d)(\d\d)[-–](\d\d)\b(?!-)", r"\1\2 \1\3", in_digits(text))
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|(?<=\d)(?=[a-rt-z])", " ", text)
    text = re.sub(r"\bU\.?S\b\.?(?:A\b)?|\bUSA\b", "United States", text)
    text = re.sub(r"\b([AB])\.([CD])\.(?:E\.)?", r"\1\2", text)
    return [_term(word.translate(_SAME_LETTER)) for word in words(text)]


def _term(word: str) -> str:
    if month := _MONTH.fullmatch(word):
        return f"#{month[1]}"
    if word[0].isdigit():
        return re.sub(r",(?=\d{3})|\.0+$|^0+(?=\d)", "", word)
    return _SAME_WORD.get(word) or (word if word in FUNCTION_WORDS else singular(word))


def _role(term: str) -> str | None:
    decisive = _DECISIVE.fullmatch(term)
    return "year" if re.fullmatch(r"\d{4}", term) else decisive and decisive.lastgroup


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
    return shorter > 5 and longer - shorter < 2 and _similarity(one, other) >= 0.85


def _akin(one: str, other: str) -> bool:
    """Whether they could be two spellings or forms of a word, as Kiev and Kyiv are."""
    shorter, longer = sorted((one, other), key=len)
    if one == other or len(shorter) < 4 or _DECISIVE.fullmatch(one):
        return one == other
    if shorter in longer or (len(shorter) > 5 and one[:6] == other[:6]):
        return True
    return len(longer) - len(shorter) < 2 and _similarity(one, other) >= 0.72


def _similarity(one: str, other: str) -> float:
    matcher = SequenceMatcher(None, one[:40], other[:40])
    return matcher.ratio() if matcher.quick_ratio() > 0.7 else 0
