"""What the engine needs of a kind of question. `questions.kinds` lists those there are."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from sea_tui.audit.values import Draft, Grade, Passage, Prompt


class Reading(NamedTuple):
    """What a reply said. With neither part, it could not be read."""

    pick: int | None = None
    grade: Grade | None = None


class Posed(NamedTuple):
    """One asking, and how to read the reply to it."""

    prompt: Prompt
    read: Callable[[str], Reading]
    order: tuple[int, ...] = ()
    style: str = ""
    listed: str = ""  # a check without its passage, if it can share a call with others on it


class Occasion(NamedTuple):
    """What sets one asking of a question apart from the others."""

    stem: str
    number: int
    seed: str
    open_book: bool = False


class Kind(Protocol):
    def cloze(
        self, passage: Passage, similar: Sequence[Passage], count: int, seed: str
    ) -> list[Draft]:
        """Questions written without a model."""

    def write_prompt(self, passage: Passage, count: int, unanswerable: int = 0) -> Prompt: ...

    def read_drafts(self, reply: str, passage: Passage) -> list[Draft]: ...

    def vet(self, draft: Draft, passage: Passage) -> str | None:
        """Why the question must not be asked, or None if it may be."""

    def pose(self, passage: Passage, draft: Draft, occasion: Occasion) -> Posed: ...

    def check(self, passage: Passage, draft: Draft, number: int, seed: str) -> Posed:
        """The checker's turn. Its pick is the key if it agrees, and -1 if no option will do."""
