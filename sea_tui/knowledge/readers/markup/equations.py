"""Writes MathML and Office equations on one line. What has no such form becomes a gap."""

from typing import Any

from sea_tui.knowledge.documents import GAP
from sea_tui.knowledge.readers.markup.notation import grouped, lowered, raised

_INVISIBLE = dict.fromkeys(range(0x2061, 0x2064), " ") | {0x2064: "+"}
_SPACED = "=<>≤≥≈≠×"
_MATHML_ROWS = ("math", "mrow", "mstyle", "mpadded", "mtd")
_OFFICE_ROWS = (
    *("oMath", "oMathPara", "e", "num", "den", "sub", "sup", "deg", "fName", "lim", "box"),
    *("borderBox", "r", "ins"),
)


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2]


def from_mathml(math: Any) -> str:
    text = _mathml(math)
    if GAP in text:
        sources = (e.text for e in math.iter() if "tex" in e.get("encoding", "").split("-")[-1:])
        if tex := math.get("alttext") or next(sources, None):
            return f"${tex.strip()}$"
    return " ".join(text.split())


def _mathml(element: Any) -> str:
    name = local_name(element)
    if name in ("mi", "mn", "mo", "mtext", "ms"):
        text = "".join(element.itertext()).translate(_INVISIBLE)
        is_word = name == "mi" and len(text) > 1
        return f" {text} " if is_word or (name == "mo" and text in _SPACED) else text
    parts = [_mathml(child) for child in element]
    if name in _MATHML_ROWS:
        return _in_a_row(parts) or (element.text or "")
    match name, [part.strip() for part in parts]:
        case "semantics", [shown, *_]:
            return shown
        case "mspace" | "mphantom", _:
            return " "
        case "msup", [base, above]:
            return _base(base) + raised(above)
        case "msub", [base, below]:
            return _base(base) + lowered(below)
        case "msubsup" | "munderover", [base, below, above]:
            return f"{_base(base)}{lowered(below)}{raised(above)} "
        case "mfrac", [above, below] if not element.get("linethickness", "").startswith("0"):
            return _fraction(above, below)
        case "msqrt", _:
            return _root("", _in_a_row(parts))
        case "mroot", [inner, degree]:
            return _root(degree, inner)
        case "mfenced", inner:
            between = element.get("separators", ",")[:1]
            return f"{element.get('open', '(')}{between.join(inner)}{element.get('close', ')')}"
    return GAP


def from_office(element: Any) -> str:
    name = local_name(element)
    if name == "t":
        return str(element.text or "")
    if name.endswith("Pr") or name.startswith(("bookmark", "proofErr")) or name == "del":
        return ""
    if name in _OFFICE_ROWS:
        marks = (_setting(element, mark, "0") for mark in ("strike", "dstrike", "vanish"))
        if name == "r" and any(mark not in ("0", "false", "off") for mark in marks):
            return ""
        return _in_a_row([from_office(child) for child in element])
    parts = [(local_name(child), from_office(child)) for child in element]
    part = dict.fromkeys(("e", "sub", "sup", "deg", "num", "den", "fName"), "") | dict(parts)
    scripts = lowered(part["sub"]) + raised(part["sup"])
    match name:
        case "sSup" | "sSub" | "sSubSup":
            return _base(part["e"]) + scripts
        case "sPre":
            return f" {scripts}{_base(part['e'])}"
        case "f" if _setting(element, "type", "bar") != "noBar":
            return _fraction(part["num"], part["den"])
        case "rad":
            return _root(part["deg"], part["e"])
        case "d":
            inner = _setting(element, "sepChr", "|").join(text for n, text in parts if n == "e")
            return _setting(element, "begChr", "(") + inner + _setting(element, "endChr", ")")
        case "nary":
            return f"{_setting(element, 'chr', '∫')}{scripts} {grouped(part['e'])}"
        case "func":
            return f"{part['fName']} {grouped(part['e'])}"
    return GAP


def _setting(element: Any, name: str, default: str) -> str:
    found = element.find(f"*/{{*}}{name}")
    return default if found is None else str(next(iter(found.attrib.values()), "1"))


def _in_a_row(parts: list[str]) -> str:
    """Keeps a fraction apart from its neighbours: 1½ is not 11/2, nor ½x 1/2x."""
    parts = [part for part in parts if part]
    for at, part in enumerate(parts):
        if "/" in part[1:-1]:
            if at and parts[at - 1][-1].isalnum():
                parts[at] = f" {part}"
            if parts[at + 1 : at + 2] and (parts[at + 1][0].isalnum() or parts[at + 1][0] in "(√"):
                parts[at] = parts[at].replace(part, f"({part})")
    return "".join(parts)


def _base(text: str) -> str:
    closed = text.startswith("(") and text.find(")") == len(text) - 1
    return text if closed or len(text) <= 1 else grouped(text)


def _fraction(above: str, below: str) -> str:
    return f"{_base(above)}/{below if len(below) == 1 or below.isdigit() else f'({below})'}"


def _root(degree: str, inner: str) -> str:
    return f"({inner})^(1/{grouped(degree)})" if degree not in ("", "2") else f"√({inner})"
