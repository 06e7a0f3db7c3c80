"""Finds what a manual's reader types: flags, variables, commands, settings, files and values."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sea_tui.questions.cloze.lexicon import tag

FENCE = re.compile(r"^(`{3,})[^\n`]*\n(.*?)\n\1$", re.M | re.S)
FLAG = r"--[a-z][a-z\d]*(?:-[a-z\d]+)*"
_VARIABLE = r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+"
# Flags and variables are known by their shape, in plain text as well.
_CODE = re.compile(rf"`(?P<quoted>[^`\n]{{1,80}})`|(?<![\w`$-])(?P<bare>{FLAG})(?![\w`])")
_OPENS_WITH = re.compile(rf"(?:(?P<flag>{FLAG})|(?P<variable>{_VARIABLE}))(?=$|[ =])")
_COMMAND = re.compile(r"[a-z][a-z\d-]*(?: [a-z][a-z-]*){1,3}")
_SETTING = re.compile(r"\[{0,2}([a-z][\w.-]*[a-z])(?:\]{0,2}| ?= ?\S+)")
_FILE = re.compile(
    r"[\w~$%./\\-]*(?:/[\w.-]*|\.(?:toml|txt|json|ya?ml|lock|cfg|ini|conf|py))|\.\w\S+"
)
_DEFAULT = re.compile(
    r"(?:\bdefaults? to|\bdefault(?: [\w-]+){0,3} (?:is|of)|^Default:"
    r"|\bby default,? [^,;]{1,60} is set to) (?:the )?$|\bby default \($",
    re.I,
)
_VALUE = re.compile(r"\b[Ss]et(?:ting)? (?:the )?`[^`]+`(?: \w+){0,2} to $")
_NAMES_A_SETTING = re.compile(r" (?:setting|field|key|table|section|option|config|property)")
_SUBCOMMANDS = frozenset(
    "list show run sync dir tree check clean freeze pin update version status info".split()  # noqa: SIM905
)


class Item(NamedTuple):
    start: int
    end: int
    text: str
    kind: str


def may_hold_items(text: str) -> bool:
    """Most prose fails this quick test."""
    return "`" in text or "--" in text


def items(prose: str) -> Iterator[Item]:
    for code in _CODE.finditer(prose) if may_hold_items(prose) else ():
        at, text = code.start(code.lastgroup or 0), code["quoted"] or code["bare"]
        before, after = prose[max(code.start() - 80, 0) : code.start()], prose[code.end() :][:20]
        setting = _SETTING.fullmatch(text)
        if _DEFAULT.search(before) or (before.endswith("(") and after.startswith(" by default)")):
            kind = "default"
        elif _VALUE.search(before):
            kind = "value"
        elif opening := _OPENS_WITH.match(text):
            kind, text = opening.lastgroup or "", opening[0]
        elif _COMMAND.fullmatch(text) or (setting and after.startswith(" command")):
            kind = "command"
        elif _FILE.fullmatch(text):
            kind = "file"
        elif setting and (_NAMES_A_SETTING.match(after) or re.search(r"^\[|=|\..+\.", text)):
            kind, at, text = "setting", at + setting.start(1), setting[1]
        elif setting and "-" in text and re.search(r"\b(?:[Aa]dd an?|[Ss]et(?:ting)?) $", before):
            kind = "setting"
        else:
            continue
        yield Item(at, at + len(text), text, kind)


def command_in(line: str) -> str:
    """The program and subcommands that a command line opens with, without its arguments."""
    named = _COMMAND.match(line)
    parts = named[0].split()[:3] if named else []
    if named and line[named.end() : named.end() + 1].strip() and len(named[0].split()) <= 3:
        parts.pop()  # the start of a path or an address
    if len(parts) == 3 and parts[2] not in _SUBCOMMANDS and tag(parts[2]) not in ("VB", "VBP"):
        parts.pop()
    return " ".join(parts) if len(parts) > 1 else ""


@lru_cache(maxsize=1024)
def named_in(text: str) -> tuple[tuple[str, str], ...]:
    """The kind and text of every item in a passage, its examples included."""
    if not may_hold_items(text):
        return ()
    found = [(item.kind, item.text) for item in items(FENCE.sub("", text))]
    for _, code in FENCE.findall(text):
        found += [("flag", flag) for flag in re.findall(rf"(?<!\S){FLAG}(?!\w)", code)]
        found += [("command", command_in(line)) for line in re.findall(r"^\$ (.+)", code, re.M)]
        found += [("setting", name) for name in re.findall(r"^([a-z]+-[a-z-]+) = ", code, re.M)]
    return tuple(dict.fromkeys(each for each in found if each[1]))
