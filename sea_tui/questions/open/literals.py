"""Answers that must be spelled exactly: flags, settings, commands, files and versions."""

import re

from sea_tui.questions.markup import undecorated
from sea_tui.questions.open.keys import Match
from sea_tui.questions.words import BLANK, UNSPACED, spaced, words

_START = rf"(?<![^\W{UNSPACED}])(?<!-)"
_END = rf"(?![^\W{UNSPACED}]|[-.][A-Za-z\d]|[+#])"
_VERSION_EDGES = r"(?<!\d)", r"(?!\.?\d|[-.]?(?:a|b|rc|dev)\d)"  # "python3.12+" gives 3.12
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
_EXTENSION = re.compile(r"\.(?:toml|txt|json|ya?ml|cfg|ini|conf)$")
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
        start, end = _VERSION_EDGES if version else (_START, _END)
        self.is_a_word = text.isalpha()
        self._spelling = re.compile(
            rf"{start}(?<!\d\.){spelling}{end}",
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
            found = re.findall(rf"\b{re.escape(program)} [a-z][a-z-]*", text) if space else []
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
            dotless = re.search(rf"[a-z]{key.replace('.', '')}\b", text)
            return bool(dotless) or any(key.startswith(v) or v.startswith(key) for v in others)
        if any(self._text in same and same & set(words(text)) for same in _SWITCHES):
            return True
        if self._named_otherwise(text) or (not rivals and self._in_pieces(text)):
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

    def _named_otherwise(self, text: str) -> bool:
        """Whether `link-mode` is there as a flag, a variable, or a key under its table."""
        ours = words(self._text)
        if self._sort == "variable":
            ours = ours[1:] or ours  # the first word is the program's
        elif self._sort == "name":
            *outer, last = re.split(r"[./]", self._text.strip("./"))
            if outer and {*words(outer[-1]), *words(last)} <= set(words(text)):
                return True
            ours = words(outer[-1] if outer and _EXTENSION.search(self._text) else last)
        elif self._sort != "flag":
            return False
        name = "[-_]".join(map(re.escape, ours))
        forms = [
            rf"\b[A-Z]+_{name.upper()}\b" * (self._sort != "variable"),
            rf"--{name}(?![A-Za-z_-])",
            rf"(?<![\w-]){name}"
            + (r"(?![\w-])" if len(ours) > 1 else r" (?:flag|option|switch|setting|table|file)"),
        ]
        return any(re.search(form, text) for form in forms if form)

    def _in_pieces(self, text: str) -> bool:
        """Whether its words stand apart, or have grown: "uv's lock command", "automatically"."""
        ours, said = words(self._text), set(words(text))
        if self.is_a_word:
            return len(ours[0]) > 4 and any(w != ours[0] and w.startswith(ours[0]) for w in said)
        if self._sort:
            return False
        shorthand = " " in self._text and f"{ours[0]}x" in said  # as uvx, pipx and bunx are
        return shorthand or said.issuperset(ours)
