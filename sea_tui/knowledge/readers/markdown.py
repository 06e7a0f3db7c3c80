"""Markdown and MDX, as the rendered page shows them."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

import yaml

from sea_tui.knowledge.documents import Document
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.markup.dialects import markdown_html
from sea_tui.knowledge.readers.markup.render import Rendering
from sea_tui.knowledge.readers.markup.tree import parse_html
from sea_tui.knowledge.readers.source import Source

_FRONT_MATTER = re.compile(
    r"""\s*+(---|\+\+\+) *\n(?=(?:#.*+\n|\s)*+["']?[\w -]++["']?[:=])"""
    r"(?s:(.*?))\n(?:\1|\.\.\.) *(?:\n|\Z)"
)
_LONGEST_FRONT_MATTER = 100_000


def read(source: Source) -> Iterator[Document]:
    text = source.text(limits.MARKDOWN_BYTES)
    fields: dict[str, Any] = {}
    if front := _FRONT_MATTER.match(text, 0, _LONGEST_FRONT_MATTER):
        try:
            fields = _fields(front[1], front[2])
        except (yaml.YAMLError, tomllib.TOMLDecodeError):
            source.leave_out("its front matter is not valid YAML or TOML; the rest was read")
        text = text[front.end() :]
    page = Rendering(parse_html(markdown_html(text, fields, source.name.lower().endswith(".mdx"))))
    title = _first(fields.get("title")) or page.title() or source.title
    category = _first(fields.get("category") or fields.get("categories"))
    yield page.document(title, source.origin, category)


def _fields(fence: str, text: str) -> dict[str, Any]:
    # The base loader makes only strings, so that a title of 1.10 or No stays as it was typed.
    fields = tomllib.loads(text) if fence == "+++" else yaml.load(text, yaml.BaseLoader)
    return (
        {name.lower(): value for name, value in fields.items()} if isinstance(fields, dict) else {}
    )


def _first(value: Any) -> str:
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, str) else ""
