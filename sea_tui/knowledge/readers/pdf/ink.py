"""What a page draws besides its letters, which tells whether a reader sees them."""

from ctypes import c_float, c_int, c_uint, c_ulong, c_ushort, create_string_buffer
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Box = tuple[float, float, float, float]  # left, bottom, right, top
Stroke = tuple[float, float, float]  # a level line: its start, its end and its height

_THIN = 3.0  # points
_MOST_SEGMENTS = 200  # more is a drawing, not a table
_STAMP_SIZE = 28
_PALE, _WHITE = 150, 250  # of 255, in the darkest channel
_MOST_GROUNDS = 500


class Ink:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self.strokes: dict[int, list[Stroke]] = {}  # by height
        self.borders: list[Stroke] = []  # the level edges of boxes and grids
        self.has_images = False
        self._grounds: list[Box] = []  # what pale text could stand out against
        self._page: Box = page.get_bbox()
        for number in range(raw.FPDFPage_CountObjects(page.raw)):
            self._note(raw.FPDFPage_GetObject(page.raw, number))
        for number in range(raw.FPDFPage_GetAnnotCount(page.raw)):
            note, corners = raw.FPDFPage_GetAnnot(page.raw, number), raw.FS_QUADPOINTSF()
            if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT:
                for line in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
                    raw.FPDFAnnot_GetAttachmentPoints(note, line, corners)
                    self._stroke(corners.x1, corners.x2, (corners.y1 + corners.y3) / 2)
            raw.FPDFPage_CloseAnnot(note)

    def _note(self, drawn: Any) -> None:
        kind, edges = raw.FPDFPageObj_GetType(drawn), [c_float() for _ in range(4)]
        if kind == raw.FPDF_PAGEOBJ_TEXT or not raw.FPDFPageObj_GetBounds(drawn, *edges):
            return
        left, bottom, right, top = (edge.value for edge in edges)
        if kind != raw.FPDF_PAGEOBJ_PATH:
            self.has_images = True
            self._grounds.append((left, bottom, right, top))
        elif top - bottom < _THIN < right - left:
            self._stroke(left, right, (top + bottom) / 2)
        elif _is_filled(drawn):
            self._grounds.append((left, bottom, right, top))
        if kind == raw.FPDF_PAGEOBJ_PATH and top - bottom >= _THIN:
            self.borders += _level_edges(drawn)

    def _stroke(self, start: float, end: float, height: float) -> None:
        self.strokes.setdefault(int(height), []).append((min(start, end), max(start, end), height))

    def strokes_near(self, baseline: float, size: float) -> list[tuple[float, float]]:
        """The lines that would run through the middle of letters on this baseline."""
        low, high = baseline + 0.15 * size, baseline + 0.55 * min(size, 200)
        near = (s for level in range(int(low), int(high) + 1) for s in self.strokes.get(level, ()))
        return [(start, end) for start, end, height in near if low <= height <= high]

    def unseen(self, drawn: Any, size: float, box: Box) -> str:
        """Why a text object is no part of what the page says, if it is not."""
        mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
        darkest, opacity = _colour(drawn)
        if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or not opacity:
            return "invisible"
        if _is_marked_as_watermark(drawn) or (size >= _STAMP_SIZE and opacity < _PALE):
            return "watermark"
        if not _touches(box, self._page):
            return "hidden"
        if darkest >= _PALE and mode == raw.FPDF_TEXTRENDERMODE_FILL and not self._has_ground(box):
            return "watermark" if size >= _STAMP_SIZE else "hidden" * (darkest >= _WHITE)
        return ""

    def _has_ground(self, box: Box) -> bool:
        return len(self._grounds) > _MOST_GROUNDS or any(_touches(box, g) for g in self._grounds)


def font_of(layer: pdfium.PdfTextPage, place: int) -> str:
    name = create_string_buffer(256)
    raw.FPDFText_GetFontInfo(layer.raw, place, name, len(name), c_int())
    return name.value.decode("latin-1").rpartition("+")[2].partition("-")[0]


def _touches(one: Box, other: Box) -> bool:
    return one[0] <= other[2] and other[0] <= one[2] and one[1] <= other[3] and other[1] <= one[3]


def _colour(drawn: Any) -> tuple[int, int]:
    """The fill's darkest channel, and its opacity."""
    channels = [c_uint(value) for value in (0, 0, 0, 255)]
    raw.FPDFPageObj_GetFillColor(drawn, *channels)
    return min(channel.value for channel in channels[:3]), channels[3].value


def _level_edges(path: Any) -> list[Stroke]:
    if (count := raw.FPDFPath_CountSegments(path)) > _MOST_SEGMENTS:
        return []
    matrix, x, y = raw.FS_MATRIX(), c_float(), c_float()
    raw.FPDFPageObj_GetMatrix(path, matrix)
    placed = pdfium.PdfMatrix.from_raw(matrix)
    edges, last = [], (0.0, 0.0)
    for number in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, number)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        point = placed.on_point(x.value, y.value)
        is_line = raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO
        if is_line and abs(point[1] - last[1]) < 0.5 and abs(point[0] - last[0]) > _THIN:
            edges.append((min(point[0], last[0]), max(point[0], last[0]), point[1]))
        last = point
    return edges


def _is_filled(path: Any) -> bool:
    fill = c_int()
    raw.FPDFPath_GetDrawMode(path, fill, c_int())
    return bool(fill.value) and _colour(path)[0] < _WHITE


def _is_marked_as_watermark(drawn: Any) -> bool:
    for number in range(raw.FPDFPageObj_CountMarks(drawn)):
        mark, value = raw.FPDFPageObj_GetMark(drawn, number), (c_ushort * 32)()
        raw.FPDFPageObjMark_GetParamStringValue(mark, b"Subtype", value, 64, c_ulong())
        if "".join(map(chr, value)).startswith("Watermark"):
            return True
    return False
