"""A team's own questions, or sea's export of a run's."""

import ast
import hashlib
import random
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from sea_tui.audit.rules import MAJORITY, MOST_ASKINGS
from sea_tui.audit.values import LETTERS, Draft, Passage, Picture
from sea_tui.engine.retest.items import Item, QuestionSet, tidy
from sea_tui.engine.retest.pictures import PicturesBeside
from sea_tui.engine.retest.rows import read_rows
from sea_tui.errors import BadInput

Fields = Mapping[str, Any]

_NAMED = 10  # bad rows
_SEPARATORS = (r"\n", r"\|", r";", r"(?<!\d),|,(?!\d{3}\b)")  # the first that a cell holds
_GUARDED = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")  # as the CSV export keeps a formula from running


def of_file(path: Path) -> QuestionSet:
    try:
        rows = read_rows(path)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error
    items: dict[str, tuple[str, Item]] = {}
    problems = []
    beside = PicturesBeside(path)
    for place, fields in rows:
        try:
            if _flag(fields, "set_aside", False):
                continue
            item = _item(fields, beside.named(_text(fields, "picture")))
            first, same = items.setdefault(item.id, (place, item))
            if (same.content, same.draft) != (item.content, item.draft):
                raise BadInput(f"it repeats the question or the id of {first}, with a difference")
        except BadInput as error:
            problems.append(f"{place}: {error}")
    if problems:
        more = [f"and {len(problems) - _NAMED:,} more"] * (len(problems) > _NAMED)
        raise BadInput(f"{path}, " + "\n  ".join(problems[:_NAMED] + more))
    if not items:
        raise BadInput(f"{path} holds no questions")
    sifted = any(_flag(fields, "sifted", False) for _, fields in rows)
    joined = _joined([item for _, item in items.values()])
    return QuestionSet(path.resolve(), joined, None, sifted, beside.read)


def _item(fields: Fields, picture: Picture | None) -> Item:
    exported = "input" in fields and "question" not in fields
    if exported and "askings" not in fields:
        fields = {k: _GUARDED.sub("", v) if isinstance(v, str) else v for k, v in fields.items()}
    status = _text(fields, "status").casefold()
    if _text(fields, "review").casefold() == "rejected":
        status = "rejected"
    stem, title = _text(fields, "input" if exported else "question"), _text(fields, "title")
    evidence = _text(fields, "evidence")
    try:
        draft = _draft(fields, stem, evidence, exported)
    except BadInput:
        if status != "rejected":
            raise
        draft = Draft(stem, (), 0, evidence)
    # A corrected answer makes another question, so what was said of the old one does not follow it.
    about = picture.id if picture else title
    id = _text(fields, "id") or "q" + _digest(about, stem, draft.answer, *sorted(draft.wrong))[:13]
    origin, category = _text(fields, "origin"), _text(fields, "category")
    label = _text(fields, "label") if picture else ""
    passage = _text(fields, "passage_id") or _digest(about, origin, evidence or id)[:16]
    return Item(
        id,
        Passage(passage, title, evidence, "", category, origin, (), picture, label),
        draft,
        _flag(fields, "grounded", True),
        _rephrasings(fields, stem),
        status,
        _text(fields, "review").casefold() == "approved",
        _rights(fields, id, status) if exported else (),
    )


def _draft(fields: Fields, stem: str, evidence: str, exported: bool) -> Draft:
    if not stem:
        raise BadInput("it has no question")
    if not _flag(fields, "answerable", True):
        return Draft(stem, (), 0, _text(fields, "searched") or evidence, ask="open")
    given = fields.get("answer")
    answer, *aliases = (_listed(given) if isinstance(given, list) else []) or [""]
    answer = answer or ("" if isinstance(given, list) else _text(fields, "answer"))
    choices = _choices(fields) if exported else []
    if choices:
        key = LETTERS.find(_text(fields, "target").upper() or "?")
        if not 0 <= key < len(choices) or answer not in ("", choices[key]):
            raise BadInput("its target must be the letter of the choice that is its answer")
        return Draft(stem, _distinct(choices), key, evidence, _text(fields, "kind"))
    if not (answer := answer or (_text(fields, "target") if exported else "")):
        raise BadInput("it has no answer; if the documents give none, set answerable to no")
    wrong = _listed(fields.get("known_wrong" if exported else "wrong"), answer)
    ask = _text(fields, "ask").casefold() or ("choice" if wrong and not exported else "open")
    if ask not in ("choice", "open") or (ask == "choice" and not wrong):
        raise BadInput("ask must be open or, where it has wrong options, choice")
    options = _distinct([answer, *dict.fromkeys(wrong)])
    if ask == "choice":
        return Draft(stem, options, 0, evidence)
    aliases += _listed(fields.get("aliases"), answer)
    return Draft(stem, options, 0, evidence, _text(fields, "kind"), "open", tuple(aliases))


