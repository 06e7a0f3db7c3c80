"""Answers that are one number, with or without a unit."""

import re
from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

from sea_tui.questions.open.keys import Match
from sea_tui.questions.words import BLANK

_SPELLED = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty",
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBERS = {word: n for names in _SPELLED for n, word in enumerate(names.split())} | {
    word: 10 * n for n, word in enumerate(_TENS, 2)
}
_IN_WORDS = re.compile(
    rf"(?<!\d )(?<!\d-)(?<!per )\b(?:({'|'.join(_TENS)})[ -](?!second))?({'|'.join(_NUMBERS)})\b",
    re.I,
)
_SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "k": 1e3, "million": 1e6, "billion": 1e9,
           "bn": 1e9, "trillion": 1e12, "万": 1e4, "亿": 1e8}  # fmt: skip
_MEASURES: dict[str, dict[str, float]] = {
    "time": {"ms millisecond": 0.001, "s sec second": 1, "min minute": 60, "h hr hour": 3600,
             "d day": 86400, "week": 604800, "month": 2629800, "yr year": 31557600},
    "data": {"byte": 1, "kb kilobyte": 1e3, "mb megabyte": 1e6, "gb gigabyte": 1e9,
             "tb terabyte": 1e12, "kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40},
    "length": {"mm millimeter millimetre": 0.001, "cm centimeter centimetre": 0.01,
               "m meter metre": 1, "km kilometer kilometre": 1000, "inch inche": 0.0254,
               "ft foot feet": 0.3048, "mi mile": 1609.344},
    "mass": {"mg milligram": 1e-6, "g gram": 0.001, "kg kilogram": 1, "lb pound": 0.45359237,
             "tonne": 1000},
    "share": {"% percent": 0.01},
    "money": {"cent": 0.01},
}  # fmt: skip
_UNITS = {
    name: (measure, size)
    for measure, units in _MEASURES.items()
    for names, size in units.items()
    for name in names.split()
}
_UNIT = rf"(?P<unit>{'|'.join(sorted(_UNITS, key=len, reverse=True))})s?(?![a-z])"
_AMOUNT = re.compile(
    r"(?P<minus>(?<![\w)%-])-|\bminus )?(?<![A-Za-z\d])(?<!\d[.,])"
    r"(?P<digits>\d{1,3}(?:[ ']\d{3}(?!\d)){1,5}|\d{1,18}(?:[.,]\d{1,18}){0,6})(?!\d)"
    r"(?:(?:e| ?(?:x|×|times|·|cdot)? ?10\^| ?(?:x|×|times|·|cdot) ?10)\(?(?P<power>[-+]?\d\d?))?"
    rf"(?:st|nd|rd|th)?(?: ?(?P<scale>{'|'.join(_SCALES)})(?![a-z]))?(?:[ -]?{_UNIT})?",
    re.I,
)
_ASKED_UNIT = re.compile(
    rf"(?:{BLANK} ?|\b(?:in|how many) )(?:(?P<scale>{'|'.join(_SCALES)})\b|{_UNIT})", re.I
)
_QUALIFIER = re.compile(r"^(?:about|around|approximately|roughly|up to|in|[~+£€]) ?", re.I)
_WITHOUT_DIGITS = re.compile(
    r"\b(?:once|twice|single|none|half|quarter|couple|pair|dozen|fortnight|decade|century|daily"
    r"|hourly|weekly|monthly|yearly|an? (?:second|minute|hour|day|week|month|year|hundred|thousand"
    r"|million|full day))\b|\d0'?s\b",
    re.I,
)
# "1 hour 30", "2 hundred and 50", "1:30", "1/4", "1 in 2", "PT10M"
_IN_PARTS = re.compile(
    r"\d ?(?:hundred|thousand|million|h|hours?|m|min|minutes?|days?|years?|ft|feet) ?(?:and )?\d"
    r"|\b\d\d?(?::\d\d|/\d\d?| in \d\d?)\b(?![/:])|\bPT?\d+[WDHMS]"
)
_NOTHING = re.compile(r"\b(?:free|off|no|not|never|nothing|disabled)\b", re.I)
_ROUGHLY = re.compile(
    r"(?:\b(?:about|around|approximately|roughly|nearly|almost|over|under|(?:more|less) than) |~)"
    r"\S{1,20}(?: \w+)?",
    re.I,
)
_RANGE = re.compile(
    r"\b[Bb]etween (\S{1,20}) and (\S{1,20})|(\d[\d,.]{0,19})(?:-| to )(\d\S{0,19})"
)


class _Amount(NamedTuple):
    value: float
    figures: int  # significant ones
    unit: str
    text: str


def in_digits(text: str) -> str:
    """Writes "twenty-one" and "third" as 21 and 3."""

    def digits(found: re.Match[str]) -> str:
        return str(sum(_NUMBERS.get(word.casefold(), 0) for word in found.groups() if word))

    return _IN_WORDS.sub(digits, text)


def is_quantity(answer: str) -> bool:
    return bool(_AMOUNT.fullmatch(_bare(answer)) and any(_amounts(_bare(answer))))


class Quantity:
    exact = True

    def __init__(self, answer: str, question: str) -> None:
        self._readings = list(_amounts(_bare(answer)))
        asked = _ASKED_UNIT.search(question)
        self._unit = self._readings[0].unit or ((asked and asked["unit"]) or "").casefold()
        self._scale = _SCALES.get(((asked and asked["scale"]) or "").casefold(), 1)
        self._year = _is_year(self._readings[0]) and not self._unit
        self._asked = {amount.text for amount in _amounts(in_digits(question))}

    def match(self, text: str) -> Match:
        figures = in_digits(text)
        best = max(map(self._compare, _amounts(figures)), default=Match.ABSENT)
        return best or (
            Match.NEAR
            if _WITHOUT_DIGITS.search(text) or self._put_otherwise(figures) or self._spans(figures)
            else Match.ABSENT
        )

    def rivals(self, text: str) -> list[str]:
        amounts = list(_amounts(text))
        ours = self._asked | {amount.text for amount in amounts if self._compare(amount)}
        return [a.text for a in amounts if a.text not in ours and _is_year(a) >= self._year]

    def _put_otherwise(self, text: str) -> bool:
        """Whether it may be there in a form that is not read as one amount."""
        value = self._readings[0].value
        if self._year:
            return bool(re.search(rf"(?:'|\b\d{{4}}[-/]){value % 100:02.0f}\b(?!-)", text))
        forms = [
            f"{value / 1e6:g}m",
            f"{value / 1e9:g}b",
            f"{value * 1.8 + 32:.0f}°f",
            f"{(value - 32) / 1.8:.0f}°c",
        ]
        joined = re.sub(r"(?<=\d) (?:degrees )?|(?<=°) ", "", text.casefold())
        return bool(
            _IN_PARTS.search(text)
            or (not value and _NOTHING.search(text))
            or any(re.search(rf"(?<![\d.]){re.escape(form)}\b", joined) for form in forms)
        )

    def _spans(self, text: str) -> bool:
        """Whether it gives a range that holds the key, or owns to a round figure near it."""
        value = self._readings[0].value
        for ends in _RANGE.findall(text):
            values = [amount.value for end in ends for amount in _amounts(end)]
            if values and values[0] <= value <= values[-1]:
                return True
        rough = (amount for found in _ROUGHLY.findall(text) for amount in _amounts(found))
        return not self._year and any(
            amount.figures <= 2 and isclose(amount.value, value, rel_tol=0.1) for amount in rough
        )

    def _compare(self, said: _Amount) -> Match:
        key, value = self._readings[0], said.value
        if self._year:
            return Match.FULL if value == key.value else Match.ABSENT
        converted = False
        if said.unit in _UNITS and self._unit in _UNITS:
            (theirs, size), (ours, our_size) = _UNITS[said.unit], _UNITS[self._unit]
            if theirs != ours:  # but "5m" can be minutes or millions
                return Match.NEAR if len(said.unit) == 1 and value == key.value else Match.ABSENT
            value, converted = value * size / our_size, size != our_size
        if isclose(value, key.value) or isclose(value, key.value * self._scale):
            return Match.FULL
        # A count or a limit is exact. Only a measurement may be rounded.
        measured = converted or key.value % 1 or value % 1 or abs(key.value) > 2100
        fewest = min(key.figures, said.figures)
        if measured and fewest >= 3 and f"{value:.{fewest - 1}e}" == f"{key.value:.{fewest - 1}e}":
            return Match.FULL
        rounded = measured and isclose(value, key.value, rel_tol=0.08 if converted else 0.02)
        other_way = any(isclose(abs(value), abs(each.value)) for each in self._readings)
        unstated = _in_some_unit(value, said.unit, key.value, self._unit)
        return Match.NEAR if rounded or other_way or unstated else Match.ABSENT


def _in_some_unit(one: float, unit: str, other: float, other_unit: str) -> bool:
    """Whether some unit for the amount that lacks one makes them equal: 300000 and 5 minutes."""
    if other_unit and not unit:
        return _in_some_unit(other, other_unit, one, unit)
    if other_unit or unit not in _UNITS:
        return False
    measure, size = _UNITS[unit]
    return any(isclose(one * size, other * each) for each in (1, *_MEASURES[measure].values()))


def _bare(answer: str) -> str:
    return _QUALIFIER.sub("", in_digits(answer).rstrip("."))


def _is_year(amount: _Amount) -> bool:
    return amount.text.isdecimal() and 1000 < amount.value <= 2100


def _amounts(text: str) -> Iterator[_Amount]:
    """Each number, in each way that it can be read: "12.250" is also German for 12,250."""
    for found in _AMOUNT.finditer(re.sub(r"(?<=\.\d{3}) (?=\d{3}\b)", "", text)):
        digits = re.sub("[ ']", "", found["digits"])
        factor = _SCALES.get((found["scale"] or "").casefold(), 1) * 10 ** int(found["power"] or 0)
        factor *= -1 if found["minus"] else 1
        for group, point in (",.", ".,"):
            grouped = rf"(?!0)\d{{1,3}}(?:[{group}]\d{{3}})+"
            if re.fullmatch(rf"(?:{grouped}|\d+)(?:[{point}]\d+)?", digits):
                plain = digits.replace(group, "").replace(point, ".")
                shown = plain.replace(".", "").lstrip("0") if "." in plain else plain.strip("0")
                unit = (found["unit"] or "").casefold()
                yield _Amount(float(plain) * factor, len(shown), unit, found[0])
                if re.fullmatch(r"[\d,]+", digits):
                    break  # "1,000" is not taken for 1
