"""A picture as lines of coloured blocks, which any terminal shows."""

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


def blocks(image: Image.Image, columns: int, rows: int, glyphs: Glyphs) -> list[Content]:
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
            _cell(upper[x : x + 2] + lower[x : x + 2], divided=glyphs == "quarters")
            for x in range(0, 2 * columns, 2)
        ]
        spans = [Span(x, x + 1, style) for x, (_, style) in enumerate(cells)]
        lines.append(Content("".join(glyph for glyph, _ in cells), spans))
    return lines


def _cell(quarters: list[_Pixel], *, divided: bool) -> tuple[str, Style]:
    """A cell has two colours, so its quarters are parted by the channel that varies most."""
    channel = max(zip(*quarters, strict=True), key=lambda values: max(values) - min(values))
    low, high = min(channel), max(channel)
    if not divided or high - low < _FLAT:
        return " ", Style(background=_mean(quarters))
    bright = [2 * value > low + high for value in channel]
    front, back = (
        _mean([pixel for pixel, side in zip(quarters, bright, strict=True) if side == wanted])
        for wanted in (True, False)
    )
    glyph = _QUARTERS[sum(side << place for place, side in enumerate(bright))]
    return glyph, Style(background=back, foreground=front)


def _mean(pixels: list[_Pixel]) -> Color:
    red, green, blue = (sum(values) // len(values) for values in zip(*pixels, strict=True))
    return Color(red, green, blue)
