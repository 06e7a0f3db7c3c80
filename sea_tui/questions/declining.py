"""Recognises a reply that says it does not know."""

import re

from sea_tui.questions.markup import undecorated, without_reasoning

_DECLINES = re.compile(
    r"\bi(?: do not| don't| cannot| can't| could not| couldn't|(?:'m| am) (?:not sure|not able"
    r"|unable|sorry))|\b(?:not enough|insufficient|no) information\b|^unknown\W*$|\bas an ai\b",
    re.I,
)


def declines(reply: str) -> bool:
    """Whether the reply says that it does not know or will not answer."""
    return bool(_DECLINES.search(undecorated(without_reasoning(reply))))
