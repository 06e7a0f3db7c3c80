"""The text of a record's field, which help desks and content systems export as markup."""

import html
import re

from sea_tui.knowledge.documents import Document

_OPENS_AS_HTML = re.compile(
    r"\s*<(?:!--|!doctype|ac:|(?:p|div|h[1-6]|[ou]l|section|article|html|body|table)[\s>])", re.I
)
_HTML = re.compile(
    r"</(?:p|div|li|t[dr]|[ou]l|h[1-6]|a|b|i|u|s|em|strong|span|su[bp]|del|strike|code|font|ruby|math)>"
    r"|</(?:ins|mark|small)>|<br ?/?>|</ac:|<!--",
    re.IGNORECASE,
)
_MARKDOWN = re.compile(r"^#{1,6} \S.*\n\n|^```|~~[^\s~][^~\n]{0,200}~~", re.MULTILINE)
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}\d?|#\d{1,6}|#x[\dA-Fa-f]{1,5});")
_ESCAPED_HTML = re.compile(r"\s*&lt;(?:p|div|h[1-6]|[ou]l)(?:&gt;| )")
_ESCAPED_END = re.compile(r"&lt;/(?:del|s|strike|su[bp])&gt;")


def field_document(title: str, text: str, category: str, origin: str) -> Document:
    title = _plain(title)
    if "&" in text and _is_escaped(text):
        text = html.unescape(text)
    # Most fields are plain, and a search for one character costs next to nothing.
    is_html = "<" in text and _OPENS_AS_HTML.match(text)
    is_mixed = (
        "<" in text and any(map(text.__contains__, ("</", "<br", "-->"))) and _HTML.search(text)
    )
    is_markdown = any(mark[0] in text and mark in text for mark in ("# ", "```", "~~"))
    is_markdown = is_markdown and bool(_MARKDOWN.search(text))
    if not (is_html or is_mixed or is_markdown):
        return Document(title, _unescaped(text), category, origin)
    return _rendered(text, bool(is_html) or "</ac:" in text, title, category, origin)


def _is_escaped(text: str) -> bool:
    return bool(_ESCAPED_HTML.match(text) or ("<" not in text and _ESCAPED_END.search(text)))


def _rendered(text: str, is_html: bool, title: str, category: str, origin: str) -> Document:
    from sea_tui.knowledge.readers import limits
    from sea_tui.knowledge.readers.markup.confluence import parse_storage
    from sea_tui.knowledge.readers.markup.dialects import markdown_html
    from sea_tui.knowledge.readers.markup.furniture import mark_furniture
    from sea_tui.knowledge.readers.markup.render import Rendering
    from sea_tui.knowledge.readers.source import too_large

    if len(text) > (limit := limits.MARKUP_BYTES if is_html else limits.MARKDOWN_BYTES):
        raise too_large("its markup", limit)
    root = parse_storage(text if is_html else markdown_html(text))
    if "<body" in text:
        mark_furniture(root)
    return Rendering(root).document(title, origin, category)


def _plain(title: str) -> str:
    if "<" in title and _HTML.search(title):
        return _rendered(title, True, "", "", "").text
    return _unescaped(title)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text
