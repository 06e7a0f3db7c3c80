"""Rewrites tabs, callouts, buttons, footnote marks and pictures as what they mean to a reader."""

import re
from xml.etree.ElementTree import Element

from sea_tui.knowledge.documents import GAP
from sea_tui.knowledge.readers.markup.tree import HEADINGS, classes, text_of

_ORNAMENTS = {
    *("headerlink", "hash-link", "header-anchor", "mw-editsection", "footnote-backref", "backrefs"),
    *("mw-cite-backlink", "katex-html", "linenos", "lineno", "footnote-reference", "fn-bracket"),
    *("mwe-math-fallback-image-inline", "mwe-math-fallback-image-display", "mathjax_preview"),
    *("material-icons", "footnote-ref", "viewcode-link"),
}
_CALLOUT_TITLES = {"admonition-title", "callout-title", "markdown-alert-title"}
_FOOTNOTE_MARK = re.compile(r"\[[^\]]{1,30}\]")
_OPENS = ("aria-expanded", "aria-controls", "data-toggle", "data-bs-toggle")
_OPENER = re.compile("accordion|collaps|faq|question")
_FORMULA = re.compile("math|tex|equation|formula|emoji", re.IGNORECASE)
_TABLE_ROLES = {
    **{"table": "table", "rowgroup": "tbody", "row": "tr", "cell": "td"},
    **dict.fromkeys(("columnheader", "rowheader"), "th"),
}
_LONGEST_CELL = 1000
_WIDEST_SPAN = 65_534


def prepare(root: Element) -> None:
    tabs: list[Element] = []
    _prepare(root, tabs)


def _prepare(parent: Element, tabs: list[Element]) -> None:
    panels = [child for child in parent if _is_panel(child)]
    step = 1 if parent.get("reversed") is None else -1
    number = _number(parent, "start", 1 if step > 0 else len(parent.findall("li")))
    before = parent.text or ""
    for child in parent:
        child.tag = _TABLE_ROLES.get(child.get("role", ""), child.tag)
        if panels and child is panels[0] and len(tabs) >= len(panels):
            for tab, panel in zip(tabs[-len(panels) :], panels, strict=True):
                panel.set("data-tab", text_of(tab))
                tab.set("data-lost", "")
            del tabs[-len(panels) :]
        if child.get("role") == "tab" or "tabbed-labels" in classes(parent):
            tabs.append(child)
        elif _is_ornament(child):
            child.set("data-lost", "")
        elif child.tag == "li" and parent.tag == "ol" and not parent.get("type"):
            number = _number(child, "value", number)
            child.set("data-number", str(number))
            number += step * (child.get("hidden") is None)
        elif _CALLOUT_TITLES.intersection(classes(child)):
            parent.set("data-label", text_of(child))
            child.set("data-lost", "")
        elif child.tag == "button" and not _says_something(child, parent):
            child.set("data-lost", "navigation")
        elif child.tag in ("img", "svg", "object", "embed"):
            _picture(child, before)
        elif child.tag == "script" and child.get("type", "").startswith("math/tex"):
            child.tag, child.text = "span", f"${(child.text or '').strip()}$"
        elif child.tag == "time" and not text_of(child):
            child.text = child.get("datetime", "")
        elif (
            child.tag == "input" and child.get("type") == "checkbox" and parent.tag in ("td", "li")
        ):
            child.text = "☐" if child.get("checked") is None else "☑"
        _prepare(child, tabs)
        before = child.tail or child.text or ""


def _number(element: Element, name: str, default: int) -> int:
    return int(value) if (value := element.get(name, "").strip()[:9]).isdecimal() else default


def _is_panel(element: Element) -> bool:
    return element.get("role") == "tabpanel" or bool(
        {"tabbed-block", "tab-pane"}.intersection(classes(element))
    )


def _is_ornament(element: Element) -> bool:
    kind = element.get("role", "") + element.get("epub:type", "")
    if _ORNAMENTS.intersection(classes(element)) or kind.endswith(("noteref", "pagebreak")):
        return True
    if element.tag not in ("sup", "a"):
        return False
    words = text_of(element)
    if element.tag == "a":
        is_mark = len(element) == 1 and element[0].tag == "sup" and text_of(element[0]) == words
        return words in ("#", "¶", "↩", "↩︎") or (is_mark and len(words) < 4)
    linked = len(words) < 4 and element.find(".//a") is not None
    return linked or bool(_FOOTNOTE_MARK.fullmatch(words))


def _says_something(button: Element, parent: Element) -> bool:
    """An accordion's button holds its question, and one in a sentence is part of the sentence."""
    if (button.tail or "").strip() and (parent.text or "").strip():
        button.tag = "span"
    return (
        button.tag == "span"
        or parent.tag in (*HEADINGS, "dt", "summary")
        or any(name in button.attrib for name in _OPENS)
        or bool(_OPENER.search(button.get("class", "")))
        or text_of(button).endswith("?")
    )


def _picture(picture: Element, before: str) -> None:
    """A picture between the words of a sentence is one of them: its description, or a gap."""
    alt, after = picture.get("alt", "").strip(), (picture.tail or "").lstrip()
    inside = before.rstrip()[-1:].isalnum() and (after[:1].islower() or after[:1] in (".", ","))
    if inside or (alt and _FORMULA.search(picture.get("class", ""))):
        picture.tag, picture.text, picture[:] = "span", alt or GAP, []
    elif len(alt) == 1 or alt.lower() in ("yes", "no"):
        picture.text = alt


def is_layout(table: Element, rows: list[list[Element]]) -> bool:
    """Whether a table only places text on the page."""
    cells = [cell for row in rows for cell in row]
    if table.get("role") == "presentation" or max(map(len, rows), default=0) < 2:
        return True
    if any(cell.tag == "th" for cell in cells):
        return False
    if len(rows) == 1 and any(cell.find(".//pre") is not None for cell in cells):
        return True  # code beside its line numbers
    return any(
        len(text_of(cell)) > _LONGEST_CELL or any(e.tag in ("h1", "h2") for e in cell.iter())
        for cell in cells
    )


def span(cell: Element, name: str) -> int:
    return min(_number(cell, name, 1), _WIDEST_SPAN) or (_WIDEST_SPAN if name == "rowspan" else 1)
