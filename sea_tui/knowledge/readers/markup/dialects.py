"""Markdown as documentation sites write it, turned into HTML."""

import html
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cache
from typing import Any, cast

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import OptionsType
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from sea_tui.knowledge.readers import limits
from sea_tui.knowledge.readers.markup.roles import role_html
from sea_tui.knowledge.readers.markup.site_tags import (
    CALLOUTS,
    callout,
    paired_names,
    raw_html,
    site_tags,
    without_tags,
)
from sea_tui.knowledge.readers.source import too_deep

_INDENTED_BOX = re.compile(r'(?:(?:!!!|\?\?\?\+?) *([\w-]+)|===[+!]{0,2} +(?="))([^\n]{0,300})$')
_FENCED_BOX = re.compile(r"(?::{3,}+|/{3,}+(?= |$)) *\{?\.?(?:callout-)?([\w-]*)\}?([^\n]{0,300})$")
_SITE_LINE = re.compile(r"-+8<-+.*|\[\[?_?TOC_?\]\]?|\([\w.-]+\)=|\*\[[^\]]+\]:.*", re.IGNORECASE)
_ATTRIBUTES = (
    r"""\{:? *(?:(?:[#.][A-Za-z][\w.:-]*+|[\w-]++=(?:"[^"\n]{0,200}"|[\w%.]++)) *){1,9}\}"""
)
_ANCHOR = re.compile(r"\{:? *#([\w.:-]+)[^{}]*\}$")
# Marks within a line, and their HTML. A lone tilde is a subscript in H~2~O, and strikes a word.
_MARKS = [
    (re.compile(pattern), markup)
    for pattern, markup in (
        (r"\{--([^{}]{0,2000}?)--\}|\{>>([^{}]{0,2000}?)<<\}", "<del>{}</del>"),
        (r"\{\+\+([^{}]{0,2000}?)\+\+\}|\{~~[^{}]{0,2000}?~>([^{}]{0,2000}?)~~\}", "{}"),
        (r"(?<=\S)\^([\w+−.-]{1,12})\^", "<sup>{}</sup>"),
        (r"(?<=[A-Za-z)])~([A-Za-z\d+-]{1,5})~(?!~)", "<sub>{}</sub>"),
        (r"(?<![^\s(])~([^\s~/](?:[^~\n]{0,200}[^\s~(/])?)~(?![\w~/])", "<del>{}</del>"),
        (r"!\[\[([^\[\]\n]{1,200})\]\]", "<img>"),
        (r"(?<!\w)\[\[(?:[^\[\]|\n]{1,200}\|)?([^\W\d][^\[\]|\n]{0,200})\]\](?![(\[])", "{}"),
        (r"(?<=\d)(\*)(?=\d)", "{}"),  # 5*3*2 is a product
        (r"^\[!(\w+)\][+-]?", "{}:"),
        (rf"{_ATTRIBUTES}|\[\^\w+\]", ""),
    )
]
_HTML_TAGS = re.compile(
    r"</?(?:a|abbr|b|big|br|center|cite|code|del|details|div|em|font|i|img|ins|kbd|li|mark|math"
    r"|m(?:i|n|o|row|frac|sqrt|root|su[bp]|subsup|text)|ol|p|q|r[bpt]|ruby|s|samp|small|span|strike"
    r"|strong|sub|summary|sup|table|t[dhr]|tbody|thead|time|tt|u|ul|var|wbr|h[1-6])[\s/>]|<!--",
    re.IGNORECASE,
)
_TEMPLATED_ADDRESS = re.compile(r"\]\([^(){}\n]{0,200}\{[{%][^()\n]{0,300}\)")
_SENTENCE = re.compile(r"\w\s+\w+[.!?]\s*$")
_COMPONENT = re.compile(r"^ *</[A-Z][a-z]\w*>$", re.MULTILINE)
_LINK_NESTING = 6  # a picture in a link needs three; the parser's time grows with it


def markdown_html(text: str, fields: Mapping[str, Any] | None = None, mdx: bool = False) -> str:
    env = {"fields": fields or {}, "mdx": mdx, "paired": paired_names(text), "unclosed": {}}
    parser = _parser(indents_code=not (mdx or _COMPONENT.search(text)))
    return str(parser.render(text, env | {"depth": 0, "anchors": Counter()}))


