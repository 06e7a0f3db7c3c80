"""What the grader needs of an answer, whether it is a piece of code, a quantity or a phrase."""

from enum import IntEnum
from typing import Protocol


class Match(IntEnum):
    ABSENT = 0
    NEAR = 1  # perhaps the same answer in other words
    FULL = 2


class Key(Protocol):
    @property
    def exact(self) -> bool:
        """Whether there are few ways to say it, so that a reply without it has missed it."""

    def match(self, text: str) -> Match: ...

    def rivals(self, text: str) -> list[str]:
        """Other answers of the key's own sort that the text offers and the question does not."""
