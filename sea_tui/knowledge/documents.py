"""What the readers produce: documents, and the reasons for what they left out."""

from typing import Literal

from msgspec import Struct

from sea_tui.errors import BadInput

# Stands for a symbol, formula or variable that cannot be read. Its sentence is left out.
GAP = "\ufffc"

BlockKind = Literal["prose", "heading", "item", "row", "code"]


class Block(Struct, frozen=True, array_like=True, gc=False):
    """A paragraph, heading, list item or table row on one clean line, or fenced code."""

    text: str
    kind: BlockKind = "prose"
    level: int = 0  # of a heading; 1 is the outermost
    place: str = ""  # what follows the document's origin to lead here: "#fees" or ", slide 3"


class Document(Struct, frozen=True, gc=False):
    """One article, record or file as plain text, with blank lines between paragraphs."""

    title: str
    text: str
    category: str = ""
    origin: str = ""  # a file's path within its source, with its line or row; or a URL
    pages: tuple[int, ...] = ()  # the offset in `text` at which each page begins
    blocks: tuple[Block, ...] = ()  # the same text with its structure, if the format has any
    lost: dict[str, int] = {}  # the characters that the reader left out, by reason
    file: str = ""  # the path within its source of the file, or archive member, that held it


class Columns(Struct, frozen=True):
    """The fields of a table that the user named. The others are detected."""

    title: str | None = None
    text: str | None = None
    category: str | None = None
    label: str | None = None  # of a picture


class Skipped(Struct, frozen=True):
    """A file, or a part of one, that was left out."""

    path: str
    reason: str


class Unreadable(BadInput):
    """A file cannot be read, or read any further. The message is the reason, without the path."""
