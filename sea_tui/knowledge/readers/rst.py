"""reStructuredText, with the directives and roles that Sphinx adds."""

import re
import threading
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from docutils import nodes
from docutils.core import publish_parts
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.languages import en

from sea_tui.knowledge.documents import GAP, Document, Unreadable
from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.markup.render import UNSEEN, Rendering
from sea_tui.knowledge.readers.markup.roles import role_html
from sea_tui.knowledge.readers.markup.site_tags import callout
from sea_tui.knowledge.readers.markup.tree import classes, parse_html, text_of
from sea_tui.knowledge.readers.source import Source

_DOCUTILS = threading.Lock()  # its directives and roles are global
_SETTINGS = {
    **dict.fromkeys(("file_insertion_enabled", "doctitle_xform", "docinfo_xform"), False),
    **dict.fromkeys(("embed_stylesheet", "warning_stream", "strip_comments"), False),
    **dict.fromkeys(("_disable_config", "traceback"), True),
    "report_level": 2,
    "halt_level": 5,
    "initial_header_level": 1,
    "syntax_highlight": "none",
    "math_output": "MathML",
    "stylesheet_path": [],
    "line_length_limit": limits.RST_PARAGRAPH,
}
_DIRECTIVE = re.compile(r"\.\. (?:\|[^|\n]{1,100}\| )?([\w:+.-]{1,60})::")
_ROLE = re.compile(r":([\w+.-]{1,30}(?::[\w+.-]{1,30})?):`")
_CODE = (
    "code",
    "code-block",
    "sourcecode",
    "doctest",
    "testcode",
    "testoutput",
    "code-tab",
    "ipython",
)
_UNSEEN = (
    *("toctree", "index", "todo", "highlight", "module", "currentmodule", "testsetup", "contents"),
    *("testcleanup", "tabularcolumns", "sectionauthor", "moduleauthor", "meta", "program"),
)
_OUTSIDE = ("include", "literalinclude", "ifconfig", "graphviz", "mermaid", "productionlist")
_DEFINITIONS = (
    *("function", "class", "method", "attribute", "data", "exception", "option", "cmdoption"),
    *("envvar", "confval", "describe", "property", "decorator", "macro", "type", "member"),
    *("classmethod", "staticmethod", "get", "post", "put", "delete"),
)
_WEB = re.compile(r"(?<!not )\bhtml|builder_html|^not (?:latex|pdf|epub|man|text)")
_VERSIONS = {
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "versionremoved": "Removed in version",
    "deprecated": "Deprecated since version",
}


def read(source: Source) -> Iterator[Document]:
    text = source.text(limits.RST_BYTES)
    _check_bounds(text)
    with _DOCUTILS:
        for name in set(map(str.lower, _DIRECTIVE.findall(text))):
            if name not in en.directives or name in (*_CODE, *_UNSEEN, *_OUTSIDE):
                directives.register_directive(name, _Sphinx)
        for name in set(map(str.lower, _ROLE.findall(text))) - set(en.roles):
            roles.register_local_role(name, _sphinx_role)
        parts = publish_parts(text, writer="html5", settings_overrides=_SETTINGS)
    root = parse_html(parts["body"])
    _tidy(root)
    page = Rendering(root)
    yield page.document(page.title() or source.title, source.origin)


def _check_bounds(text: str) -> None:
    """The parser's time grows with the square of a paragraph's length."""
    for paragraph in text.split("\n\n"):
        marks = sum(map(paragraph.count, "*`"))
        if marks > limits.RST_MARKS or max(map(len, paragraph.split("\n"))) > limits.RST_PARAGRAPH:
            raise Unreadable(
                f"a paragraph has more than {limits.RST_MARKS:,} marks, or a line more than "
                f"{limits.RST_PARAGRAPH:,} characters, which is the limit; split it"
            )


def _tidy(root: Element) -> None:
    """Docutils writes code as spans, and prints its complaints in the page."""
    for element in list(root.iter()):
        if {"system-message", "system-messages"}.intersection(classes(element)):
            element[:], element.text = list(element.iter("pre")), ""
            element.set("data-lost", "unparsed markup")
        elif element.tag == "span" and "literal" in classes(element):
            element.tag = "code"
        elif "problematic" in classes(element):
            words = text_of(element)
            element.text = GAP if words[:1] == "|" else words.strip("`_") or words


def _raw(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")


def _sphinx_role(name: str, _: str, text: str, *__: Any, **___: Any) -> Any:
    return [_raw(role_html(name, nodes.unescape(text, restore_backslashes=name == "math")))], []


class _Sphinx(Directive):
    """Any directive that docutils does not know. Most of them are boxes around text."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name = self.name.lower().rpartition(":")[2]
        argument = self.block_text.partition("\n")[0].partition("::")[2].strip()
        body = self.content[1:] if argument else self.content
        while body and re.match(r":[\w-]+:(?: |$)", body[0]) and body.offset(0) <= self.lineno + 9:
            body = body[1:]  # options
        if name in _CODE:
            code = "\n".join(body)
            return [nodes.literal_block(code, code, classes=[f"highlight-{argument}"])]
        # Only the build knows its tags, but the page that a reader sees is HTML.
        if name in _UNSEEN or name in _OUTSIDE or (name == "only" and not _WEB.search(argument)):
            reason = UNSEEN if name in _UNSEEN else "unparsed markup"
            return [
                _raw(f'<div data-lost="{reason}">'),
                nodes.paragraph("", "\n".join(body)),
                _raw("</div>"),
            ]
        label = argument if name in ("tab", "tab-item", "group-tab", "dropdown", "collapse") else ""
        if name in _VERSIONS:
            label = f"{_VERSIONS[name]} {argument}"
        elif name in _DEFINITIONS:
            label = f"`{argument}`"
        elif not label and name != "only" and not name.startswith("auto"):
            body = self.content if argument else body  # the first line is text as well
        inside = nodes.container()
        self.state.nested_parse(body, self.content_offset, inside)
        return [_raw(callout(name, label)), inside, _raw("</div>")]
