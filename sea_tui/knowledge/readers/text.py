"""Plain text: one file is one document."""

import re
from collections.abc import Iterator

from sea_tui.knowledge.documents import Document
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.source import Source
from sea_tui.knowledge.readers.titles import opening_title

_UNDERLINE = re.compile(r"^[ \t]*([-=~*_^])\1{2,}[ \t]*$", re.MULTILINE)


def read(source: Source) -> Iterator[Document]:
    text = _UNDERLINE.sub("", source.text(limits.TEXT_BYTES))
    yield Document(opening_title(text) or source.title, text, origin=source.origin)
