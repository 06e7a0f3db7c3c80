"""Finds dates and numbers, and says which other values are fair distractors for them."""

import math
import random
import re
from collections.abc import Iterator

from sea_tui.questions.cloze.lexicon import listed, tag
from sea_tui.questions.cloze.spans import Span, word_after, word_before

_MONTHS = (
    "January February March April May June July August September October November December"
).split()
_COUNTS = "two three four five six seven eight nine ten eleven twelve".split()
_PLACES = "second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_MONTH = f"(?:{'|'.join(_MONTHS)})"
_YEAR = r"(?:1\d{3}|20\d\d)"
_FIGURE = re.compile(
    rf"(?<![A-Za-z\d_.,/:#^+×=~–—−-])(?:(?P<date>(?:\d\d? )?{_MONTH} (?:\d\d?, )?{_YEAR})"
    rf"|(?P<day>{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? {_MONTH})"
    r"|(?P<decade>(?:1\d|20)\d0s)|(?P<ordinal>\d{1,3}(?:st|nd|rd|th))"
    r"|(?P<number>\d{1,3}(?:[ \u00a0\u202f]\d{3})+|\d{1,12}(?:[.,]\d{1,9}){0,4})"
    rf"|\b(?P<word>{'|'.join(_COUNTS + _PLACES)}))"
    r"(?![A-Za-z\d_^×+]|[.,:/]\d|['’]s| ?[-–—/] ?\d|[–—])"
)
_GROUPED = re.compile(r"\d{1,3}(?:([,. \u00a0\u202f])\d{3})(?:\1\d{3})*")
_BOUND = re.compile(
    r"(?:\b(?:over|under|than|least|most|up to|above|below|within|exceed\w*|excess of|beyond|top"
    r"|first|last|every|as \w+ as|upwards of|between|über|mehr als|bis zu|plus de|más de|более|до"
    r"|свыше)|[<>≤≥±=]|\+/-|\d ?(?:[-–—x×]|to|or|and)|超过|多于) ?(?:or )?[$£€]?$",
    re.I,
)
_BOUND_AFTER = re.compile(
    r"%? ?(?:\w+ )?(?:or (?:more|less|fewer|so|older|younger|\w+er)|and (?:over|older|above))\b"
    r"|%? (?:to|or|and|x|×) [$£€]?(?:\d|(?:two|three|four|five|six|seven|eight|ten)\b)|以上|多|余"
)
_ROUGH = re.compile(
    r"(?:\b(?:about|around|approx\w*\.?|roughly|nearly|almost|some|estimated(?: at| to be)?|circa"
    r"|ca?\.|close to|etwa|rund|environ|unos|около)|~|约|約) ?[$£€]?$",
    re.I,
)
_LOOSE_DATE = re.compile(
    r"\b(?:by|before|after|around|about|circa|ca?\.|prior to|as \w+ as|least|than|vor|nach|um"
    r"|avant|après|vers|antes de|hacia|после|около)(?: the)?(?: (?:early|late|mid|end of))*"
    r"(?: the)?[ -]$",
    re.I,
)
# "10 km (6 mi)" and "12 (40%)" spell the blank out a second time.
_RESTATED = re.compile(r"[^(),;\d]{0,22}\((?:about |approx\. )?[$£€]?\d[\d.,]* ?(?!%|[\d.,])")
_LABELS = frozenset(
    "figure fig. table section chapter page pp. p. group grade stage type phase step part item "
    "question version python class level day week appendix article paragraph".split()
)
_ERAS = ("BC", "BCE", "AD", "CE")


