"""Says which values are fair distractors for a date or a number, and makes them up at need."""

import math
import random
import re
from collections.abc import Iterator

from sea_tui.questions.cloze.figures import COUNTS, GROUPED, MONTH, MONTHS, PLACES, YEAR, value_of
from sea_tui.questions.cloze.spans import Span

_RECENT = 2024  # a later year would stand out in most texts
_ROUGH = re.compile(
    r"(?:\b(?:about|around|approx\w*\.?|approaching|roughly|nearly|almost|some|circa|ca?\."
    r"|estimated(?: at| to be)?|close to|etwa|rund|environ|unos|около)|~|约|約) ?[$£€]?$",
    re.I,
)
_TO = "to|and|until|through|–|bis|und|à|et|a|y|hasta|по|до"
_UNTIL = re.compile(rf" (?:{_TO}) \D{{0,14}}(?:\d\d?,? \D{{0,10}})?({YEAR})")
_SINCE = re.compile(rf"({YEAR}),? (?:{_TO}) $")
_OUT_OF = re.compile(r" (?:out )?of (?:the )?(\d+)\b")


class Scale:
    """The values that could plausibly, but wrongly, replace one figure in its sentence.

    The window lies anywhere around the key, or the middle option would usually be right.
    """

    def __init__(self, key: Span, sentence: str, rng: random.Random) -> None:
        self._key, self._rng = key, rng
        self._value = value = value_of(key.text)
        self._calendar = key.group == "year" or (key.kind == "date" and value >= 1000)
        before, after = sentence[: key.start], sentence[key.end :]
        rough = bool(_ROUGH.search(before[-30:])) or key.text.endswith("000")
        percent = key.group.endswith(("%", "percent")) and value <= 100
        # Two options must differ by `_step`, and by a factor of `_factor`.
        self._step, self._factor = 0.0, 1.0
        if self._calendar:
            self._step = 20 if key.text.endswith("s") else 3
            until, since = _UNTIL.match(after), _SINCE.search(before)
            self._place(
                8 * self._step + max(_RECENT - value, 0) / 5 + 10,
                int(since[1]) + 1 if since else min(1000, value / 2),
                int(until[1]) - 1 if until else max(value, _RECENT),
            )
        elif percent and value >= 20:
            self._step = 18 if rough else 8
            self._place(95 if rough else 60, 2, 100)
        elif key.group == "century":
            self._step = 1
            self._place(7, 2, 21)
        else:
            self._factor, width = (1.8, 40.0) if rough else (1.25, 7.0)
            whole = _OUT_OF.match(after)
            most = 12 if key.text.isalpha() else 1 if value < 1 else 99 if percent else math.inf
            most = max(int(whole[1]) if whole else most, value)
            self._high = min(max(value * width ** rng.random(), 7 * (value >= 2)), most)
            self._low = self._high / width

    def _place(self, width: float, least: float, most: float) -> None:
        low = min(self._value - width * self._rng.random(), most - width)
        self._low = max(low, least)
        self._high = min(self._low + width, most)

    def admits(self, text: str, chosen: list[str]) -> bool:
        """Whether it is plausible, and clearly apart from the key and those already chosen."""
        value = value_of(text)
        if not self._low <= value <= self._high or value == 1:
            return False
        if not self._calendar and value >= 100 and _zeros(text) != _zeros(self._key.text):
            return False  # the one round number would stand out
        return all(
            abs(value - other) >= self._step and max(value / other, other / value) >= self._factor
            for other in (self._value, *map(value_of, chosen))
        )

    def invented(self) -> Iterator[str]:
        """Values in the key's format, for when similar passages have too few."""
        for _ in range(40 if self._low < self._high else 0):
            share = self._rng.random()
            if self._step:
                yield self._written(self._low + share * (self._high - self._low))
            else:
                yield self._written(self._low * (self._high / self._low) ** share)

    def _written(self, value: float) -> str:
        model, whole = self._key.text, round(value)
        if model.isalpha():
            return (COUNTS if model in COUNTS else PLACES)[min(max(whole, 2), 12) - 2]
        if self._calendar and model.endswith("s"):
            return f"{whole // 10}0s"
        if re.search(MONTH, model):
            day = re.sub(r"\b\d\d?\b", str(self._rng.randint(1, 28)), model[:-4])
            return re.sub(MONTH, self._rng.choice(MONTHS), day) + str(whole)
        if model[-1].isalpha():
            last = 0 if whole % 100 in (11, 12, 13) else whole % 10
            return f"{whole}{('th', 'st', 'nd', 'rd')[last if last < 4 else 0]}"
        if not self._calendar and self._value >= 100:
            whole = round(whole, -min(_zeros(model), len(str(whole)) - 1))
        if (grouped := GROUPED.fullmatch(model)) and model[0] != "0":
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
