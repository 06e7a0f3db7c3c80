"""Gets the finished parts out of JSON that a model wrapped in prose, broke or left unfinished."""

import json
import re
from collections.abc import Iterator

import json_repair

from sea_tui.questions.markup import without_reasoning

_LONGEST = 200_000  # characters; far beyond any output cap
_REPAIRABLE = 6_000  # repair is slow on long input, and one question is never this long
_MOST_REPAIRS = 100
_DEEPEST = 20
_BRACE = re.compile(r"[{}]")
_STRING = re.compile(r'"(?:[^"\\\n]|\\.){0,2000}"(?= {0,9}(?:[,\]}\n]|\Z))')
_CELL = r'\s{0,40}(?:"(?:[^"\\\n]|\\.){0,2000}"|-?\d[\d.]{0,20})\s{0,40}'
_SUBLIST = rf",\s{{0,40}}\[(?:{_CELL}(?:,{_CELL}){{0,20}})?\]\s{{0,40}}"
_ROW = re.compile(rf"\[{_CELL}(?:,{_CELL}){{1,20}}(?:{_SUBLIST}){{0,2}}(?:,\s{{0,40}})?\]")
_DECODER = json.JSONDecoder(strict=False)


def objects(reply: str) -> Iterator[dict[str, object]]:
    """Every object whose closing brace was written, innermost first.

    An unclosed object is never repaired: "answer": "19" may have been about to read "1914".
    """
    text = without_reasoning(reply)[:_LONGEST]
    opened: list[int] = []
    read_to, repairs = 0, 0
    for brace in _BRACE.finditer(text):
        if brace.start() < read_to:
            continue
        if brace[0] == "}":
            if opened and len(opened) <= _DEEPEST and repairs < _MOST_REPAIRS:
                repairs += 1
                yield from _within(_repaired(text[opened[-1] : brace.end()]), nested=False)
            del opened[-1:]
            continue
        try:
            if len(opened) > _DEEPEST:
                raise ValueError
            value, read_to = _DECODER.raw_decode(text, brace.start())
        except (ValueError, RecursionError):
            opened.append(brace.start())
        else:
            yield from _within(value, nested=True)


def strings(reply: str) -> list[str]:
    """Every finished string value, whatever the shape around it."""
    text = without_reasoning(reply)[:_LONGEST]
    # Keys are matched too, and dropped, so that the scan never starts at a closing quote.
    tokens = re.finditer(r'"(?:[^"\\\n]|\\.){0,2000}"', text)
    return [_unquoted(token[0]) for token in tokens if _STRING.match(text, token.start())]


def rows(reply: str) -> Iterator[list[str]]:
    """Every finished list of two or more strings or numbers. Lists at its end are flattened."""
    for row in _ROW.finditer(without_reasoning(reply)[:_LONGEST]):
        yield [_unquoted(cell.strip()) for cell in re.findall(_CELL, row[0])]


def _unquoted(token: str) -> str:
    if not token.startswith('"'):
        return token
    try:
        return str(_DECODER.decode(token))
    except ValueError:
        return token[1:-1]


def _repaired(text: str) -> object:
    if len(text) > _REPAIRABLE:
        return None
    try:
        return json_repair.loads(text, skip_json_loads=True)
    except (ValueError, RecursionError):
        return None


def _within(value: object, nested: bool, depth: int = 0) -> Iterator[dict[str, object]]:
    if nested and depth < _DEEPEST and isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _within(child, nested, depth + 1)
    if isinstance(value, dict):
        yield value