@cache
def _parser(indents_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": limits.NESTING})
    parser.enable(["table", "strikethrough"]).use(deflist_plugin).use(myst_role_plugin)
    parser.use(footnote_plugin, inline=False).use(site_tags)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    if not indents_code:
        parser.disable("code")
    parser.block.ruler.before("table", "box", _box, {"alt": ["paragraph", "list"]})
    parser.inline.ruler.after("backticks", "mark", _mark)
    parser.core.ruler.after("block", "bounds", _check_bounds)
    parser.core.ruler.at("inline", _inlines)
    parser.add_render_rule("site_html", lambda _, tokens, at, *__: tokens[at].content)
    for name in ("fence", "code_block", "html_inline", "html_block", "myst_role", "heading_open"):
        parser.add_render_rule(name, _render)
    for name in ("math_inline", "math_inline_double", "math_block", "math_block_label"):
        parser.add_render_rule(name, _render)
    return parser


def _check_bounds(state: StateCore) -> None:
    """The parser stops at its limit without a word, and is slow on brackets that never close."""
    texts = (token.content for token in state.tokens if token.type == "inline")
    unclosed = [max(text.count("[") - text.count("]"), 0) for text in texts]
    deepest = max([0, *unclosed, *(token.level + 2 for token in state.tokens)])
    if deepest > limits.NESTING or sum(unclosed) > limits.UNCLOSED_BRACKETS:
        raise too_deep()


def _inlines(state: StateCore) -> None:
    """As the parser's own rule, with a lower limit on links within links."""
    shallow = copy(state.md)
    shallow.set(cast(OptionsType, {**state.md.options, "maxNesting": _LINK_NESTING}))
    for token in state.tokens:
        if token.type == "inline":
            text = _TEMPLATED_ADDRESS.sub("](#)", token.content)
            token.children = state.md.inline.parse(text, shallow, state.env, [])


def _box(state: StateBlock, line: int, last: int, silent: bool) -> bool:
    """Admonitions and tabs: MkDocs indents their text, and the others fence it."""
    start = state.bMarks[line] + state.tShift[line]
    if state.is_code_block(line) or state.src[start : start + 1] not in tuple("!?=:/-[(*"):
        return False
    text = state.src[start : state.eMarks[line]].rstrip()
    indented, fenced = _INDENTED_BOX.match(text), _FENCED_BOX.match(text)
    if not (indented or fenced or _SITE_LINE.fullmatch(text)):
        return False
    if silent:
        return True
    end = line + 1
    if fenced:
        raw_html(state, callout(fenced[1], _title(fenced[2])) if any(fenced.groups()) else "</div>")
    elif indented:
        inner = state.sCount[line] + 4
        while end < last and (state.isEmpty(end) or state.sCount[end] >= inner):
            end += 1
        title = _title(indented[2]) if '"' in indented[2] else ""
        kind = indented[1] or "tab"
        raw_html(state, callout(kind, title or kind.title()))
        saved = state.blkIndent, state.lineMax
        state.blkIndent, state.lineMax, state.level = inner, end, state.level + 1
        state.md.block.tokenize(state, line + 1, end)
        raw_html(state, "</div>")
        (state.blkIndent, state.lineMax), state.level = saved, state.level - 1
    state.line = end
    return True


def _title(rest: str) -> str:
    quoted = re.search(r'"(.*)"', rest)
    return quoted[1] if quoted else "" if "}" in rest else rest.strip(" []|")


def _mark(state: StateInline, silent: bool) -> bool:
    if not silent and len(state.pending) > 1000:
        state.pushPending()  # the parser copies it for each character that it adds
    if state.src[state.pos] not in "{^~![*":
        return False
    for pattern, markup in _MARKS:
        if found := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                inner = next(filter(None, found.groups()), "")
                raw_html(
                    state, markup.format(html.escape(inner.title() if markup == "{}:" else inner))
                )
            state.pos = found.end()
            return True
    return False


def _render(_: Any, tokens: Sequence[Token], at: int, __: Any, env: dict[str, Any]) -> str:
    token = tokens[at]
    text = html.escape(token.content)
    match token.type:
        case "heading_open":
            return f'<{token.tag} id="{html.escape(_anchor(tokens[at + 1], env["anchors"]))}">'
        case "html_inline":  # an unknown tag is a placeholder, as in: git clone <url>
            return token.content if _HTML_TAGS.match(token.content) else text
        case "html_block":
            return without_tags(token.content, env)
        case "myst_role":
            return role_html(token.meta["name"], token.content)
        case "code_block" if (
            _SENTENCE.search(token.content[-40:]) and "  " not in token.content.strip()
        ):
            return "".join(f"<p>{part}</p>" for part in text.split("\n\n"))
        case "fence" | "code_block":
            return _fence(token, env)
        case "math_inline" | "math_inline_double":
            return f"${text}$"
    return f"<p>${text.strip()}$</p>"


def _fence(token: Token, env: dict[str, Any]) -> str:
    """Code, or one of MyST's directives."""
    name, _, rest = token.info.strip().partition(" ")
    directive = name.strip("{}") if name.endswith("}") else ""
    if directive in CALLOUTS or directive in ("admonition", "tab-set", "tab-item", "dropdown"):
        if env["depth"] > limits.NESTING // 10:
            raise too_deep()
        body = re.sub(r"\A(?::[\w-]+:.*\n)+", "", token.content)
        opening = callout(directive, "" if directive in CALLOUTS else rest)
        body = f"{rest}\n{body}" if directive in CALLOUTS else body
        inner = _parser(True).render(body, env | {"depth": env["depth"] + 1, "footnotes": {}})
        return f"{opening}{inner}</div>"
    if directive == "toctree" or re.search(r"\b(?:include|echo) *= *F", token.info):
        return f"<pre hidden>{html.escape(token.content)}</pre>"
    language = html.escape(rest if directive.startswith("code") else name.strip("{.},"))
    code = f'<pre class="language-{language}">{html.escape(token.content)}</pre>'
    named = re.search(r'\btitle="([^"]+)"', token.info)
    return f"{callout('', named[1])}{code}</div>" if named else code


def _anchor(heading: Token, used: Counter[str]) -> str:
    """The id that the author gave, or the one that GitHub would."""
    if given := _ANCHOR.search(heading.content[-200:]):
        return given[1]
    words = "".join(t.content for t in heading.children or () if t.type in ("text", "code_inline"))
    slug = re.sub(r"[^\w -]", "", words.strip().lower()).replace(" ", "-")
    used[slug] += 1
    return slug if used[slug] == 1 else f"{slug}-{used[slug] - 1}"
