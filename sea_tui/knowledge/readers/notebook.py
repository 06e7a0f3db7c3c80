"""Jupyter notebooks: prose, code and short printed results, in order."""

import json
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from sea_tui.knowledge.documents import Document, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.markup.dialects import markdown_html
from sea_tui.knowledge.readers.markup.render import UNSEEN, Rendering
from sea_tui.knowledge.readers.markup.tree import add, parse_html
from sea_tui.knowledge.readers.source import Source, too_large

_LONGEST_OUTPUT = 500
_LONGEST_TABLE = 10_000


def read(source: Source) -> Iterator[Document]:
    notebook = json.loads(source.text(limits.TEXT_BYTES), strict=False)
    if not isinstance(notebook, dict) or not isinstance(cells := notebook.get("cells"), list):
        raise Unreadable("not a notebook of format 4; open it in Jupyter and save it again")
    if sum(len(_joined(cell.get("source"))) for cell in cells) > limits.MARKDOWN_BYTES:
        raise too_large("its text", limits.MARKDOWN_BYTES)
    about = notebook.get("metadata") or {}
    language = (about.get("language_info") or {}).get("name", "")
    root = Element("root")
    for number, cell in enumerate(cells, 1):
        _cell(cell, add(root, "div", data_place=f", cell {number}"), language)
    page = Rendering(root)
    yield page.document(_joined(about.get("title")) or page.title() or source.title, source.origin)


def _joined(lines: Any) -> str:
    return "".join(lines or "")


def _cell(cell: dict[str, Any], shown: Element, language: str) -> None:
    text = _joined(cell.get("source"))
    tags = {tag.replace("_", "-") for tag in (cell.get("metadata") or {}).get("tags") or ()}
    if "remove-cell" in tags or cell.get("cell_type") == "raw":
        add(shown, "p", text, data_lost=UNSEEN)
    elif cell.get("cell_type") == "markdown":
        shown.append(parse_html(markdown_html(text)))
    else:
        add(
            shown,
            "pre",
            text,
            **{"hidden" if "remove-input" in tags else "class": f"language-{language}"},
        )
        for output in cell.get("outputs") or ():
            _output(output, add(shown, "div", **{"hidden": ""} if "remove-output" in tags else {}))


def _output(output: dict[str, Any], shown: Element) -> None:
    data = output.get("data") or {}
    table, prose = _joined(data.get("text/html")), _joined(data.get("text/markdown"))
    text = _joined(output.get("text") or data.get("text/plain"))
    if 0 < len(prose) <= _LONGEST_TABLE:
        shown.append(parse_html(markdown_html(prose)))
    elif "<table" in table and len(table) <= _LONGEST_TABLE:
        shown.append(parse_html(table))
    elif len(text) > _LONGEST_OUTPUT or output.get("name") == "stderr":
        add(shown, "p", text, data_lost="long output or log")
    elif not text.startswith("<"):  # an object's address, or a figure's size
        add(shown, "pre", text, **{"class": "language-output"})
