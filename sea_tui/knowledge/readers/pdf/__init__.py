"""PDF files that have a text layer."""

import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sea_tui.knowledge.documents import GAP, Document, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.pdf.layout import Line, reading_order, without_running_heads
from sea_tui.knowledge.readers.pdf.prose import largest_opening, prose
from sea_tui.knowledge.readers.pdf.streams import check_streams
from sea_tui.knowledge.readers.pdf.words import PageWords
from sea_tui.knowledge.readers.source import Source
from sea_tui.knowledge.readers.titles import opening_title, stated_title

_PDFIUM = threading.Lock()  # the library allows one caller at a time
_FEWEST_CHARACTERS = 40  # a scan may carry a stamp or a page number as text
_OCR = "OCR (for example with ocrmypdf)"
_SCANNED = f"scanned: an image with no text, which needs {_OCR}"


def read(source: Source) -> Iterator[Document]:
    pages: list[list[Line]] = []
    faults: dict[str, list[int]] = {}
    lost: Counter[str] = Counter()
    pictured: set[int] = set()
    with source.seekable() as file, _PDFIUM:
        check_streams(file)
        with closing(_open(file)) as pdf:
            if len(pdf) > limits.PDF_PAGES:
                raise Unreadable(
                    f"more than {limits.PDF_PAGES:,} pages, which is the limit; split it"
                )
            if raw.FPDF_GetSecurityHandlerRevision(pdf.raw) != -1:
                with tempfile.TemporaryFile() as decrypted:
                    pdf.save(decrypted, flags=raw.FPDF_REMOVE_SECURITY)
                    check_streams(decrypted)
            title = stated_title(pdf.get_metadata_value("Title"))
            for index in range(len(pdf)):
                lines, fault = _page(pdf, index, lost, pictured)
                pages.append(lines)
                if fault:
                    faults.setdefault(fault, []).append(index + 1)
    bodies = without_running_heads(pages)
    if scans := [at + 1 for at in pictured if pages[at] and not bodies[at]]:
        faults[_SCANNED] = sorted([*faults.get(_SCANNED, []), *scans])
    if faults and not any(bodies):
        raise Unreadable(next(iter(faults)))
    for fault, numbers in faults.items():
        more = f" and {len(numbers) - 10} more" * (len(numbers) > 10)
        listed = ", ".join(map(str, numbers[:10])) + more
        source.leave_out(f"page{'s' * (len(numbers) > 1)} {listed}: {fault}")
    lost["page furniture"] += _size(pages) - _size(bodies)
    pages = [reading_order(page) for page in bodies]
    blocks, starts = prose(pages)
    text = "\n\n".join(block.text for block in blocks)
    opening = opening_title(text) if blocks and blocks[0].kind != "row" else ""
    title = title or largest_opening(pages) or opening or source.title
    yield Document(title, text, "", source.origin, starts, blocks, dict(+lost))


def _size(pages: list[list[Line]]) -> int:
    return sum(len(line.text) for page in pages for line in page)


def _open(file: object) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(file)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("encrypted; save a copy without the password") from error
        raise Unreadable("damaged or cut off, or not a PDF; copy or download it again") from error


def _page(
    pdf: pdfium.PdfDocument, index: int, lost: Counter[str], pictured: set[int]
) -> tuple[list[Line], str]:
    """A page's pieces of text, or why it has none. `pictured` notes a sparse one with an image."""
    try:
        with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
            if layer.count_chars() > limits.PDF_PAGE_CHARACTERS:
                return (
                    [],
                    f"more than {limits.PDF_PAGE_CHARACTERS:,} characters, which is the limit",
                )
            pieces = PageWords(page, layer, lost).pieces()
            if len(pieces) > limits.PDF_PAGE_PIECES:
                return [], f"more than {limits.PDF_PAGE_PIECES:,} labels, which is the limit"
            text = "".join(piece.text for piece in pieces)
            if len(pieces) < _FEWEST_CHARACTERS and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                pictured.add(index)
            if len(text) < _FEWEST_CHARACTERS and index in pictured:
                return [], _SCANNED
    except pdfium.PdfiumError:
        return [], "damaged"
    if text.count(GAP) > 0.3 * len(text):
        return [], f"its fonts do not say which letters they draw, so it needs {_OCR}"
    return pieces, ""
