"""Answers that must be spelled exactly: flags, settings, commands, files and versions."""

import re

from sea_tui.questions.markup import undecorated
from sea_tui.questions.open.keys import Match
from sea_tui.questions.words import BLANK, UNSPACED, spaced, words

_START = rf"(?<![^\W{UNSPACED}])(?<!-)"
_END = rf"(?![^\W{UNSPACED}]|[-.][A-Za-z\d]|[+#])"
_SORTS = {
    "flag": r"--?[A-Za-z][\w-]{0,60}",
    "variable": r"[A-Z][A-Z\d]{0,30}(?:_[A-Z\d]{1,30}){1,9}",
    "version": r"v?\d{1,4}(?:\.\d{1,4}){1,3}",
    "name": r"[A-Za-z\d~]{0,40}+(?:[_./-][A-Za-z][A-Za-z\d]{1,40}+){1,9}",
}
_OF_SORT = {sort: re.compile(f"{_START}{shape}{_END}", re.A) for sort, shape in _SORTS.items()}
_CODE = re.compile(
    r"(?:^| )--?[A-Za-z]|[A-Za-z\d]_[A-Za-z\d]|^[.~/][\w./]|^[a-z][\w-]+[./=][a-z]\S+$|\w\(\)$"
    r"|^`.+`$|^v?\d+\.\d+\.\d{1,2}$|^v\d+\.\d+$|^\d+(?:\.\d+){3}$|^[A-Z](?:\+\+|#)$|^[<>=~!]=?\d"
)
_ASKS_FOR_CODE = re.compile(
    rf"`[^`\s]*{BLANK}|{BLANK}`|(?:\b(?:which|what) (?:\S+ ){{0,2}}|{BLANK} )"
    r"(?:(?:sub)?command|flag|option|setting|variable|file|directory|field)\b|\bdefault\b",
    re.I,
)
_ASKS_FOR_VERSION = re.compile(rf"\b(?:version|release|python)|\bv{BLANK}", re.I)
_SWITCHES = ({"true", "enabled", "on", "yes"}, {"false", "disabled", "off", "no"})


def is_literal(answer: str, question: str) -> bool:
    if re.fullmatch(r"\d+\.\d+", answer):
        return bool(_ASKS_FOR_VERSION.search(question))  # 3.10 is not 3.1
    plain = re.fullmatch(r"[a-z][a-z\d-]*(?: [a-z][a-z\d-]*){0,3}", answer)
    return bool(_CODE.search(answer) or (plain and _ASKS_FOR_CODE.search(question)))


class Literal:
    exact = True

    def __init__(self, answer: str, question: str) -> None:
        self._text = text = undecorated(answer).removesuffix("()").strip("[]\"'").rstrip("/")
        self._question = question
        self._sort = next((s for s, shape in _OF_SORT.items() if shape.fullmatch(text)), "")
        version = self._sort == "version"
        parts = re.split(r" ?= ?| ", text.removeprefix("v") if version else text)
        spelling = r"""["']?[ =]{1,3}["']?""".join(re.escape(part.strip("\"'")) for part in parts)
        self._spelling = re.compile(
            rf"{_START}(?<!\d\.){'v?' * version}{spelling}{_END}",
            0 if re.fullmatch(r"-\w", text) else re.I,  # -v is not -V
        )

    def match(self, text: str) -> Match:
        bare = self._sort == "flag" and text.strip(" .") == self._text.lstrip("-")
        if bare or self._spelling.search(text):
            return Match.FULL
        return Match.NEAR if self._resembles(text) else Match.ABSENT

    def rivals(self, text: str) -> list[str]:
        if self._sort:
            found = _OF_SORT[self._sort].findall(text)
        else:  # another command of the same program
            program, space, _ = self._text.partition(" ")
            found = re.findall(rf"\b{re.escape(program)} [a-z-]+", text) if space else []
        return [
            each
            for each in found
            if each not in self._question and not self._text.startswith(f"{each} ")
            if not self._spelling.search(each)
        ]

    def _resembles(self, text: str) -> bool:
        """Whether it may be a shorter name for it, or the setting or variable of the same name."""
        ours, rivals = words(self._text), self.rivals(text)
        if self._sort == "version":
            key = f"{self._text.removeprefix('v')}."
            others = (f"{each.removeprefix('v')}." for each in rivals)
            return any(key.startswith(each) or each.startswith(key) for each in others)
        if any(self._text in same and same & set(words(text)) for same in _SWITCHES):
            return True
        if self._sort == "flag" and rivals:
            return any(
                (len(each) == 2) != (len(self._text) == 2)
                or (len(each) > 2 and words(each) == ours)
                for each in rivals
            )
        if self._sort == "variable":
            return not rivals and spaced(" ".join(ours[1:])) in spaced(text)
        last = re.split(r"[./ ]", self._text)[-1]
        shortened = last != self._text and words(last) == words(text)
        nested = any(self._text.endswith((f".{each}", f"/{each}")) for each in rivals)
        unmarked = not self._text.isalpha() and not rivals and spaced(self._text) in spaced(text)
        return shortened or nested or unmarked