def figures(sentence: str, english: bool) -> Iterator[Span]:
    for found in _FIGURE.finditer(sentence):
        start, end = found.span()
        text, form = found[0], found.lastgroup
        before, after = sentence[max(start - 30, 0) : start], word_after(sentence, end)
        if form == "day" or (form == "word" and not english):
            continue
        year = bool(re.fullmatch(_YEAR, text)) and not _counts_something(before, after)
        if year or form in ("date", "decade") or after == "century" or after in _ERAS:
            group = "year" if year else "century" if after == "century" else _shape(text)
            sure = not _LOOSE_DATE.search(before) and not re.match(r" or\b|\?", sentence[end:])
            merit = 1.0 if year or form == "date" else 0.6
            yield Span(start, end, text, "date", group, merit * sure)
        elif _value(text):
            unit = "%" if sentence[end : end + 2].lstrip().startswith("%") else after.lower()
            fit = _askable(sentence, start, end, english) and not _BOUND.search(before)
            merit = 0.5 if form == "word" else 0.8
            yield Span(start, end, text, "number", f"{_shape(text)} {unit}", merit * fit)


def _counts_something(before: str, after: str) -> bool:
    dated = re.search(r"\b(?:in|the|since|until|of|from|to|his|her|its|their) $", before, re.I)
    return before.endswith(("$", "£", "€")) or (
        not dated and (tag(after) == "NNS" or after in ("m", "km", "ft", "g", "kg", "mg", "ml"))
    )


def _askable(sentence: str, start: int, end: int, english: bool) -> bool:
    """Whether the number measures something that the sentence names."""
    text, before, after = (
        sentence[start:end],
        word_before(sentence, start),
        word_after(sentence, end),
    )
    if _BOUND_AFTER.match(sentence, end) or _RESTATED.match(sentence, end) or before in _LABELS:
        return False
    if sentence.count("(", 0, start) > sentence.count(")", 0, start) or sentence[end:][:1] == ")":
        return False
    if re.match(r"%? ?(?:CI|confidence)", sentence[end:]) or text == "1":
        return False
    if not english:
        return sentence[end : end + 1] != "." or end == len(sentence) - 1
    if start > 3 and re.search(r"\b[A-Z][\w.]* $", sentence[2:start]):
        return False  # part of a name: "Apollo 11"
    if text in _PLACES:
        return before in ("finished", "placed", "ranked") or (
            before in ("the", "his", "her", "their", "its") and after in _COUNTED
        )
    if text in _COUNTS:
        following = sentence[end:].split()[:3]
        plural = any(tag(word.strip(".,;")) == "NNS" for word in following)
        vague = after in ("of", "other", "more", "main", "major", "different", "years", "days")
        return plural and not vague and before not in ("the", "these", "all", "and", "or", "about")
    return after not in listed("months") and bool(
        after
        or sentence[end : end + 1] in "%°"
        or before in ("of", "was", "is", "number", "no.", "at", "aged", "age")
    )


_COUNTED = ("largest", "studio", "album", "novel", "season", "son", "daughter", "president", "book")


def _shape(text: str) -> str:
    """Its format, so that a distractor does not stand out: "9,999", "9.99" or "9 M 9999"."""
    if text in _COUNTS or text in _PLACES:
        return "count" if text in _COUNTS else "place"
    text = re.sub(r"(?<=\d)(?:st|nd|rd)", "th", re.sub(_MONTH, "M", text))
    return re.sub(r"(?<![.,\d])\d+", "9", re.sub(r"\d", "0", text))


def _value(text: str) -> float:
    """A number's value, or a date's year. 0 for what cannot be varied, such as "3.11.2"."""
    if text in _COUNTS or text in _PLACES:
        return 2 + (_COUNTS if text in _COUNTS else _PLACES).index(text)
    if re.search(_MONTH, text):
        return int(text[-4:])
    digits = text.rstrip("stndrh")
    if _GROUPED.fullmatch(digits) and digits[0] != "0":
        return int(re.sub(r"\D", "", digits))
    plain = re.fullmatch(r"(?!0\d)\d+(?:[.,]\d+)?", digits)
    return float(digits.replace(",", ".")) if plain else 0


