"""Turns MediaWiki markup into prose."""

import re
from collections.abc import Callable

import mwparserfromhell
from mwparserfromhell.nodes import (
    ExternalLink,
    Heading,
    HTMLEntity,
    Node,
    Tag,
    Template,
    Text,
    Wikilink,
)
from mwparserfromhell.wikicode import Wikicode

from sea_tui.knowledge.documents import GAP
from sea_tui.knowledge.readers.markup.notation import lowered, raised

# Citations are most of an article's markup, and parsing them is most of the time.
_UNSEEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>(?:(?!<ref\b).)*?</ref\s*>|__[A-Z]+__",
    re.DOTALL | re.I,
)
_TABLE = re.compile(r"^[ :]*\{\|(?:(?!\n[ :]*\{\|).)*?\n *\|\}", re.DOTALL | re.MULTILINE)
_UNSEEN_TAGS = {
    *("table", "gallery", "imagemap", "timeline", "references", "score", "graph", "mapframe"),
    *("syntaxhighlight", "source", "pre", "ref", "hiero", "templatestyles", "s", "del"),
    *("strike", "rt", "rp"),
}
_UNSEEN_LINKS = ("file", "image", "media", "category")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
# Templates that stand for words in a sentence. All others are boxes, notes and citations.
_SHOW_FIRST = {
    *("nowrap", "nobr", "small", "smaller", "big", "em", "strong", "var", "mvar", "math", "sic"),
    *("abbr", "ill", "nihongo", "sc", "smallcaps", "quote", "blockquote", "val", "flag"),
    *("ruby", "ruby-ja", "vanchor", "angbr", "keypress", "code", "ipa"),
}
_SHOW_LAST = {"lang", "transl", "transliteration", "script"}
_FIXED = {
    "ndash": "–",
    "mdash": "—",
    "snd": " – ",
    "spaced ndash": " – ",
    "nbsp": " ",
    "'": "'",
    "'s": "'s",
}
_PREFIXES = {"as of": "As of ", "circa": "c. ", "c.": "c. ", "us$": "US$"}
_SHIFTS: dict[str, Callable[[str], str]] = {
    "sup": raised,
    "sub": lowered,
    "e": lambda power: f"×10{raised(power)}",
    "10^": lambda power: f"10{raised(power)}",
}
_UNSEEN_STYLE = re.compile(r"display: *none|line-through")
# These stand for a figure or formula that only the wiki can work out.
_COMPUTED = re.compile(
    r"sfrac|sqrt|radic|age|inflation|format price|to usd|pop density|#expr:.*|pi"
)
_NOTE = re.compile(
    r"\s*(?:cit|cn|fact|sfn|efn|harv|r[pe]|r\s*$|note|clarif|wh|by wh|dubious|anchor|ipa|pron|audio"
    r"|respell|#tag:ref|vague|dead link|according to|\w+ needed|failed ver|better source)",
    re.IGNORECASE,
)
_BETWEEN_WORDS = re.compile(r"\w \|(?: \w|[.,;])")
_RANGE_WORDS = ("-", "–", "to", "and", "or", "by", "x", "to(-)", "and(-)")
_LEFT_BY_TEMPLATES = (
    (re.compile(r"\([\s,;:]+"), "("),
    (re.compile(r"[\s,;:]+\)"), ")"),
    (re.compile(r" ?\(\)"), ""),
    (re.compile(r" +([,.;])(?=\s|$)"), r"\1"),
)
_STRAY_MARKUP = re.compile(r"\{\{|\}\}|\[\[|\]\]|^\s*(?:[|!]|\{\|)")


def wikitext_prose(markup: str, hidden: tuple[str, ...] = ()) -> str:
    """`hidden` holds the wiki's own names for its file and category namespaces, in lower case."""
    markup = _UNSEEN.sub("", markup)
    for _ in range(3):  # tables nest
        markup = _TABLE.sub("", markup)
    code = mwparserfromhell.parse(markup, skip_style_tags=True)
    text = re.sub(r"'{5}|'{2,3}(?!')", "", _text(code, (*_UNSEEN_LINKS, *hidden)))
    text = re.sub(r"^\0+(.*)", r"\n\1\n", text, flags=re.MULTILINE).replace("\0", "")
    for pattern, replacement in _LEFT_BY_TEMPLATES:
        text = pattern.sub(replacement, text)
    return "\n".join(line for line in text.split("\n") if not _STRAY_MARKUP.search(line))


