"""The documents in an audit's scope, packed small enough to be kept in its log."""

import re
import zlib
from collections.abc import Callable, Sequence
from functools import cache

import msgspec
from msgspec import Struct

from sea_tui.audit.values import Passage

MOST_LISTED = 2_000_000  # of a wider scope, the log holds only the count
RECORD = re.compile(r", (?:line|row|record) \d+$")  # ends the origin of a table's document


class Page(Struct, frozen=True, array_like=True, gc=False):
    """One document."""

    document: str
    origin: str
    title: str
    passages: int

    @classmethod
    def of(cls, passage: Passage, passages: int) -> "Page":
        return cls(passage.document, passage.document_origin, passage.title, passages)


def pack(pages: Sequence[Page]) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(pages), 3)


def unpack(listing: bytes) -> list[Page]:
    return msgspec.msgpack.decode(zlib.decompress(listing), type=list[Page]) if listing else []


def finder(pages: Sequence[Page]) -> Callable[[Passage], int | None]:
    """Finds a passage's page. An edit gives a document a new id, so its name is tried next."""
    by_document = {page.document: number for number, page in enumerate(pages)}

    @cache
    def by_name() -> dict[str, int]:
        return {name_of(page.origin, page.title): number for number, page in enumerate(pages)}

    def place(passage: Passage) -> int | None:
        if (number := by_document.get(passage.document)) is None:
            return by_name().get(name_of(passage.document_origin, passage.title))
        return number

    return place


def name_of(origin: str, title: str) -> str:
    """What outlives an edit. A record's origin is a line number, which does not."""
    return title if not origin or RECORD.search(origin) else origin


def page_of(passage: Passage) -> str:
    return name_of(passage.document_origin, passage.title)


def folders_of(origin: str) -> list[str]:
    """Those above a document, outermost first, each ending in a slash."""
    start = origin.find("://") + 3 if "://" in origin else 1
    return [origin[: at + 1] for at in range(start, len(origin) - 1) if origin[at] == "/"]
