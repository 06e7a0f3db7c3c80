"""Parses HTML into a tree that is never deeper than the limit, and never cut short."""

import re
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, TreeBuilder

from lxml import etree

from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.source import too_deep

COMMENT = "!comment"
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

# Tags that pages leave unclosed by the thousand. Deep down, they are flattened as browsers do.
_LOOSE_BLOCKS = {"div", "section", "article", "center", "blockquote", "ul", "ol", "li", "p"}
_LOOSE_INLINE = {"span", "font", "b", "i", "u", "em", "strong", "small", "big"}
_FLATTEN_FROM = limits.NESTING // 2
_MATTERS = re.compile("hidden|none|line-through|vertical-align|symbol", re.IGNORECASE)
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


class _Builder:
    def __init__(self) -> None:
        self._tree = TreeBuilder()
        self._tree.start("root", {})
        self._kept: list[bool] = []
        self._depth = 0
        self.data = self._tree.data

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        loose = tag in _LOOSE_BLOCKS or tag in _LOOSE_INLINE
        kept = self._depth < _FLATTEN_FROM or not loose or bool(_MATTERS.search(str(attributes)))
        self._kept.append(kept)
        if kept:
            self._depth += 1
            self._tree.start(tag, dict(attributes))
        else:
            self._break(tag)
        if self._depth > limits.NESTING or len(self._kept) > limits.UNCLOSED_TAGS:
            raise too_deep()

    def end(self, tag: str) -> None:
        if self._kept.pop():
            self._depth -= 1
            self._tree.end(tag)
        else:
            self._break(tag)

    def comment(self, text: str) -> None:
        self._tree.start(COMMENT, {"text": text})
        self._tree.end(COMMENT)

    def close(self) -> Element:
        return self._tree.end("root") if not self._depth else Element("root")

    def _break(self, tag: str) -> None:
        if tag in _LOOSE_BLOCKS:
            self._tree.start("hr", {})
            self._tree.end("hr")


def parse_html(markup: str) -> Element:
    if not markup.strip():
        return Element("root")
    # The text is decoded already, so whatever encoding the page declares must not apply.
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Builder())
    data = _EARLY_END.sub("", markup).replace("\0", "").encode(errors="ignore")
    root: Element = etree.fromstring(data, parser)
    return root


def classes(element: Element) -> list[str]:
    return (element.get("class") or element.get("classname", "")).lower().split()


def text_of(element: Element) -> str:
    """The words in `element`, without those of its scripts and styles."""
    return " ".join("".join(_texts(element)).split())


def _texts(element: Element) -> Iterator[str]:
    if element.tag not in ("script", "style", "title"):
        yield element.text or ""
        for child in element:
            yield "".join(_texts(child)) + (child.tail or "")


def add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    """Appends an element. `data_place` stands for `data-place`."""
    child = Element(tag, {name.replace("_", "-"): value for name, value in attributes.items()})
    child.text = text
    parent.append(child)
    return child
