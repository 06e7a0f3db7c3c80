"""PDF files that have a text layer."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from math import sin

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.pdf_layout import Line, reading_order
from sea_tui.knowledge.readers.pdf_prose import largest_opening, prose
from sea_tui.knowledge.readers.source import Source
from sea_tui.knowledge.readers.titles import stated_title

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
    text, starts = prose(pages)
    yield Document(title or largest_opening(pages) or source.title, text, "", source.path, starts)


def _open(file: object) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(file)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted; save a copy without the password") from error
        raise Unreadable("damaged or cut off, or not a PDF; copy or download it again") from error


def _page(pdf: pdfium.PdfDocument, index: int) -> tuple[list[Line], str]:
    """A page's lines in reading order, or the reason why it has none."""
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
    return reading_order(pieces), ""


def _pieces(layer: pdfium.PdfTextPage) -> list[Line]:
    """Runs of words, in the order in which they are drawn. A wide gap ends a run."""
    codes = (raw.FPDFText_GetUnicode(layer.raw, i) for i in range(layer.count_chars()))
    characters = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    pieces: list[Line] = []
    end = 0
    for word in _WORD.finditer(characters):
        left, bottom, right, top = layer.get_charbox(word.start(), loose=True)
        last = layer.get_charbox(word.end() - 1, loose=True)
        text = word[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = _LIGATURE.sub(lambda pair: unicodedata.normalize("NFKC", pair[0]), text)
        piece = Line(
            text.replace("\x02", "-"), min(left, last[0]), bottom, max(right, last[2]), top
        )
        if pieces and _continues(
            pieces[-1], piece, characters[end : word.start()], layer, word.start()
        ):
            pieces[-1] = pieces[-1].joined(piece)
        else:
            pieces.append(piece)
        end = word.end()
    return pieces


def _continues(run: Line, word: Line, gap: str, layer: pdfium.PdfTextPage, index: int) -> bool:
    if run.level_with(word) and run.distance(word) < 0.75 * max(run.height, word.height):
        return True
    # Sideways text has no level to compare, so PDFium's own line ends decide.
    return gap == " " and abs(sin(raw.FPDFText_GetCharAngle(layer.raw, index))) > 0.9
