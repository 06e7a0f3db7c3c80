"""What the readers produce: documents, and the reasons for what they left out."""

from msgspec import Struct

from sea_tui.errors import BadInput


class Document(Struct, frozen=True, gc=False):
    """One article, record or file as plain text, with blank lines between paragraphs."""

    title: str
    text: str
    category: str = ""
    origin: str = ""  # a file, with its line or row, or a URL
    pages: tuple[int, ...] = ()  # the offset in `text` at which each page begins


class Columns(Struct, frozen=True):
    """The fields of a table that the user named. The others are detected."""

    title: str | None = None
    text: str | None = None
    category: str | None = None


class Skipped(Struct, frozen=True):
    """A file, or a part of one, that was left out."""

    path: str
    reason: str


class Unreadable(BadInput):
    """A file cannot be read, or read any further. The message is the reason, without the path."""
