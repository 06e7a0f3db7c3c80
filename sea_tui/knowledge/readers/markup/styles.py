"""What a page's attributes and style sheets do to its text: hide, strike, raise or lower it."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element

import tinycss2

from sea_tui.knowledge.readers.markup.tree import classes

Style = dict[str, str]

_PROPERTIES = {
    *("display", "visibility", "text-decoration", "text-decoration-line", "vertical-align"),
    *("font-size", "font-family", "font-weight", "opacity", "mso-hide"),
}
_SIMPLE_SELECTOR = re.compile(r"[a-z\d]*[.#][\w-]+")
_ZERO = re.compile(r"0(?:\.0*)?[a-z%]*")
_STRUCK_CLASSES = {"strike", "strikethrough", "line-through", "text-decoration-line-through"}
_HIDING_CLASSES = {"hidden", "d-none", "sr-only", "visually-hidden", "screen-reader-text"}
_SHOWN_WHEN_WIDE = re.compile(r"\bd-\w\w-|\b\w\w:(?:block|flex|inline|grid|table)")
# Closed until the reader opens it, or standing in for a picture of a formula.
_PANEL = re.compile(r"accordion|collaps|panel|\btab(?:bed|s)?(?:\b|_)|faq|answer|mathml", re.I)


class Styles:
    def __init__(self, root: Element) -> None:
        self._rules: dict[str, Style] = {}
        self._opened: set[str] = set()
        self._after_button: set[Element] = set()
        for element in root.iter():
            if element.tag == "style" and element.get("media", "all") != "print":
                self._read_sheet(element.text or "")
            self._opened.update(element.get("aria-controls", "").split())
            for before, after in pairwise(element):
                if before.tag in ("button", "dt") or _PANEL.search(before.get("class", "")):
                    self._after_button.add(after)

    def of(self, element: Element) -> Style:
        style: Style = {}
        if self._rules:
            names = [f".{name}" for name in classes(element)] + [f"#{element.get('id', '')}"]
            for name in names:
                style |= self._rules.get(name.lower(), {})
                style |= self._rules.get(element.tag + name.lower(), {})
        return style | _inline(element.get("style", ""))

    def is_unseen(self, element: Element, style: Style) -> bool:
        names = classes(element)
        lines = style.get("text-decoration", "") + style.get("text-decoration-line", "")
        if "line-through" in lines or _STRUCK_CLASSES.intersection(names) or "watermark" in names:
            return True
        hidden = (
            element.get("hidden") not in (None, "until-found")
            or style.get("display") == "none"
            or style.get("visibility") == "hidden"
            or style.get("mso-hide") == "all"
            or (not len(element) and _ZERO.fullmatch(style.get("font-size", "")))
            or (not len(element) and _ZERO.fullmatch(style.get("opacity", "")))
            or (
                _HIDING_CLASSES.intersection(names) and not _SHOWN_WHEN_WIDE.search(" ".join(names))
            )
        )
        return bool(hidden) and not self._can_be_opened(element)

    def _can_be_opened(self, element: Element) -> bool:
        return (
            element.tag in ("html", "body", "main")
            or element.get("role") in ("tabpanel", "region")
            or element.get("id") in self._opened
            or (element in self._after_button and element.tag != "span")
            or bool(_PANEL.search(element.get("class", "")))
        )

    def _read_sheet(self, sheet: str) -> None:
        """Rules for one class or id, which is how editors export. Others depend on the state."""
        for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule" and (style := _declared(rule.content)):
                for selector in map(str.strip, tinycss2.serialize(rule.prelude).lower().split(",")):
                    if _SIMPLE_SELECTOR.fullmatch(selector):
                        self._rules.setdefault(selector, {}).update(style)


@lru_cache(maxsize=1024)
def _inline(declarations: str) -> Style:
    return _declared(declarations)


def _declared(source: Any) -> Style:
    return {
        found.lower_name: tinycss2.serialize(found.value).strip().lower()
        for found in tinycss2.parse_blocks_contents(source)
        if found.type == "declaration" and found.lower_name in _PROPERTIES
    }
