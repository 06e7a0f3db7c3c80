"""Adds an Office file's runs of formatted text to a tree."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from sea_tui.knowledge.readers.markup.notation import in_font, is_symbol_font
from sea_tui.knowledge.readers.markup.tree import add


class Format(NamedTuple):
    unseen: bool = False
    shift: str = ""  # "superscript" or "subscript"
    bold: bool = False
    font: str = ""


def add_run(parent: Element, text: str, look: Format) -> None:
    """Editors break runs anywhere, so one that looks like the last is joined to it."""
    if is_symbol_font(look.font):
        text = in_font(text, look.font)
    shift = {"superscript": "sup", "subscript": "sub"}.get(look.shift)
    tag = "del" if look.unseen else shift or "b" * look.bold
    last = parent[-1] if len(parent) else None
    if (
        tag
        and last is not None
        and last.tag == tag
        and not last.tail
        and len(last.text or "") < 200
    ):
        last.text = (last.text or "") + text
    elif tag:
        add(parent, tag, text)
    elif last is None and not parent.text:
        parent.text = text
    elif last is not None and not last.tail:
        last.tail = text
    else:
        add(parent, "span", text)
