"""Finds what reference manuals define and mention: glossary entries and identifiers."""

import re
from collections.abc import Iterator

from sea_tui.questions.cloze.lexicon import listed
from sea_tui.questions.cloze.spans import Span

_ENTRY = re.compile(
    r"(?P<owner>(?:\w+\.)*)(?P<name>[A-Za-z_]\w+)(?:\(\))?(?::| --) (?=\S+ \S+ \S+)"
)
_NO_DEFINITION = re.compile(
    r"(?:['\"]|Note|If|It|See|When|For|By|In|On|Same|Like|All|Deprecated|Alias|There|Any)\b"
    r"|.{0,60}\b(?:is|are|will be) (?:returned|raised if)\b|The (?:result|return value"
    r"|\w+ argument)\b"
)
_IDENTIFIER = re.compile(
    r"(?<![\w.])(?:(?P<exception>[A-Z]\w+(?:Error|Warning|Exception)|StopIteration|SystemExit)"
    r"|(?P<special>__[a-z_]+__)|(?P<function>[a-z_][\w.]*[a-z](?=\(\)))"
    r"|(?P<constant>[A-Z]+(?:_[A-Z]+)+)|(?P<variable>[a-z]+(?:_[a-z]+)+(?!\)))"
    r"|(?P<type>(?:[A-Z][a-z]{2,}){2,}(?= (?:object|instance|class))))(?!\w)"
)
_MERIT = {"exception": 1.0, "special": 0.9}


def entry(sentence: str) -> re.Match[str] | None:
    """The "name: " that opens a definition."""
    found = _ENTRY.match(sentence)
    return found if found and found["name"].lower() not in listed("headings") else None


def identifiers(sentence: str, english: bool) -> Iterator[Span]:
    if opening := entry(sentence):
        name = opening["name"]
        defines = not _NO_DEFINITION.match(sentence, opening.end())
        group = f"entry {name[0].isupper()}"
        yield Span(*opening.span("name"), name, "term", group, 1.3 * defines)
    for code in _IDENTIFIER.finditer(sentence, opening.end() if opening else 0):
        sort = code.lastgroup or ""
        yield Span(*code.span(), code[0], "term", f"code {sort}", _MERIT.get(sort, 0.5))
