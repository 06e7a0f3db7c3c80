"""Teaches the Markdown parser the tags of site generators and MDX, and their kinds of comment."""

import html
import re
from collections.abc import Mapping
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from sea_tui.knowledge.documents import GAP

CALLOUTS = {
    *("note", "tip", "hint", "info", "important", "warning", "caution", "danger", "attention"),
    *("error", "example", "seealso"),
}
_CONDITIONAL = "depends on a template"

_ARGUMENTS = (
    r"""(?:"[^"]{0,500}"|'[^']{0,500}'|\{(?:[^{}]|\{[^{}]{0,500}\}){0,2000}+\}|[^<>"'{}])"""
)
_TAG = re.compile(
    r"\{\{[<%]-? *+(?P<end>/?) *+(?P<name>[\w./-]++)(?P<rest>[^{}]{0,500}?)[>%]\}\}"
    r"|\{%-? *+(?P<end2>end)?(?P<name2>[\w-]++)(?P<rest2>[^{}]{0,500}?)%\}"
    rf"|<(?P<end3>/?)(?P<name3>[A-Z][a-z][\w.]*+)(?P<rest3>{_ARGUMENTS}{{0,2000}}+)>"
)
_TITLE = re.compile(
    r"""(?:\b(?:title|label|name|tabName|header|summary|question|path)=|^\s*)["']([^"']+)["']"""
)
_KIND = re.compile(r"""\b(?:type|style|value)=["']([^"']+)["']""")
_VARIABLE = re.compile(r"\{\{-? *+([\w.$][^{}\n]{0,200}?) *-?\}\}")
_EXPRESSION = re.compile(r"\{([^{}\n]{0,200})\}")
_EMBEDDED_CODE = re.compile(r"<%=[^%]{0,200}%>")
_QUOTED = re.compile(r"""(["'`])([^"'`]*)\1""")
# Pairs whose inside is not the page's prose. Each opening is named for its closing.
_OPENING = re.compile(
    r"(?P<mdx>\{ ?/\*)|(?P<jinja>\{#\s)|(?P<obsidian>%%(?=\s|\w+ ))|(?P<hugo>\{\{-? ?/\*)"
    r"|(?P<comment>\{%-? *comment *-?%\}|\{\{[<%] *comment *[>%]\}\})"
    r"|(?P<condition>\{%-? *(?:if|ifversion|unless)\b[^{}]{0,500}%\})"
    r"|(?P<code>\{(?:%-?|\{<) *(?:highlight|codeblock) +(?P<language>\w+)[^{}]{0,200}\}\}?)"
)
_CLOSING = {
    "mdx": re.compile(r"\*/ ?\}"),
    "jinja": re.compile(r"#\}"),
    "obsidian": re.compile("%%"),
    "hugo": re.compile(r"\*/ ?-?\}\}"),
    "comment": re.compile(r"\{%-? *endcomment *-?%\}|\{\{[<%] */comment *[>%]\}\}"),
    "condition": re.compile(r"\{%-? *(?:(if|ifversion|unless)\b|end(?:if|unless) *-?%\})"),
    "code": re.compile(r"\{%-? *end(?:highlight|codeblock) *-?%\}|\{\{< */ *highlight *>\}\}"),
}
_MODULE_LINE = re.compile(r"""import\s+(?:[\w{*][^\n]*(?:\bfrom\s+["']|[{,]$)|["']|\{$)""", re.M)
_EXPORT = re.compile(r"export\s+(?:const|let|var|default|function|\{)")


def site_tags(parser: MarkdownIt) -> None:
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("html_block", "site_tag", _block, {"alt": interrupts})
    parser.inline.ruler.before("html_inline", "site_tag", _inline)


def callout(kind: str, title: str = "") -> str:
    """The opening of a box. A tab's name goes before each of its paragraphs."""
    kind = kind.lower()
    if kind in ("tab", "tabitem", "tab-item", "group-tab"):
        return f'<div data-tab="{html.escape(title)}">'
    if kind in ("comment", "content-hidden", "hidden"):
        return "<div hidden>"
    return f'<div data-label="{html.escape(title or kind.title() * (kind in CALLOUTS))}">'


def raw_html(state: StateBlock | StateInline, markup: str) -> None:
    state.push("site_html", "", 0).content = markup


def _enclosed(source: str, start: int, unclosed: dict[str, str]) -> tuple[str, int] | None:
    """The HTML for a comment, condition or listing that opens at `start`, and where it ends."""
    if not (opening := _OPENING.match(source, start)):
        return None
    kind = str(opening.lastgroup)
    # Remembering a fruitless search keeps a file of openings from taking quadratic time.
    if unclosed.get(kind) is source or not (closing := _closing(kind, source, opening.end())):
        unclosed[kind] = source
        return None
    inner = html.escape(source[opening.end() : closing.start()])
    if kind == "code":
        return f'<pre class="language-{opening["language"]}">{inner}</pre>', closing.end()
    if kind == "condition":
        return f'{GAP}<span data-lost="{_CONDITIONAL}">{inner}</span>', closing.end()
    return f"<span hidden>{inner}</span>", closing.end()


def _closing(kind: str, source: str, start: int) -> re.Match[str] | None:
    """Conditions nest, so their pattern also finds the openings, as its group."""
    depth = 0
    for found in _CLOSING[kind].finditer(source, start):
        if (depth := depth + (1 if found.lastindex else -1)) < 0:
            return found
    return None


