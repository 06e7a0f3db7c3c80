"""Tells a web page's own text from what its site puts around it.

Only a whole class or id counts as a sign, never a word in one: `social-media-policy` is a section.
"""

import re
from xml.etree.ElementTree import Element

from sea_tui.knowledge.readers.markup.tree import HEADINGS, classes, text_of

_REASON = "navigation"
_ROLES = {"navigation", "banner", "contentinfo", "dialog", "alertdialog", "search", "menu"}
_NAMES = re.compile(
    r"(?:(?:site|page|main|top|global|mw|md|left|right)[-_]?)?"
    r"(?:nav|navbar|navigation|menu|sidebar|footer|masthead|breadcrumbs?|toc|pagination|jump)"
    r"|navbox|vertical-navbox|hatnote|noprint|catlinks|printfooter|sitesub|sphinxsidebar|skip-link"
    r"|site-header|cookies?[-_](?:banner|notice|consent|bar)|comments|comments-area|comment-list"
    r"|disqus_thread|share|share-buttons|social-share|sharedaddy|related-posts|newsletter"
    r"|ads?|advert|advertisement"
)
_CALLOUT = re.compile("callout|admonition|note|warning|tip|alert|caution|important")
_LISTS = ("ul", "div", "table", "header", "aside")


def mark_furniture(root: Element) -> None:
    """Sets `data-lost` on menus, banners, comments and all that lies outside the main text."""
    sizes: dict[Element, tuple[int, int, int]] = {}
    whole = _measure(root, sizes)[0]
    mains = [e for e in root.iter() if e.tag == "main" or e.get("role") == "main"]
    articles = [e for e in root.iter("article") if sizes[e][0] > whole / 2]
    main = max(mains or articles, key=lambda element: sizes[element][0], default=None)
    if main is not None and not sizes[main][0]:
        main = None
    parents = {child: parent for parent in root.iter() for child in parent}
    title = next((root if main is None else main).iter("h1"), None)
    spine = set()  # what holds the main text is never furniture, whatever its name
    for element in (main, title if main is not None else _titling(root, title)):
        while element is not None:
            spine.add(element)
            element = parents.get(element)

    def visit(parent: Element, inside: bool) -> None:
        for child in parent:
            size, linked, links = sizes[child]
            within = inside or child is main
            is_most = size - linked > (whole - sizes[root][1]) / 2
            is_menu = child.tag in _LISTS and links >= 3 and linked > 0.8 * size
            if child not in spine and (
                (main is not None and not within and child.tag != "h1")
                or (not is_most and _is_furniture(child, within))
                or (is_menu and not within and not is_most and whole > size)
            ):
                child.set("data-lost", _REASON)
            else:
                visit(child, within or (child.tag == "article" and main is None))

    visit(root, False)


def _titling(root: Element, heading: Element | None) -> Element | None:
    """`heading`, unless it is the site's name in a banner."""
    banners = (each for each in root.iterfind("*/*/header") if each.find(".//a") is not None)
    return None if any(e is heading for banner in banners for e in banner.iter()) else heading


def _measure(element: Element, sizes: dict[Element, tuple[int, int, int]]) -> tuple[int, int, int]:
    """Its characters, those of them in links, and its links."""
    size, linked, links = len((element.text or "").strip()), 0, 0
    for child in element:
        inner = _measure(child, sizes)
        size += inner[0] + len((child.tail or "").strip())
        linked, links = linked + inner[1], links + inner[2]
    if element.tag in ("script", "style", "title"):
        size = 0
    sizes[element] = (size, size, 1) if element.tag == "a" else (size, linked, links)
    return sizes[element]


def _is_furniture(element: Element, in_main: bool) -> bool:
    if element.tag == "nav" or element.get("role") in _ROLES:
        return element.find(".//*[@role='tab']") is None
    if element.tag == "footer" and not in_main:
        return True
    if element.tag in ("header", "aside") and not in_main:
        is_callout = _CALLOUT.search(element.get("class", "") + element.get("role", ""))
        return element.find(".//a") is not None and not is_callout
    if element.tag in ("span", "a", "code", "p", "td", *HEADINGS):
        return "noprint" in classes(element)
    names = classes(element)
    if element.tag == "aside" or "sidebar" in names:
        names = [name for name in names if not (in_main and name == "sidebar")]
    # A section's id is made from its heading, so it says nothing about its purpose.
    heading = next((text_of(e).lower() for e in element[:2] if e.tag in HEADINGS), "")
    name = element.get("id", "").lower()
    if name and (name != heading.replace(" ", "-") or (name == "comments" and not in_main)):
        names.append(name)
    return any(map(_NAMES.fullmatch, names))
