"""Has several questions on one passage checked in one call, so that the passage is sent once."""

import re
from collections.abc import Sequence

from sea_tui.audit.values import Passage, Prompt
from sea_tui.questions.choice.checking import SYSTEM
from sea_tui.questions.kind import Posed
from sea_tui.questions.llm.writing import quoted
from sea_tui.questions.markup import undecorated, without_reasoning

_NUMBER = re.compile(r"(?:^|(?<=[\s,;]))[\"(]?(?:question |q)?(\d\d?)\"?[.):] ?", re.I | re.M)
_LINE_NUMBER = re.compile(rf"^{_NUMBER.pattern}", re.I | re.M)


def together_prompt(passage: Passage, cases: Sequence[Posed]) -> Prompt:
    listed = "\n\n".join(f"{number}. {case.listed}" for number, case in enumerate(cases, 1))
    return Prompt(
        f"{quoted(passage)}\n\n{listed}\n\nWhich option does the passage support? Answer each "
        "on a line, with its number, a full stop and the letter only.",
        SYSTEM,
    )


def read_together(reply: str, cases: Sequence[Posed]) -> list[int | None]:
    """Each case's pick. None at all unless every number is there, once and in order."""
    text = undecorated(without_reasoning(reply))
    numbers = [str(number + 1) for number in range(len(cases))]
    for marker in (_LINE_NUMBER, _NUMBER):
        _, *parts = marker.split(text)
        if parts[::2] == numbers:
            said = (part.strip(' \n,;"') for part in parts[1::2])
            return [case.read(each).pick for case, each in zip(cases, said, strict=True)]
    return [None] * len(cases)
