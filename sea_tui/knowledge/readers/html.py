"""The main text of a web page, without navigation, banners, comments or footnote marks."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.markup.confluence import parse_storage
from sea_tui.knowledge.readers.markup.furniture import mark_furniture
from sea_tui.knowledge.readers.markup.render import Rendering
from sea_tui.knowledge.readers.source import Source


def read(source: Source) -> Iterator[Document]:
    markup = source.text(limits.MARKUP_BYTES)
    if not markup.strip():
        raise Unreadable("the file is empty")
    root = parse_storage(markup)
    mark_furniture(root)
    page = Rendering(root)
    if not page.blocks:
        raise Unreadable("the page holds no text; if a script writes it, print the page to PDF")
    yield page.document(_title(root, page) or source.title, _address(root) or source.origin)


def _address(root: Element) -> str:
    stated = [link.get("href", "") for link in root.iterfind(".//link[@rel='canonical']")]
    stated += (meta.get("content", "") for meta in root.iterfind(".//meta[@property='og:url']"))
    return next((address for address in stated if address.startswith("http")), "")


def _title(root: Element, page: Rendering) -> str:
    """The main heading, which lacks the site's name that `<title>` usually carries."""
    tab = " ".join(root.findtext(".//head/title", "").split())
    headings = [block.text.replace("`", "") for block in page.blocks if block.level == 1]
    if leading := [heading for heading in headings if tab.startswith(heading)]:
        return leading[0]
    first, *site = re.split(r" [|·] ", tab)
    return headings[0] if len(headings) == 1 and headings[0] not in site else first
