"""Puts accents that are drawn apart, as TeX draws them, back on their letters."""

import re
from itertools import islice

import pypdfium2 as pdfium

_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_COMBINING = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", _MARKS, strict=True)) | {"^": "\u0302", "~": "\u0303"}
_ACCENT = re.compile(f"[{re.escape(''.join(_COMBINING))}]")
_REACH = 120  # characters; PDFium can put an accent at the end of its line
_MOST_ACCENTS = 2000


def accents_of(layer: pdfium.PdfTextPage, text: str) -> dict[int, str]:
    """What to write at each place that changes: the letter with its accent, or nothing."""
    changed: dict[int, str] = {}
    for found in islice(_ACCENT.finditer(text), _MOST_ACCENTS):
        place = found.start()
        left, bottom, right, top = layer.get_charbox(place)
        x, y = (left + right) / 2, (bottom + top) / 2
        near = range(max(place - _REACH, 0), min(place + _REACH, len(text)))
        for other in sorted(near, key=lambda other: abs(other - place)):
            if text[other].isalpha() and text[other] not in _COMBINING:
                left, bottom, right, top = layer.get_charbox(other)
                if left < x < right and bottom - (top - bottom) / 2 < y < 2 * top - bottom:
                    letter = changed.get(other, text[other].replace("ı", "i"))
                    changed |= {place: "", other: letter + _COMBINING[found[0]]}
                    break
    return changed
