"""Sphinx's roles, which reStructuredText and MyST share: what :ref:`the fees <fees>` shows."""

import html

_TAGS = {
    **dict.fromkeys(("sup", "superscript"), "sup"),
    **dict.fromkeys(("sub", "subscript"), "sub"),
    **dict.fromkeys(("strike", "del", "strikethrough"), "del"),
}
_WORDS = {
    *("ref", "doc", "term", "abbr", "dfn", "guilabel", "menuselection", "download", "numref"),
    *("any", "emphasis", "strong", "cite"),
}
_PREFIXES = {"pep": "PEP ", "rfc": "RFC ", "issue": "issue "}


def role_html(name: str, text: str) -> str:
    name = name.rpartition(":")[2].lower()
    shown, bracket, _ = text.rpartition("<")
    if bracket and shown.strip() and text.endswith(">"):
        return html.escape(shown.strip())
    text = html.escape(text.rpartition(".")[2].lstrip("~") if text[:1] == "~" else text.lstrip("!"))
    if name == "math":
        return f"${text}$"
    if name in _WORDS or name in _PREFIXES:
        return _PREFIXES.get(name, "") + text
    tag = _TAGS.get(name, "code")
    return f"<{tag}>{text}</{tag}>"
