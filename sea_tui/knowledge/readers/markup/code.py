"""How code is written in a passage: in backticks, or between fences."""

import re
import textwrap
from xml.etree.ElementTree import Element

from sea_tui.plain import plain

_LANGUAGE = re.compile(r"\b(?:language|lang|highlight)-([\w+#-]{1,20})")
_LONGEST_FENCE = 20


def inline_code(text: str) -> str:
    if not (code := text.strip()) or (code[0] == code[-1] == "`"):
        return text
    return text.replace(code, f"`` {code} ``" if "`" in code else f"`{code}`")


def fenced(code: str, language: str) -> str:
    lines = [line.rstrip() for line in plain(code.expandtabs(4)).split("\n")]
    if not (code := textwrap.dedent("\n".join(lines)).strip("\n")):
        return ""
    longest = max(map(len, re.findall("`{3,}", code)), default=2)
    fence = "`" * min(longest + 1, _LONGEST_FENCE)
    return f"{fence}{language}\n{code}\n{fence}"


def language_of(pre: Element) -> str:
    found = _LANGUAGE.search(" ".join(element.get("class", "") for element in (pre, *pre[:2])))
    return found[1] if found else ""
