"""Builds a draft from the field names and layouts that models really use.

Whatever leaves the key in doubt gives no draft, since a wrong key would pass for a knowledge gap.
"""

import random
import re
from collections.abc import Mapping

from sea_tui.audit.values import LETTERS, Draft, Passage
from sea_tui.questions.words import contains, locate

_STEM = ("question", "q", "stem", "questiontext", "prompt", "query", "text")
_OPTIONS = ("options", "choices", "answers", "alternatives", "answeroptions", "answerchoices")
_WRONG = (
    "wrong", "distractors", "wronganswers", "wrongoptions", "incorrect", "incorrectanswers",
    "incorrectoptions",
)  # fmt: skip
_ANSWER = (
    "answer", "correct", "correctanswer", "correctoption", "correctchoice", "key", "answerkey",
    "rightanswer", "correctletter", "answerletter", "solution", "target",
)  # fmt: skip
_INDEX = ("answerindex", "correctindex", "correctanswerindex", "correctoptionindex")
_EVIDENCE = (
    "evidence", "quote", "evidencequote", "supportingquote", "verbatimquote", "supportingevidence",
    "supportingtext", "excerpt", "citation", "source", "support", "sentence",
)  # fmt: skip
_OPTION_TEXT = ("text", "option", "value", "content", "answer", "choice", "label")
_LABELLED = re.compile(r"\(?([A-Ha-h])[.):] ?(.+)", re.S)
_PROSE_LINE = re.compile(
    r"(?:(?P<name>question|q|(?:correct )?answer|evidence|quote|\(?[A-D])(?: ?\d{1,2})?[.):]"
    r"|\d{1,2}[.)](?: question:)?) ?(?P<value>.*)",
    re.I,
)


def from_fields(raw: Mapping[str, object], passage: Passage) -> Draft | None:
    fields = _by_plain_name(raw)
    stem = _text(_first(fields, _STEM))
    quote = _first(fields, _EVIDENCE)
    evidence = snapped(_text(quote[0] if isinstance(quote, list) and quote else quote), passage)
    answer = _first(fields, _ANSWER)
    options, flagged = _options(fields)
    wrong = _first(fields, _WRONG)
    if not options and isinstance(wrong, list) and _text(answer):
        options = list(dict.fromkeys(map(_text, [answer, *wrong])))[:4]
        # Or the key would be A wherever a question is shown as written.
        random.Random(stem.encode(errors="replace")).shuffle(options)
        keys = {options.index(_text(answer))}
    else:
        keys = set(flagged)
        if answer is not None:
            keys.add(_key(answer, options, evidence))
        if (index := _first(fields, _INDEX)) is not None:
            keys.add(_position(index, options, evidence, keys))
    if not stem or len(keys) != 1 or (key := keys.pop()) < 0:
        return None
    return Draft(stem, tuple(options), key, evidence)


def from_prose(reply: str, passage: Passage) -> list[Draft]:
    """Reads the "Question: / A) / Answer: / Evidence:" layout of a model that ignored JSON."""
    blocks: list[dict[str, object]] = []
    for line in reply.splitlines()[:500]:
        parts = _PROSE_LINE.match(line.replace("**", "").strip(" #-\t"))
        name = (parts["name"] or "q").lower() if parts else ""
        if parts and name in ("q", "question"):
            blocks.append({"question": parts["value"]})
        elif parts and blocks:
            blocks[-1].setdefault(name, parts["value"])
        elif blocks and not blocks[-1]["question"]:
            blocks[-1]["question"] = line
    return [draft for block in blocks if (draft := from_fields(block, passage))]


def _by_plain_name(raw: Mapping[str, object]) -> dict[str, object]:
    return {re.sub(r"[\W_]", "", str(name).lower()): value for name, value in raw.items()}


def _first(fields: Mapping[str, object], names: tuple[str, ...]) -> object:
    return next((fields[name] for name in names if fields.get(name) is not None), None)


def _text(value: object) -> str:
    if isinstance(value, dict):
        value = _first(_by_plain_name(value), _OPTION_TEXT)
    if not isinstance(value, str | int | float):
        return ""
    # A lone surrogate, which JSON can spell, could not be stored.
    return " ".join(str(value).encode(errors="replace").decode().split())


def _options(fields: Mapping[str, object]) -> tuple[list[str], list[int]]:
    """The options' texts, and which of them are flagged as correct."""
    given = _first(fields, _OPTIONS)
    if given is None:
        given = [
            value
            for letter in "abcd"
            if (value := _first(fields, (letter, f"option{letter}", f"choice{letter}"))) is not None
        ]
    if isinstance(given, dict):
        given = [given[label] for label in sorted(given, key=str.lower)]
    if not isinstance(given, list):
        return [], []
    flagged = [
        index
        for index, option in enumerate(given)
        if isinstance(option, dict)
        and _first(_by_plain_name(option), ("correct", "iscorrect")) in (True, "true")
    ]
    texts = [_text(option) for option in given[: len(LETTERS)]]
    labels = [_LABELLED.match(text) for text in texts]
    if all(label and label[1].upper() == LETTERS[at] for at, label in enumerate(labels)):
        texts = [label[2].strip() for label in labels if label]
    return texts, flagged


def _key(answer: object, options: list[str], evidence: str) -> int:
    """The option that `answer` means, or -1."""
    said = _text(answer)
    folded = [option.casefold().rstrip(".") for option in options]
    if said in options:
        # With options 1, 2, 3 and 4, the number 2 could as well be a position.
        doubtful = isinstance(answer, int) and 0 <= answer <= len(options)
        return -1 if doubtful and said not in re.findall(r"\d+", evidence) else options.index(said)
    if letter := re.fullmatch(r"(?:option |choice )?\(?([a-h])[.)]?", said, re.I):
        index = LETTERS.index(letter[1].upper())
        return index if index < len(options) else -1
    if folded.count(said.casefold().rstrip(".")) == 1:
        return folded.index(said.casefold().rstrip("."))
    if labelled := _LABELLED.match(said):
        index = LETTERS.index(labelled[1].upper())
        return index if folded[index : index + 1] == [labelled[2].casefold().rstrip(".")] else -1
    return _position(answer, options, evidence, set())


def _position(value: object, options: list[str], evidence: str, named: set[int]) -> int:
    """Models count from 0 or from 1, so a position needs its range or other support to agree."""
    if not re.fullmatch(r"[0-9]", said := _text(value)):
        return -1
    readings = [index for index in (int(said), int(said) - 1) if 0 <= index < len(options)]
    if named:
        readings = [index for index in readings if index in named]
    elif len(readings) > 1:
        readings = [index for index in readings if contains(evidence, options[index])]
    return readings[0] if len(readings) == 1 else -1


def snapped(quote: str, passage: Passage) -> str:
    """The passage's own spelling of the quote. One that is not there is left for `vet`."""
    bare = quote.strip("\"'“”‘’«»„.… ")
    for attempt in (quote, bare, bare[:1].swapcase() + bare[1:]):
        if span := locate(attempt, passage.text):
            return passage.text[span[0] : span[1]]
    return quote
