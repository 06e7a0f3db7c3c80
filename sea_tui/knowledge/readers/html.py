"""The main text of a web page, without navigation, banners, comments or footnote marks."""

import re
import warnings
from collections.abc import Iterator
from itertools import pairwise

import lxml.html
from lxml.html import HtmlElement

from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.indexing.paragraphs import wrap_gap
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.source import Source
from sea_tui.knowledge.readers.tables import table_paragraphs

with warnings.catch_warnings(action="ignore"):  # it warns of download features that go unused
    import trafilatura

_FURNITURE = (
    "//script | //style | //nav | //footer | //aside | //noscript | //template | //button | //pre"
    " | //select | //svg | //*[@hidden] | //*[@role='navigation' or @role='banner'"
    " or @role='contentinfo' or @role='dialog' or @role='search'] | //body/header[.//a or nav]"
)
_FURNITURE_CLASSES = {
    *("mw-editsection", "navbox", "hatnote", "noprint", "toc", "headerlink", "breadcrumb"),
    *("breadcrumbs", "navbar", "cookie-banner", "cookie-notice", "cookie-consent", "thumb"),
}
_FOOTNOTE_MARK = re.compile(r"\s*\[[^\]]{1,30}\]\s*")
_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*\n\s*")
_BLOCKS = {
    *("p", "head", "list", "item", "quote", "div", "body", "li", "dd", "dt", "blockquote"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "section", "article", "header", "figcaption"),
}


def read(source: Source) -> Iterator[Document]:
    markup = source.text(limits.MARKUP_BYTES)
    if not markup.strip():
        raise Unreadable("the file is empty")
    page = _parse(markup)
    addresses = page.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    _strip_furniture(page)
    title = _title(page) or source.title
    found = trafilatura.bare_extraction(page, include_comments=False, with_metadata=False)
    text = _text(found.body) if isinstance(found, trafilatura.settings.Document) else ""
    if not (text := text.strip() or _text(page.body).strip()):
        raise Unreadable("the page holds no text; if a script writes it, print the page to PDF")
    origin = next((str(url) for url in addresses if url.startswith("http")), source.path)
    yield Document(title, text, origin=origin)


def fragment_text(markup: str) -> str:
    """All the text of a piece of HTML that is content and nothing else."""
    page = _parse(markup)
    _strip_furniture(page)
    return _text(page)


def _parse(markup: str) -> HtmlElement:
    # The text is decoded already, so whatever encoding the page declares must not apply.
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    return lxml.html.document_fromstring(markup.encode(errors="replace"), parser)


def _strip_furniture(page: HtmlElement) -> None:
    unwanted = page.xpath(_FURNITURE)
    unwanted += (
        e for e in page.xpath("//body//*[@class]") if not _FURNITURE_CLASSES.isdisjoint(e.classes)
    )
    for mark in page.iter("sup"):
        words = mark.text_content()
        if _FOOTNOTE_MARK.fullmatch(words) or (len(words) < 4 and mark.xpath(".//a")):
            unwanted.append(mark)
    for element in unwanted:
        if element.getparent() is not None and not element.xpath(
            ".//main | .//h1[not(ancestor::header)]"
        ):
            element.drop_tree()
    for element in page.iter():
        element.text, element.tail = _unwrapped(element.text), _unwrapped(element.tail)


def _unwrapped(text: str | None) -> str | None:
    if not text:
        return text
    lines = _LINE_BREAK.split(re.sub("[\0-\x08\x0b-\x1f\ufffe\uffff]", " ", text))
    return lines[0] + "".join(wrap_gap(*pair) + pair[1] for pair in pairwise(lines))


def _title(page: HtmlElement) -> str:
    """The main heading, which lacks the site's name that `<title>` usually carries."""
    tab = " ".join(page.findtext(".//title", "").split())
    headings = [words for heading in page.iter("h1") if (words := " ".join(_text(heading).split()))]
    if leading := [heading for heading in headings if tab.startswith(heading)]:
        return leading[0]
    first, *site = re.split(r" [|·] ", tab)
    return headings[0] if len(headings) == 1 and headings[0] not in site else first


def _text(element: HtmlElement) -> str:
    """The text of a page, or of the simpler tree that the extractor makes of one."""
    if element.tag == "table":
        rows = [
            row for row in element.iter("row", "tr") if next(row.iterancestors("table")) is element
        ]
        cells = [[_text(cell) for cell in row] for row in rows]
        return "\n\n{}\n\n".format("\n\n".join(table_paragraphs(cells)))
    inner = (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
    if element.tag in ("lb", "br"):
        return "\n"
    return f"\n\n{inner}\n\n" if element.tag in _BLOCKS else inner