def _text(code: Wikicode, hidden: tuple[str, ...]) -> str:
    parts = [_node(node, hidden) for node in code.nodes]
    for at, node in enumerate(code.nodes[1:-1], 1):
        # A template between two words stands for words of its own, unless it is a note.
        unread = isinstance(node, Template) and not parts[at] and not _NOTE.match(str(node.name))
        if unread and _BETWEEN_WORDS.match(f"{parts[at - 1][-2:]}|{parts[at + 1][:2]}"):
            parts[at] = GAP
    return "".join(parts)


def _node(node: Node, hidden: tuple[str, ...]) -> str:
    match node:
        case Text():
            return str(node)
        case HTMLEntity():
            return str(node.normalize())
        case Heading():
            return f"\n{_text(node.title, hidden)}\n"
        case ExternalLink():
            return _text(node.title, hidden) if node.title else "" if node.brackets else str(node)
        case Wikilink():
            return _link(node, hidden)
        case Template():
            return _template(node, hidden)
        case Tag():
            return _tag(node, hidden)
    return ""


def _link(link: Wikilink, hidden: tuple[str, ...]) -> str:
    space, colon, _ = str(link.title).strip().partition(":")
    if colon and (
        space.strip().lower() in hidden or (not link.text and _LANGUAGE.fullmatch(space))
    ):
        return ""
    return _text(link.text or link.title, hidden).lstrip(":")


def _tag(tag: Tag, hidden: tuple[str, ...]) -> str:
    name = str(tag.tag).lower()
    if name in ("li", "dt", "dd") and tag.wiki_markup:
        return "\0"  # marks a list item, which becomes a paragraph of its own
    if name in _UNSEEN_TAGS or (tag.has("style") and _UNSEEN_STYLE.search(str(tag.get("style")))):
        return ""
    if name in ("math", "chem", "ce") and re.search(r"[\\{]", str(tag.contents)):
        return GAP
    inner = _text(tag.contents, hidden) if tag.contents else " " * (name == "br")
    return _SHIFTS.get(name, str)(inner)


def _template(template: Template, hidden: tuple[str, ...]) -> str:
    name = str(template.name).strip().lower()
    if name in _FIXED:
        return _FIXED[name]
    if name.startswith("formatnum:"):
        return name.partition(":")[2]
    if _COMPUTED.fullmatch(name):
        return GAP
    joined = name in ("convert", "cvt", "frac", "chem")
    last = name in _SHOW_LAST or name.startswith("lang-")
    if not (joined or last or name in _SHOW_FIRST or name in _PREFIXES or name in _SHIFTS):
        return ""
    values = [
        _text(p.value, hidden).strip() for p in template.params if str(p.name).strip().isdigit()
    ]
    if not values:
        return ""
    if name in _SHIFTS:
        return _SHIFTS[name](values[0])
    if name == "chem":
        return "".join(values)
    if name == "frac":
        return " ".join([*values[:-2], "/".join(["1", *values][-2:])])
    if joined:
        # A range is 5|to|6|ft, and a mixed measure 5|ft|6|in|m.
        is_mixed = len(values) > 3 and values[2][:1].isdigit()
        count = 4 if is_mixed or (values[1:] and values[1] in _RANGE_WORDS) else 2
        return " ".join(values[:count]).replace("(-)", "")
    if name == "val" and template.has("e"):
        values[0] += _SHIFTS["e"](str(template.get("e").value))
    if name == "val" and template.has("u"):
        values[0] += f" {_text(template.get('u').value, hidden)}"
    return _PREFIXES.get(name, "") + values[-1 if last else 0]
