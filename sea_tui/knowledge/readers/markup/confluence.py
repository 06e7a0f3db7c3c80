"""Rewrites Confluence's storage format as the HTML that Confluence shows."""

import html
import re
from xml.etree.ElementTree import Element

from sea_tui.knowledge.documents import GAP
from sea_tui.knowledge.readers.markup.render import UNSEEN
from sea_tui.knowledge.readers.markup.tree import parse_html, text_of

_CALLOUTS = ("info", "note", "tip", "warning")
_SHOWN_SETTING = {"status": "title", "jira": "key"}
_SILENT_MACROS = ("anchor", "toc", "children", "pagetree", "attachments", "recently-updated")
_TAGS = {
    **dict.fromkeys(("ac:rich-text-body", "ac:layout-cell", "ac:adf-content"), "div"),
    "ac:task": "li",
    "ac:plain-text-body": "pre",
}
_SETTINGS = (
    *("ac:parameter", "ac:task-id", "ac:task-uuid", "ac:task-status", "ac:placeholder"),
    *("ac:adf-attribute", "ac:adf-fallback"),
)
_TARGETS = ("ri:content-title", "ri:filename", "ri:space-key", "ri:username")
_MARKS = {"tick": "✓", "cross": "✗"}
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


def parse_storage(markup: str) -> Element:
    """Plain HTML comes out as it is."""
    if "<ac:" not in markup:
        return parse_html(markup)
    root = parse_html(_CDATA.sub(lambda found: html.escape(found[1]), markup))
    for element in list(root.iter()):
        if element.tag in ("ac:structured-macro", "ac:macro"):
            _macro(element)
        elif element.tag == "ac:link" and not text_of(element):
            names = (target.get(name) for target in element for name in _TARGETS)
            element.text = next(filter(None, names), element.get("ac:anchor", GAP))
        elif element.tag == "ac:emoticon":
            element.text = _MARKS.get(element.get("ac:name", ""), element.get("ac:emoji-fallback"))
        elif element.tag in _SETTINGS:
            element.set("data-lost", "")
        element.tag = _TAGS.get(element.tag, element.tag)
    return root


def _macro(macro: Element) -> None:
    name = macro.get("ac:name", "")
    settings = {e.get("ac:name"): text_of(e) for e in macro if e.tag == "ac:parameter"}
    bodies = [child for child in macro if child.tag.endswith("-body")]
    if settings.get("hidden") == "true":
        macro.set("data-lost", UNSEEN)
    elif bodies:
        macro.tag = "div"
        macro.set("data-label", settings.get("title") or name.title() * (name in _CALLOUTS))
        bodies[0].set("class", f"language-{settings.get('language', '')}")
    elif name not in _SILENT_MACROS:
        macro.text = settings.get(_SHOWN_SETTING.get(name, "?")) or GAP
