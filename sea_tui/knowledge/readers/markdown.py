"""Markdown, without its markup, code blocks or front matter."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from sea_tui.knowledge.documents import Document
from sea_tui.knowledge.indexing.paragraphs import wrap_gap
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.source import Source
from sea_tui.knowledge.readers.tables import table_paragraphs

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?=\s*[\w-]+ ?[:=])(.*?)\n(?:\1|\.\.\.) *\n", re.DOTALL
)
_FIELD = re.compile(r"^(title|category) *[:=] *[\"']?(.+?)[\"']? *$", re.MULTILINE | re.IGNORECASE)
_UNSEEN_HTML = re.compile(r"\s*<(?:!--|script|style)", re.IGNORECASE)
_SENTENCE = re.compile(r"\w\s+\w+[.!?]\s*$")
_TAG = re.compile(r"<[^<>]*>")
_INLINE_TAG = re.compile(
    r"</?(?:a|abbr|b|big|center|cite|code|del|div|em|font|i|img|ins|kbd|mark|p|s|small|span|strong"
    r"|sub|sup|tt|u|var)\b|<!--",
    re.IGNORECASE,
)
_ANCHOR_OR_FOOTNOTE = re.compile(r" ?\{#[\w-]+\}|\[\^\w+\](?!:)")


def read(source: Source) -> Iterator[Document]:
    text = source.text(limits.MARKUP_BYTES)
    fields = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value for name, value in _FIELD.findall(front[2])}
        text = text[front.end() :]
    heading, body = markdown_text(text)
    title = fields.get("title") or heading or source.title
    yield Document(title, body, fields.get("category", ""), source.path)


def markdown_text(text: str) -> tuple[str, str]:
    """The heading that titles `text`, if any, and its prose."""
    title = ""
    blocks: list[str] = []
    rows: list[list[str]] = []
    opened = Token("", "", 0)
    for token in _parser().parse(text):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "table_close":
            blocks += table_paragraphs(rows)
            rows = []
        elif token.type == "html_block" and not _UNSEEN_HTML.match(token.content):
            blocks.append(html.unescape(_TAG.sub(" ", token.content)))
        elif token.type == "code_block" and _SENTENCE.search(token.content[-40:]):
            blocks.append(token.content)  # indented prose, such as the body of an admonition
        elif token.type == "inline":
            words = _words(token.children or ())
            if opened.type == "heading_open" and not title and (opened.tag == "h1" or not blocks):
                title = words
            (rows[-1] if rows else blocks).append(words)
        opened = token
    return title, "\n\n".join(blocks)


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _words(tokens: Sequence[Token]) -> str:
    lines = [""]
    for token in tokens:
        if token.type in ("text", "code_inline"):
            lines[-1] += token.content
        elif token.type in ("softbreak", "hardbreak") or token.content.lower().startswith("<br"):
            lines.append("")
        elif token.type == "html_inline" and not _INLINE_TAG.match(token.content):
            lines[-1] += token.content  # a placeholder, as in `git clone <url>`
    joined = (
        wrap_gap(before, line) + line for before, line in zip(["", *lines], lines, strict=False)
    )
    return _ANCHOR_OR_FOOTNOTE.sub("", "".join(joined)).strip()
