"""The tokens that a picture is billed as. They follow its pixels, not the size of its file."""

import math
import re
from collections.abc import Callable
from functools import partial

from sea_tui.audit.values import Jpeg

_Rule = Callable[[int, int], int]  # from width and height, at `detail: high`

_GEMINI_3 = 2240
_FRAMING = 16  # tokens that mark where a picture starts and ends


def _patches(side: int, most: int, factor: float, width: int, height: int) -> int:
    return math.ceil(min(math.ceil(width / side) * math.ceil(height / side), most) * factor)


def _tiles(base: int, each: int, width: int, height: int) -> int:
    scale = min(1, 2048 / max(width, height), 768 / min(width, height))
    across, down = (math.ceil(round(side * scale) / 512) for side in (width, height))
    return base + each * across * down


def _gemini(width: int, height: int) -> int:
    """Earlier models cut tiles of two thirds of the shorter side."""
    side = min(max(min(width, height) * 2 // 3, 256), 768)
    return max(_GEMINI_3, 258 * (1 + math.ceil(width / side) * math.ceil(height / side)))


_TILES, _MINI_TILES = partial(_tiles, 85, 170), partial(_tiles, 2833, 5667)
_PATCHES = partial(_patches, 32, 2500)

# The first pattern found in a model's name gives the rules that it may be billed by.
_BY_NAME: dict[str, tuple[_Rule, ...]] = {
    r"gpt-4o-mini": (_MINI_TILES,),
    r"gpt-.*nano": (partial(_PATCHES, 2.46),),
    r"(gpt-.*|\bo\d-)mini": (partial(_PATCHES, 1.72),),
    r"gpt-|\bo\d\b": (_TILES, partial(_PATCHES, 1.2)),
    r"claude": (partial(_patches, 28, 4784, 1),),
    r"gemini": (_gemini,),
}


class PictureTokens:
    """A model that is not known by its name is taken to follow the dearest rule."""

    def __init__(self, name: str) -> None:
        known = (rules for pattern, rules in _BY_NAME.items() if re.search(pattern, name.lower()))
        self._rules = set(next(known, None) or (r for each in _BY_NAME.values() for r in each))

    def most(self, pictures: tuple[Jpeg, ...]) -> int:
        return sum(
            _FRAMING + max(rule(each.width, each.height) for rule in self._rules)
            for each in pictures
        )

    def typical(self, width: int, height: int) -> int:
        counts = sorted(rule(width, height) for rule in self._rules)
        return counts[len(counts) // 2]

    def observe(self, pictures: tuple[Jpeg, ...], input_tokens: int) -> None:
        """One rule is many times dearer than the rest, and a single bill can rule it out."""
        if pictures and 0 < input_tokens < _MINI_TILES(1, 1) and len(self._rules) > 1:
            self._rules.discard(_MINI_TILES)
