"""What a page's attributes and style sheets do to its text: hide, strike, raise or lower it."""

import re
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2

from sea_tui.knowledge.readers.markup.tree import classes, text_of

Style = dict[str, str]

_PROPERTIES = {
    *("display", "visibility", "text-decoration", "text-decoration-line", "vertical-align"),
    *("font-size", "font-family", "font-weight", "opacity", "mso-hide", "color", "background"),
    *("background-color", "position", "left", "top", "text-indent", "font-variant-position"),
}
# No states such as :hover, and at most three steps, as each one multiplies the time to match.
_STEP = r"(?:[\w.#-]|\[[^\]]*\])++"
_SELECTOR = re.compile(rf"{_STEP}(?:\s*+[>+]?\s*+{_STEP}){{0,2}}")
_MOST_RULES = 1000  # of those with several steps
_OFF_THE_PAGE = re.compile(r"-\d{3,}")
_WHITE = re.compile(r"white|#f{3,6}|rgb\(255, ?255, ?255\)")
_SMALL_TYPE = re.compile(r"0?\.[5-8]\d*r?em|[5-8]\d(?:\.\d+)?%|(?:x+-)?small(?:er)?")
_ZERO = re.compile(r"0(?:\.0*)?[a-z%]*")
_STRUCK_CLASSES = {"strike", "strikethrough", "line-through", "text-decoration-line-through"}
_STRUCK_CLASSES |= {"deleted", "struck", "diff-html-removed"}
_HIDING_CLASSES = {"hidden", "d-none", "sr-only", "visually-hidden", "screen-reader-text"}
_SHOWN_WHEN_WIDE = re.compile(r"\bd-\w\w-|\b\w\w:(?:block|flex|inline|grid|table)")
# Closed until the reader opens it, or standing in for a picture of a formula.
_PANEL = re.compile(r"accordion|collaps|panel|\btab(?:bed|s)?(?:\b|_)|faq|answer|mathml", re.I)
_OPENER = re.compile("accordion|collaps|faq|question|toggle", re.IGNORECASE)


class Styles:
    def __init__(self, root: Element) -> None:
        self._matched: dict[Element, Style] = {}
        self._opened: set[str] = set()
        self._after_button: set[Element] = set()
        rules = cssselect2.Matcher()
        self._stepped = 0
        for element in root.iter():
            if element.tag == "style" and element.get("media", "all") != "print":
                self._read_sheet(element.text or "", rules)
            self._opened.update(element.get("aria-controls", "").split())
            for before, after in pairwise(element):
                asks = before.tag == "dt" and text_of(before).endswith("?")
                if asks or before.tag == "button" or _OPENER.search(before.get("class", "")):
                    self._after_button.add(after)
        if rules.order:
            for each in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
                for *_, style in rules.match(each):
                    self._matched.setdefault(each.etree_element, {}).update(style)

    def of(self, element: Element) -> Style:
        style = self._matched.get(element, {})
        return style | _inline(own) if (own := element.get("style")) else style

    def is_unseen(self, element: Element, style: Style) -> bool:
        names = classes(element)
        lines = style.get("text-decoration", "") + style.get("text-decoration-line", "")
        if "line-through" in lines or _STRUCK_CLASSES.intersection(names) or "watermark" in names:
            return True
        hidden = (
            takes_no_room(element, style)
            or _is_illegible(style)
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

    def _read_sheet(self, sheet: str, rules: cssselect2.Matcher) -> None:
        for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule" and (style := _declared(rule.content)):
                for selector in map(str.strip, tinycss2.serialize(rule.prelude).split(",")):
                    stepped = bool(re.search(r"[\s>+\[]", selector))
                    if _SELECTOR.fullmatch(selector) and self._stepped * stepped < _MOST_RULES:
                        self._stepped += stepped
                        with suppress(cssselect2.SelectorError):
                            rules.add_selector(cssselect2.compile_selector_list(selector)[0], style)


def takes_no_room(element: Element, style: Style) -> bool:
    return element.get("hidden") not in (None, "until-found") or style.get("display") == "none"


def shift_of(element: Element, style: Style) -> str:
    """Whether it is set as a superscript ("super") or as a subscript ("sub")."""
    if element.tag in ("sup", "sub"):
        return element.tag.replace("sup", "super")
    stated = style.get("font-variant-position") or style.get("vertical-align", "")
    if element.tag != "span" or stated in ("super", "sub"):
        return stated
    if named := {"sup", "superscript", "sub", "subscript"}.intersection(classes(element)):
        return "sub" if named.pop().startswith("sub") else "super"
    if not _SMALL_TYPE.fullmatch(style.get("font-size", "")):
        return ""
    if style.get("position") == "relative" and not _ZERO.fullmatch(style.get("top", "0")):
        return "super" if style["top"].startswith("-") else "sub"
    if stated.startswith("-"):
        return "sub"
    return "super" if re.match(r"(?:text-)?top|[0.]*[1-9]", stated) else ""


def _is_illegible(style: Style) -> bool:
    ground = style.get("background-color") or style.get("background", "")
    if (colour := style.get("color")) == "transparent":
        return not ground  # with one, it is how lettering gets a gradient
    if colour and (colour == ground or (_WHITE.fullmatch(colour) and _WHITE.fullmatch(ground))):
        return colour not in ("inherit", "initial", "unset")
    return any(_OFF_THE_PAGE.match(style.get(name, "")) for name in ("left", "text-indent"))


@lru_cache(maxsize=1024)
def _inline(declarations: str) -> Style:
    return _declared(declarations)


def _declared(source: Any) -> Style:
    return {
        found.lower_name: tinycss2.serialize(found.value).strip().lower()
        for found in tinycss2.parse_blocks_contents(source)
        if found.type == "declaration" and found.lower_name in _PROPERTIES
    }