def without_tags(markup: str, env: Mapping[str, Any]) -> str:
    """A block of raw HTML, with the site's comments, conditions and variables resolved."""
    parts: list[str] = []
    end = 0
    for found in () if "<pre" in markup or "<code" in markup else re.finditer(r"\{", markup):
        if (start := found.start()) < end:
            continue
        if shown := _enclosed(markup, start, env["unclosed"]):
            pass
        elif variable := _VARIABLE.match(markup, start):
            shown = _value(variable[1], env), variable.end()
        elif tag := _TAG.match(markup, start):
            shown = "" if _is_paired(tag, env) else GAP, tag.end()
        if shown:
            parts += markup[end:start], shown[0]
            end = shown[1]
    return "".join(parts) + markup[end:]


def _parts(tag: re.Match[str]) -> tuple[bool, str, str]:
    end, name, rest = (
        tag[part] or tag[f"{part}2"] or tag[f"{part}3"] or "" for part in ("end", "name", "rest")
    )
    return bool(end), name, rest


def _is_paired(tag: re.Match[str], env: Mapping[str, set[str]]) -> bool:
    _, name, rest = _parts(tag)
    return name in env["paired"] and not rest.rstrip().endswith("/")


def paired_names(source: str) -> set[str]:
    """The tags that are closed somewhere, and so wrap text rather than stand for it."""
    return set(re.findall(r"(?:\{\{[<%]-? */ *|\{%-? *end|</(?=[A-Z][a-z]))([\w.-]+)", source))


def _as_html(tag: re.Match[str]) -> str:
    end, name, rest = _parts(tag)
    if end:
        return "</div>"
    title, kind = (found[1] if (found := mark.search(rest)) else "" for mark in (_TITLE, _KIND))
    if name.lower() in ("tab", "tabitem"):
        return callout("tab", title or kind or rest.strip())
    return callout(kind if kind in CALLOUTS else name, title)


def _block(state: StateBlock, line: int, last: int, silent: bool) -> bool:
    start, end = state.bMarks[line] + state.tShift[line], state.eMarks[line]
    source = state.src
    if state.is_code_block(line) or source[start : start + 1] not in ("{", "<", "%", "i", "e"):
        return False
    is_module = _MODULE_LINE.match(source, start) or _EXPORT.match(source, start)
    if is_module and not silent and not state.level:
        depth = 0
        while line < last and (depth > 0 or not state.isEmpty(line)):
            text = source[state.bMarks[line] : state.eMarks[line]]
            depth += sum(map(text.count, "{(")) - sum(map(text.count, "})"))
            line += 1
        lost = html.escape(source[start : state.eMarks[line - 1]])
        markup, end = f'<div data-lost="{"unparsed markup" * (depth > 0)}">{lost}</div>', -1
    elif enclosed := _enclosed(source, start, state.env["unclosed"]):
        markup, end = enclosed
        if source[end : end + 80].partition("\n")[0].strip():
            if "\n\n" not in markup:
                return False  # it opens a paragraph
            markup += html.escape(source[end : source.find("\n", end)])
        markup = f"<div>{markup.removeprefix(GAP)}</div>"
    elif (tag := _TAG.match(source, start)) and not source[tag.end() : tag.end() + 80].partition(
        "\n"
    )[0].strip():
        markup, end = _as_html(tag) if _is_paired(tag, state.env) else "", tag.end()
        if not markup and silent and source[state.eMarks[line - 1] - 1] not in ".!?:>}":
            return False  # it stands for words in the sentence above
    else:
        return False
    if not silent:
        while line < last and state.bMarks[line] < end:
            line += 1
        raw_html(state, markup)
        state.line = line
    return True


def _inline(state: StateInline, silent: bool) -> bool:
    source, start = state.src, state.pos
    if source[start] not in "{<%":
        return False
    if enclosed := _enclosed(source, start, state.env["unclosed"]):
        markup, end = enclosed
    elif (tag := _TAG.match(source, start, state.posMax)) and (
        source[start] == "{" or _is_paired(tag, state.env) or tag[0].endswith("/>")
    ):
        markup, end = _inline_tag(tag, state), tag.end()
    elif source[start - 1 : start] != "$" and (
        found := _VARIABLE.match(source, start, state.posMax)
    ):
        markup, end = _value(found[1], state.env), found.end()
    elif found := _EMBEDDED_CODE.match(source, start, state.posMax):
        markup, end = GAP, found.end()
    elif state.env["mdx"] and (found := _EXPRESSION.match(source, start, state.posMax)):
        markup, end = _value(found[1].strip(), state.env), found.end()
    else:
        return False
    if end > state.posMax:
        return False
    if not silent:
        raw_html(state, markup)
    state.pos = end
    return True


def _inline_tag(tag: re.Match[str], state: StateInline) -> str:
    end, name, rest = _parts(tag)
    if not _is_paired(tag, state.env):
        shown = re.search(r"""\btext=["']([^"']+)""", rest)
        ornament = name.lower() in ("icon", "badge", "br", "octicon")
        return html.escape(shown[1]) if shown else "" if ornament else GAP
    whole = tag.end() == len(state.src) if end else tag.start() == 0
    boxed = name.lower() in (*CALLOUTS, "tab", "tabitem", "accordion", "callout", "card", "step")
    return _as_html(tag) if whole and boxed else ""


def _value(expression: str, env: Mapping[str, Any]) -> str:
    """A literal, or a field of the page's front matter. Only the site knows any other value."""
    if quoted := _QUOTED.fullmatch(expression):
        return html.escape(quoted[2])
    name = re.sub(r"^(?:page\.meta|page|\$?frontmatter|\.params)?\.", "", expression.lower())
    value = env["fields"].get(name)
    return html.escape(value) if isinstance(value, str) and len(value) <= 200 else GAP
