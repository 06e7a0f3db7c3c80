"""Plain text: one file is one document."""

from collections.abc import Iterator

from sea_tui.knowledge.documents import Document
from sea_tui.knowledge.paragraphs import is_heading, paragraphs
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.source import Source


def read(source: Source) -> Iterator[Document]:
    text = source.text(limits.TEXT_BYTES)
    yield Document(opening_title(text) or source.title, text, origin=source.path)


def opening_title(text: str) -> str:
    """The first paragraph, if it reads as a title."""
    opening = [part for part in paragraphs(text[:3000]) if any(map(str.isalpha, part))]
    if len(opening) > 1 and is_heading(opening[0]) and opening[0][-1] not in ",:;":
        return opening[0].strip("=-#* ")
    return ""
