"""A picture as lines of coloured blocks, which any terminal shows."""

import math
from functools import partial
from typing import Literal, cast

from PIL import Image
from textual.color import Color
from textual.content import Content, Span
from textual.style import Style

Glyphs = Literal["quarters", "spaces", "shades"]  # for Unicode, for ASCII, and without colour

_Pixel = tuple[int, int, int]

_QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"  # by the quarters in the foreground, a bit each, row by row
_SHADES = " .:-=+*#%@"
_FLAT = 20  # of 255: a cell with less contrast has one colour, which takes half the bytes
# The nearest that the 256 colours have to each value, in a channel and in a grey.
_LEVEL, _GREY = (
    [min((abs(step - value), step) for step in steps)[1] for value in range(256)]
    for steps in ((0, 95, 135, 175, 215, 255), range(8, 239, 10))
)


def blocks(
    image: Image.Image, columns: int, rows: int, glyphs: Glyphs, *, few: bool
) -> list[Content]:
    """`few` keeps to the 256 colours that a terminal knows by number."""
    if glyphs == "shades":
        grey = image.convert("L").resize((columns, rows)).tobytes()
        text = "".join(_SHADES[each * len(_SHADES) // 256] for each in grey)
        return [Content(text[y * columns :][:columns]) for y in range(rows)]
    small = image.resize((2 * columns, 2 * rows), Image.Resampling.LANCZOS)
    pixels = cast(list[_Pixel], list(zip(*[iter(small.tobytes())] * 3, strict=True)))
    lines = []
    for y in range(rows):
        upper, lower = (pixels[(2 * y + half) * 2 * columns :][: 2 * columns] for half in (0, 1))
        cells = [
            _cell(upper[x : x + 2] + lower[x : x + 2], few, divided=glyphs == "quarters")
            for x in range(0, 2 * columns, 2)
        ]
        spans = [Span(x, x + 1, style) for x, (_, style) in enumerate(cells)]
        lines.append(Content("".join(glyph for glyph, _ in cells), spans))
    return lines


def _cell(quarters: list[_Pixel], few: bool, *, divided: bool) -> tuple[str, Style]:
    """A cell has two colours, so its quarters are parted by the channel that varies most."""
    channel = max(zip(*quarters, strict=True), key=lambda values: max(values) - min(values))
    low, high = min(channel), max(channel)
    if not divided or high - low < _FLAT:
        return " ", Style(background=_mean(quarters, few))
    bright = [2 * value > low + high for value in channel]
    front, back = (
        _mean([pixel for pixel, side in zip(quarters, bright, strict=True) if side == wanted], few)
        for wanted in (True, False)
    )
    glyph = _QUARTERS[sum(side << place for place, side in enumerate(bright))]
    return glyph, Style(background=back, foreground=front)


def _mean(pixels: list[_Pixel], few: bool) -> Color:
    mean = [sum(values) // len(values) for values in zip(*pixels, strict=True)]
    if few:  # left to Rich, a shadow would turn red or green
        hued, grey = [_LEVEL[value] for value in mean], [_GREY[sum(mean) // 3]] * 3
        mean = min(hued, grey, key=partial(math.dist, mean))
    return Color(mean[0], mean[1], mean[2])