class Scale:
    """The values that could plausibly, but wrongly, replace one figure in its sentence."""

    def __init__(self, key: Span, sentence: str, rng: random.Random) -> None:
        self._key, self._rng = key, rng
        self._value = value = _value(key.text)
        self._calendar = key.kind == "date" and value >= 1000
        before, after = sentence[: key.start], sentence[key.end :]
        rough = bool(_ROUGH.search(before[-30:])) or key.text.endswith("000")
        # The window lies anywhere around the key, or the middle option would usually be right.
        share = rng.random()
        if self._calendar:
            self._gap = 20.0 if key.text.endswith("s") else 2.0
            width = 8 * self._gap + max(2020 - value, 0) / 8 + 8
            self._high = min(value + share * width, max(value, 2024))
            self._low = self._high - width
            if until := re.match(
                rf" (?:to|and|until|through) \D{{0,14}}(?:\d\d?,? \D{{0,10}})?({_YEAR})", after
            ):
                self._high = min(self._high, int(until[1]) - 1)
                self._low = self._high - width
            if since := re.search(rf"({_YEAR}),? (?:to|and|until|through) $", before):
                self._low = max(self._low, int(since[1]) + 1)
                self._high = min(self._low + width, max(self._high, 2024))
        else:
            self._gap = 1.8 if rough else 1.05 if key.group == "century" else 1.2
            width = 40.0 if rough else 6.0
            most = 99.0 if key.group.endswith(("%", "percent")) and value <= 100 else math.inf
            most = 20 if key.group == "century" else 12 if key.text.isalpha() else most
            self._high = min(max(value * width**share, 8 * (value >= 2)), max(most, value))
            self._low = self._high / width

    def admits(self, text: str, chosen: list[str]) -> bool:
        """Whether it is plausible, and clearly apart from the key and those already chosen."""
        value = _value(text)
        if not self._low <= value <= self._high or value == 1:
            return False
        if not self._calendar and _zeros(text) != _zeros(self._key.text) and value >= 100:
            return False
        others = [self._value, *map(_value, chosen)]
        if self._calendar:
            return all(abs(value - other) >= self._gap for other in others)
        return all(max(value / other, other / value) >= self._gap for other in others)

    def invented(self) -> Iterator[str]:
        """Values in the key's format, for when similar passages have too few."""
        for _ in range(40 if self._low < self._high else 0):
            yield self._written(self._low * (self._high / self._low) ** self._rng.random())

    def _written(self, value: float) -> str:
        model, whole = self._key.text, round(value)
        if model.isalpha():
            return (_COUNTS if model in _COUNTS else _PLACES)[min(max(whole, 2), 12) - 2]
        if self._calendar and model.endswith("s"):
            return f"{whole // 10}0s"
        if re.search(_MONTH, model):
            day = re.sub(r"\b\d\d?\b", str(self._rng.randint(1, 28)), model[:-4])
            return re.sub(_MONTH, self._rng.choice(_MONTHS), day) + str(whole)
        if model[-1].isalpha():
            last = 0 if whole % 100 in (11, 12, 13) else whole % 10
            return f"{whole}{({1: 'st', 2: 'nd', 3: 'rd'}).get(last, 'th')}"
        if not self._calendar and self._value >= 100:
            whole = round(whole, -min(_zeros(model), len(str(whole)) - 1))
        if (grouped := _GROUPED.fullmatch(model)) and model[0] != "0":
            text = f"{whole:,}".replace(",", grouped[1])
        elif decimals := re.search(r"([.,])(\d+)$", model):
            text = f"{value:.{len(decimals[2])}f}".replace(".", decimals[1])
        else:
            text = str(whole)
        zero = ord(model[0]) - int(model[0])  # keeps the key's own script of digits
        return re.sub(r"\d", lambda digit: chr(zero + int(digit[0])), text)


def _zeros(text: str) -> int:
    digits = re.sub(r"\D", "", text)
    return min(len(digits) - len(digits.rstrip("0")), max(len(digits) - 2, 0), 3)
