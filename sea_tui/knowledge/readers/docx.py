"""Word documents: body text and tables, with tracked changes accepted."""

import zipfile
from collections.abc import Iterator
from typing import IO, Any

import docx
from docx.oxml.ns import qn

from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.compression import check_expansion
from sea_tui.knowledge.readers.source import Source, too_large
from sea_tui.knowledge.readers.tables import table_paragraphs
from sea_tui.knowledge.readers.titles import opening_title, stated_title

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:t"))
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# A text box is stored twice, the second time as a fallback for old versions of Word.
_UNSEEN = {
    *map(qn, ("w:del", "w:moveFrom", "w:pPr")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}


def read(source: Source) -> Iterator[Document]:
    with source.seekable() as file:
        _check_size(file)
        word = docx.Document(file)
    styles = {style.style_id: (style.name or "").lower() for style in word.styles}
    heading = ""
    for paragraph in list(word.element.body.iter(_PARAGRAPH)):
        style = styles.get(paragraph.style, "")
        if style.startswith("toc "):
            paragraph.clear()
        elif style == "title" and not heading:
            heading = _text(paragraph).strip()
    text = _text(word.element.body).strip()
    if not text:
        raise Unreadable("it holds no text; pictures of pages need OCR")
    # python-docx invents this title for a file that has no properties.
    stated = stated_title(word.core_properties.title.removeprefix("Word Document"))
    yield Document(
        heading or stated or opening_title(text) or source.title, text, origin=source.path
    )


def _check_size(file: IO[bytes]) -> None:
    try:
        with zipfile.ZipFile(file) as package:
            parts = package.infolist()
    except zipfile.BadZipFile as error:
        raise Unreadable("not a whole Word file; open it in Word and save it again") from error
    check_expansion(sum(p.compress_size for p in parts), sum(p.file_size for p in parts))
    if sum(p.file_size for p in parts if p.filename.endswith(".xml")) > limits.WORD_XML_BYTES:
        raise too_large("its text", limits.WORD_XML_BYTES)


def _text(element: Any) -> str:
    """Walks the XML, since `Paragraph.text` leaves out insertions, fields and text boxes."""
    if element.tag == _TEXT:
        return element.text or ""
    if element.tag in _UNSEEN:
        return ""
    if element.tag == _TABLE:
        rows = [
            [_text(cell) for cell in row.iterchildren(_CELL)] for row in element.iterchildren(_ROW)
        ]
        return "\n\n{}\n\n".format("\n\n".join(table_paragraphs(rows)))
    inner = _CHARACTERS.get(element.tag) or "".join(map(_text, element))
    return f"\n\n{inner}\n\n" if element.tag == _PARAGRAPH else inner
