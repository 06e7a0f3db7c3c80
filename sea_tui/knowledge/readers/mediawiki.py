"""MediaWiki XML dumps: the latest revision of each article, without redirects."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from urllib.parse import quote
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.source import Source, too_deep
from sea_tui.knowledge.readers.wikitext import wikitext_prose

_NOT_AN_ARTICLE = re.compile(
    r"\A\s*#redirect|\{\{\s*(?:disambig\w*|dab|hndis|geodis)\s*[|}]|__DISAMBIG__", re.IGNORECASE
)
_OPENING_TAG = re.compile(r"<(?!br|hr|li|t[dhr]|wbr)[a-z]++[^<>]{0,200}+(?<!/)>", re.IGNORECASE)
_FILE_AND_CATEGORY = ("-2", "6", "14")


def read(source: Source) -> Iterator[Document]:
    site = latest = ""
    hidden: tuple[str, ...] = ()
    for element in _closed_elements(source):
        name = _name(element)
        if name == "siteinfo":
            site = element.findtext("{*}base", "").rpartition("/")[0]
            spaces = element.iterfind("{*}namespaces/*")
            hidden = tuple(
                s.text.lower() for s in spaces if s.text and s.get("key") in _FILE_AND_CATEGORY
            )
        elif name == "revision":
            latest = element.findtext("{*}text", "")
            element.clear()  # a page's whole history can be gigabytes
        elif name == "page":
            title = element.findtext("{*}title", "")
            article = element.findtext("{*}ns", "0").strip() == "0"
            if (
                article
                and element.find("{*}redirect") is None
                and not _NOT_AN_ARTICLE.search(latest)
            ):
                address = f"{site}/{quote(title.replace(' ', '_'), safe='/:(),')}"
                origin = address if site.startswith("http") else source.origin
                if fault := _past_the_limits(latest):
                    source.leave_out(f"{title[:80]!r}: {fault}")
                else:
                    text = wikitext_prose(latest, hidden)
                    lost = {"wiki markup, tables and citations": max(len(latest) - len(text), 0)}
                    yield Document(title, text, origin=origin, lost=lost)
            latest = ""


def _past_the_limits(markup: str) -> str:
    """The parser goes back over the rest of the page for everything that is never closed."""
    if len(markup) > limits.MARKDOWN_BYTES:
        return f"larger than the limit of {limits.MARKDOWN_BYTES // limits.MB} MB"
    unclosed = max(markup.count(left) - markup.count(right) for left, right in ("{}", "[]"))
    tags = len(_OPENING_TAG.findall(markup)) - markup.count("</")
    return str(too_deep()) if max(unclosed, tags) > limits.NESTING else ""


def _closed_elements(source: Source) -> Iterator[Element]:
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    root = None
    try:
        for text in _batches(source):
            parser.feed(text)
            for event, element in parser.read_events():  # type: ignore[misc]
                assert isinstance(element, Element)
                if root is None:
                    root = element
                    if _name(root) != "mediawiki":
                        raise Unreadable("XML, but not a MediaWiki dump; convert it to JSON lines")
                if event == "end":
                    yield element
                    if _name(element) == "page":
                        root.clear()
        parser.close()
    except ParseError as error:
        raise Unreadable(f"the XML is broken or cut off ({error})") from error


def _batches(source: Source) -> Iterator[str]:
    """The text, a page at a time, since feeding the parser line by line is slow."""
    batch = []
    for line in dropwhile(str.isspace, source.lines()):
        batch.append(line)
        if "</page>" in line or len(batch) > 1000:
            yield "".join(batch)
            batch.clear()
    yield "".join(batch)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
