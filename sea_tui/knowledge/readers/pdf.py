"""PDF files that have a text layer."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from math import hypot

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.pdf_layout import Line, merged, reading_order, without_running_heads
from sea_tui.knowledge.readers.pdf_prose import largest_opening, prose
from sea_tui.knowledge.readers.source import Source
from sea_tui.knowledge.readers.titles import opening_title, stated_title

_PDFIUM = threading.Lock()  # the library allows one caller at a time
# PDFium joins a word hyphenated at a line's end, and marks the place with \x02.
_WORD = re.compile(r"[^\s\x02]+\x02?")
_UNMAPPED = re.compile("[\0\x01\x03-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_FEWEST_CHARACTERS = 40  # a scan may carry a stamp or a page number as text
_OCR = "OCR (for example with ocrmypdf)"


def read(source: Source) -> Iterator[Document]:
    pages: list[list[Line]] = []
    faults: dict[str, list[int]] = {}
    with source.seekable() as file, _PDFIUM, closing(_open(file)) as pdf:
        if len(pdf) > limits.PDF_PAGES:
            raise Unreadable(f"more than {limits.PDF_PAGES:,} pages, which is the limit; split it")
        title = stated_title(pdf.get_metadata_value("Title"))
        for index in range(len(pdf)):
            lines, fault = _page(pdf, index)
            pages.append(lines)
            if fault:
                faults.setdefault(fault, []).append(index + 1)
    if faults and not any(pages):
        raise Unreadable(next(iter(faults)))
    for fault, numbers in faults.items():
        listed = ", ".join(map(str, numbers[:10])) + f" and {len(numbers) - 10} more" * (
            len(numbers) > 10
        )
        source.leave_out(f"page{'s' * (len(numbers) > 1)} {listed}: {fault}")
    pages = [reading_order(page) for page in without_running_heads(pages)]
    text, starts = prose(pages)
    title = title or largest_opening(pages) or opening_title(text) or source.title
    yield Document(title, text, "", source.origin, starts)


def _open(file: object) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(file)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted; save a copy without the password") from error
        raise Unreadable("damaged or cut off, or not a PDF; copy or download it again") from error


def _page(pdf: pdfium.PdfDocument, index: int) -> tuple[list[Line], str]:
    """A page's pieces of text, or the reason why it has none."""
    try:
        with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
            pieces = _pieces(layer)
            text = "".join(piece.text for piece in pieces)
            if len(text) < _FEWEST_CHARACTERS and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                return [], f"scanned: an image with no text, which needs {_OCR}"
    except pdfium.PdfiumError:
        return [], "damaged"
    if len(_UNMAPPED.findall(text)) > 0.3 * len(text):
        return [], f"its fonts do not say which letters they draw, so it needs {_OCR}"
    return pieces, ""


def _pieces(layer: pdfium.PdfTextPage) -> list[Line]:
    """Runs of words, in the order in which they are drawn. A wide gap ends a run."""
    codes = (raw.FPDFText_GetUnicode(layer.raw, i) for i in range(layer.count_chars()))
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    runs: list[list[Line]] = []
    for found in _WORD.finditer(characters):
        word, sideways = _word(layer, found)
        if not runs:
            continues = False
        elif sideways:  # it has no level to compare, so PDFium's own line ends decide
            continues = characters[found.start() - 1] == " "
        else:
            last = runs[-1][-1]
            continues = last.level_with(word) and last.distance(word) < 0.75 * word.height
        if continues:
            runs[-1].append(word)
        else:
            runs.append([word])
    return [merged(run) for run in runs]


def _word(layer: pdfium.PdfTextPage, found: re.Match[str]) -> tuple[Line, bool]:
    """A word in its box, and whether it is drawn sideways."""
    text = found[0].replace("\x02", "-")
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _LIGATURE.sub(lambda pair: unicodedata.normalize("NFKC", pair[0]), text)
    first = found.start()
    left, bottom, right, top = layer.get_charbox(first, loose=True)
    last = layer.get_charbox(found.end() - 1, loose=True)
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer.raw, first, matrix)
    size = raw.FPDFText_GetFontSize(layer.raw, first) * hypot(matrix.c, matrix.d)
    sideways = abs(matrix.b) > abs(matrix.a)
    if sideways:
        bottom, top = min(bottom, last[1]), max(top, last[3])
    elif 0.4 * size < top - bottom < 2.5 * size:
        # Boxes differ from font to font. The size and the baseline do not, where they are sane.
        x, baseline = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(layer.raw, first, x, baseline)
        bottom, top = baseline.value - 0.2 * size, baseline.value + 0.8 * size
    return Line(text, min(left, last[0]), bottom, max(right, last[2]), top), sideways
