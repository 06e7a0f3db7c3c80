"""What makes a terminal draw a picture in pixels, over a region of its cells."""

import base64
import io
import os
import re

from PIL import Image
from textual.geometry import Region

from sea_tui.tui.shell.graphics import Graphics

# Kitty's protocol numbers a placeholder's row and column by these combining marks, in order.
_MARKS = (
    "\u0305\u030d\u030e\u0310\u0312\u033d\u033e\u033f\u0346\u034a\u034b\u034c\u0350\u0351\u0352"
    "\u0357\u035b\u0363\u0364\u0365\u0366\u0367\u0368\u0369\u036a\u036b\u036c\u036d\u036e\u036f"
    "\u0483\u0484\u0485\u0486\u0487\u0592\u0593\u0594\u0595\u0597"
)
_PLACEHOLDER = "\U0010eeee"
_CHUNK = 4096
_COLOURS = 255
_REPEATS = re.compile(rb"(.)\1{3,}")

MOST_ROWS = len(_MARKS)


def drawing(image: Image.Image, region: Region, graphics: Graphics) -> tuple[str, str]:
    """What is sent once, and what is sent each time that the cells have been written over."""
    width, height = region.width * graphics.cell[0], region.height * graphics.cell[1]
    if graphics.way == "sixel":
        scaled = image.resize((width, height - height % 6), Image.Resampling.LANCZOS)
        return "", f"\x1b7{_move(region.x, region.y)}{_sixels(scaled)}\x1b8"
    share = min(1, max(image.width / width, image.height / height))  # kitty enlarges it itself
    scaled = image.resize((round(width * share), round(height * share)), Image.Resampling.LANCZOS)
    # The colour of a placeholder names its picture, and tmux keeps one of 256 as it is.
    number = 16 + os.getpid() % 240
    rows = (
        _move(region.x, region.y + row)
        + (_PLACEHOLDER + _MARKS[row] + _MARKS[0])
        + _PLACEHOLDER * (region.width - 1)
        for row in range(region.height)
    )
    upload = _upload(scaled, f"i={number},c={region.width},r={region.height}", graphics)
    return upload, f"\x1b7\x1b[0;38;5;{number}m{''.join(rows)}\x1b[0m\x1b8"


def _move(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H"


def _upload(image: Image.Image, keys: str, graphics: Graphics) -> str:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    data, commands = base64.b64encode(file.getvalue()).decode(), []
    for start in range(0, len(data), _CHUNK):
        first = f"a=T,U=1,f=100,{keys}," * (start == 0)
        more = int(start + _CHUNK < len(data))
        commands.append(f"\x1b_G{first}q=2,m={more};{data[start : start + _CHUNK]}\x1b\\")
    if graphics.in_tmux:
        commands = ["\x1bPtmux;" + each.replace("\x1b", "\x1b\x1b") + "\x1b\\" for each in commands]
    return "".join(commands)


def _sixels(image: Image.Image) -> str:
    """Each band of six rows is drawn once for every colour in it."""
    import numpy as np

    indexed = image.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    palette = np.array(indexed.getpalette()).reshape(-1, 3) * 100 // 255
    colours = "".join(f"#{n};2;{r};{g};{b}" for n, (r, g, b) in enumerate(palette.tolist()))
    bands, across = [], np.arange(image.width)
    for band in np.asarray(indexed).reshape(-1, 6, image.width):
        bits = np.zeros((len(palette), image.width), np.uint8)
        for place, row in enumerate(band):
            bits[row, across] |= 1 << place
        passes = (
            b"#%d%b" % (colour, (bits[colour] + 63).tobytes().rstrip(b"?"))
            for colour in np.flatnonzero(bits.any(1))
        )
        bands.append(b"$".join(passes))
    body = _REPEATS.sub(lambda run: b"!%d%b" % (len(run[0]), run[1]), b"-".join(bands))
    return f'\x1bP0;1q"1;1;{image.width};{image.height}{colours}{body.decode()}\x1b\\'
