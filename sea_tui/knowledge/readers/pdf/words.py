"""The words that a reader sees on a page, turned upright, in the order in which they are drawn."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from ctypes import addressof, c_double
from itertools import groupby
from math import atan2, degrees, hypot
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sea_tui.knowledge.documents import GAP
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.markup.notation import in_font, is_symbol_font
from sea_tui.knowledge.readers.pdf.accents import accents_of
from sea_tui.knowledge.readers.pdf.ink import Ink, font_of
from sea_tui.knowledge.readers.pdf.layout import RIGHT_TO_LEFT, Line, merged
from sea_tui.knowledge.readers.pdf.tables import with_table_rows

# PDFium joins a word hyphenated at a line's end, and marks the place with \x02.
_WORD = re.compile(r"[^\s\x02]+\x02?")
_UNMAPPED = re.compile("[\0\x01\x03-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_SHAPED = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")  # ligatures, and Arabic's joined forms
_SKEW = 10  # degrees; text that slants more is a watermark or a stamp
_BLOCK = 150  # characters; less than this across the page's direction is a stamp or an axis
_APART = 100_000  # points between the blocks of one page that run in different directions
_OCR_SHARE = 0.5


class _Pen(NamedTuple):
    """How one text object is drawn."""

    size: float
    turn: int | None  # quarter turns anticlockwise; None if it slants
    unseen: str  # why a reader does not see it, or "invisible", which may be a scan's text


class PageWords:
    def __init__(self, page: pdfium.PdfPage, layer: pdfium.PdfTextPage, lost: Counter[str]) -> None:
        self._layer, self._ink, self._lost = layer, Ink(page), lost
        self._pens: dict[int, _Pen] = {}
        codes = (raw.FPDFText_GetUnicode(layer.raw, i) for i in range(layer.count_chars()))
        self._text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self._accented = accents_of(layer, self._text)

    def pieces(self) -> list[Line]:
        """Runs of words. A wide gap ends a run."""
        parts = list(self._parts())
        hidden = sum(len(places) for places, pen in parts if pen.unseen == "invisible")
        scanned = self._ink.has_images and hidden > _OCR_SHARE * sum(len(p) for p, _ in parts)
        turned: dict[int, list[Line]] = {}
        end = -1
        for places, pen in parts:
            if pen.turn is None or (pen.unseen and not (scanned and pen.unseen == "invisible")):
                stamped = pen.turn is None or pen.unseen == "watermark"
                self._lost["watermark" if stamped else "hidden or struck out"] += len(places)
            elif places := self._unstruck(places, pen):
                turned.setdefault(pen.turn, []).append(self._word(places, pen, places[0] == end))
                end = places[-1] + 1
        pieces: list[Line] = []
        blocks = sorted(turned.values(), key=lambda words: -sum(len(w.text) for w in words))
        for number, words in enumerate(blocks):
            if number and (size := sum(len(word.text) for word in words)) < _BLOCK:
                self._lost["page furniture"] += size
            else:
                pieces += (piece.lowered_by(number * _APART) for piece in _runs(words))
        if len(pieces) > limits.PDF_PAGE_PIECES:
            return pieces  # the page is about to be refused
        if blocks and blocks[0] is not turned.get(0):
            return with_table_rows(pieces, [])  # the rules were not turned with the words
        strokes = [stroke for level in self._ink.strokes.values() for stroke in level]
        return with_table_rows(pieces, strokes + self._ink.borders)

    def _parts(self) -> Iterator[tuple[list[int], _Pen]]:
        """The places of each word's characters, parted where its type changes."""
        for found in _WORD.finditer(self._text):
            for pen, group in groupby(range(*found.span()), key=self._pen):
                if not (places := [at for at in group if self._accented.get(at) != ""]):
                    continue
                if found[0].isascii() or not RIGHT_TO_LEFT.search(found[0]):
                    yield places, self._pens[pen]
                else:  # PDFium can leave out the space between words of opposite directions
                    for _, part in groupby(places, key=self._is_latin):
                        yield list(part), self._pens[pen]

    def _is_latin(self, place: int) -> bool:
        return self._text[place].isascii() and self._text[place].isalpha()

    def _pen(self, place: int) -> int:
        drawn = raw.FPDFText_GetTextObject(self._layer.raw, place)
        key = addressof(drawn.contents) if drawn else 0
        if key not in self._pens:
            matrix = raw.FS_MATRIX()
            raw.FPDFText_GetMatrix(self._layer.raw, place, matrix)
            size = abs(raw.FPDFText_GetFontSize(self._layer.raw, place)) * hypot(matrix.c, matrix.d)
            angle = degrees(atan2(matrix.b, matrix.a))
            turn = round(angle / 90) % 4 if abs(angle - 90 * round(angle / 90)) <= _SKEW else None
            box = self._layer.get_charbox(place, loose=True)
            self._pens[key] = _Pen(size, turn, self._ink.unseen(drawn, size, box) if drawn else "")
        return key

    def _unstruck(self, places: list[int], pen: _Pen) -> list[int]:
        if (
            not self._ink.strokes
            or pen.turn
            or not self._ink.strokes_near(self._origin(places[0])[1], pen.size)
        ):
            return places
        strokes = self._ink.strokes_near(self._origin(places[0])[1], pen.size)
        kept = []
        for place in places:
            left, _, right, _ = self._layer.get_charbox(place, loose=True)
            if not any(start < (left + right) / 2 < end for start, end in strokes):
                kept.append(place)
        self._lost["hidden or struck out"] += len(places) - len(kept)
        return kept

    def _origin(self, place: int) -> tuple[float, float]:
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(self._layer.raw, place, x, y)
        return x.value, y.value

    def _word(self, places: list[int], pen: _Pen, joined: bool) -> Line:
        corners = []
        for place in (places[0], places[-1]):
            left, bottom, right, top = self._layer.get_charbox(place, loose=True)
            corners += [_upright(left, bottom, pen.turn), _upright(right, top, pen.turn)]
        xs, ys = zip(*corners, strict=True)
        bottom, top = sorted(ys[:2])
        if 0.4 * pen.size < top - bottom < 2.5 * pen.size:
            # Boxes differ from font to font. The size and the baseline do not, where they are sane.
            baseline = _upright(*self._origin(places[0]), pen.turn)[1]
            bottom, top = baseline - 0.2 * pen.size, baseline + 0.8 * pen.size
        return Line(self._spelled(places), min(xs), bottom, max(xs), top, joined)

    def _spelled(self, places: list[int]) -> str:
        text = "".join(self._accented.get(at, self._text[at]) for at in places).replace("\x02", "-")
        if text.isascii() and text.isprintable():
            return text
        if RIGHT_TO_LEFT.search(text):
            text = self._leftward(places)
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _SHAPED.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
        if not _UNMAPPED.search(text):
            return text
        font = font_of(self._layer, places[0])
        return _UNMAPPED.sub(lambda c: in_font(c[0], font) if is_symbol_font(font) else GAP, text)

    def _leftward(self, places: list[int]) -> str:
        """PDFium turns a word round letter by letter, and so also the letters of one ligature."""
        shapes = groupby(places, key=lambda place: self._layer.get_charbox(place, loose=True))
        return "".join(self._text[place] for _, shape in shapes for place in reversed(list(shape)))


def _upright(x: float, y: float, turn: int | None) -> tuple[float, float]:
    return ((x, y), (y, -x), (-x, -y), (-y, x))[turn or 0]


def _runs(words: list[Line]) -> list[Line]:
    runs: list[list[Line]] = []
    for word in words:
        last = runs[-1][-1] if runs else None
        if (
            last
            and last.level_with(word)
            and last.distance(word) < 0.75 * max(word.height, last.height)
        ):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [merged(run) for run in runs]