def _choices(fields: Fields) -> list[str]:
    if "choices" in fields:
        return _listed(fields["choices"])
    return _listed([fields.get(letter) for letter in LETTERS.lower()])


def _distinct(options: list[str]) -> tuple[str, ...]:
    if len(set(options)) < len(options):
        raise BadInput("its answer is also among its wrong options, or two options are the same")
    if len(options) > len(LETTERS):
        raise BadInput(f"it has {len(options)} options, and there are {len(LETTERS)} letters")
    return tuple(options)


def _listed(value: Any, answer: str = "") -> list[str]:
    """The texts of a list, or of a cell with several. No mark in the answer can separate them."""
    if isinstance(value, str) and re.fullmatch(r"\s*\[.*\]\s*", value, re.DOTALL):
        with suppress(ValueError, SyntaxError, MemoryError, RecursionError):
            written = ast.parse(value.strip(), mode="eval").body  # JSON's list, or Python's
            if isinstance(written, ast.List):
                value = [
                    text if isinstance(text := ast.literal_eval(each), str) else source
                    for each in written.elts
                    if (source := ast.get_source_segment(value.strip(), each))
                ]
    if isinstance(value, str):
        held = (s for s in _SEPARATORS if re.search(s, value.strip()) and not re.search(s, answer))
        separator = next(held, None)
        value = re.split(separator, value) if separator else [value]
    texts = (_scalar(each, "an option") for each in (value if isinstance(value, list) else [value]))
    return list(filter(None, texts))


def _text(fields: Fields, name: str) -> str:
    return _scalar(fields.get(name), name)


def _scalar(value: Any, name: str) -> str:
    if isinstance(value, dict | list):
        raise BadInput(f"{name} must be text")
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else value
    return tidy(text)


def _flag(fields: Fields, name: str, default: bool) -> bool:
    word = _text(fields, name).casefold()
    if word and word not in ("true", "yes", "y", "1", "false", "no", "n", "0"):
        raise BadInput(f"{name} must be yes or no")
    return word in ("true", "yes", "y", "1") if word else default


def _askings(fields: Fields) -> list[Fields]:
    found = fields.get("askings")
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def _rephrasings(fields: Fields, stem: str) -> tuple[str, ...]:
    """Those of a question that has been reworded by hand no longer hold."""
    first, *others = [_text(asking, "input") for asking in _askings(fields)] or [""]
    return tuple(dict.fromkeys(each for each in others if each and each != stem == first))


def _rights(fields: Fields, id: str, status: str) -> tuple[bool, ...]:
    """A CSV export keeps only counts, from which an order as likely as the real one is drawn."""
    if "askings" in fields:
        return tuple(asking.get("verdict") == "right" for asking in _askings(fields))
    counts = [_text(fields, name) for name in ("right", "wrong", "unscored", "declined")]
    right, wrong, unscored, declined = (int(n) if re.fullmatch(r"\d", n) else 0 for n in counts)
    declined *= _flag(fields, "answerable", True) and not _choices(fields)  # else counted already
    rights = [True] * right + [False] * (wrong + unscored + declined)
    random.Random(id).shuffle(rights)
    if len(rights) < MOST_ASKINGS and (decisive := status == "known") in rights:
        rights.remove(decisive)  # the last asking is the one that settled it
        rights.append(decisive)
    if _text(fields, "arm") != "retest" and not all(rights) and right <= MAJORITY:
        rights.sort()  # an audit asks again only after a miss
    return tuple(rights)


def _joined(items: list[Item]) -> list[Item]:
    """Questions of one passage share it, and its text is all their evidence."""
    texts: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for each in items:
        texts[each.passage.id][each.passage.text] = None
    passages = {
        each.passage.id: structs.replace(
            each.passage, text="\n\n".join(filter(None, texts[each.passage.id]))
        )
        for each in reversed(items)
    }
    return [replace(each, passage=passages[each.passage.id]) for each in items]


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()
