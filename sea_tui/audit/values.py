"""The values that pass between the knowledge base, the generators and the models."""

import re
from base64 import b64encode
from typing import Literal

from msgspec import Struct

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

# "C# notes.md" has no anchor: one follows a web address or a file's suffix.
_PLACE = re.compile(
    r"(?:^https?://[^#\s]*|\.\w+|, \w+ \d+|(?=,))"
    r"(?P<place>#[^#\s]*|, (?:page|slide|cell)s? \d+(?:-\d+)?|, (?:section|sheet) .*)$"
)

Role = Literal["testee", "generator", "checker", "judge"]
Ask = Literal["choice", "open"]  # the kinds of question; `questions.kinds` implements them
Grade = Literal["right", "wrong", "declined"]


class Picture(Struct, frozen=True, gc=False):
    """Names a clean JPEG that `store.pictures` keeps. Its id derives from its bytes."""

    id: str
    width: int
    height: int


class Passage(Struct, frozen=True, omit_defaults=True, gc=False):
    """A piece of one document, or a picture with its words. Its id derives from its content."""

    id: str
    title: str
    text: str
    document: str = ""
    category: str = ""
    origin: str = ""  # a URL or a path within the source, leading to a section, page or slide
    headings: tuple[str, ...] = ()  # those above it in its document, outermost first
    picture: Picture | None = None  # its title and text then give answers away
    label: str = ""  # what the picture is of

    @property
    def topic(self) -> str:
        """What a testee may be told that a question is about."""
        return "" if self.picture else self.title

    @property
    def document_origin(self) -> str:
        """The origin without the place in the document: the same for all of its passages."""
        found = _PLACE.search(self.origin)
        return self.origin[: found.start("place")] if found else self.origin


class Draft(Struct, frozen=True, omit_defaults=True, gc=False):
    """A question as its generator wrote it. `key` indexes `options`.

    An open question is asked without its options, which are its answer and any known wrong ones.
    With no options at all it is unanswerable, and its evidence is what the base came nearest with.
    """

    stem: str
    options: tuple[str, ...]
    key: int
    evidence: str
    kind: str = ""  # what a cloze blanks: name, date, number or term
    ask: Ask = "choice"
    aliases: tuple[str, ...] = ()  # other ways to say an open question's answer

    @property
    def choices(self) -> tuple[str, ...]:
        """The options that a testee is offered."""
        return self.options if self.ask == "choice" else ()

    @property
    def answerable(self) -> bool:
        return bool(self.options)

    @property
    def answer(self) -> str:
        return self.options[self.key] if 0 <= self.key < len(self.options) else ""

    @property
    def wrong(self) -> tuple[str, ...]:
        return self.options[: self.key] + self.options[self.key + 1 :]


class Jpeg(Struct, frozen=True, gc=False):
    """The content of a `Picture`, as a model is shown it."""

    data: bytes
    width: int
    height: int

    @property
    def base64(self) -> str:
        return b64encode(self.data).decode()

    @property
    def data_url(self) -> str:
        return f"data:image/jpeg;base64,{self.base64}"

    def __repr__(self) -> str:
        return f"<JPEG of {self.width}x{self.height}>"


class Prompt(Struct, frozen=True):
    """What one call sends."""

    user: str
    system: str = ""
    choices: int = 0  # the reply should be one of this many letters; 0 for free text
    json: bool = False
    schema: str = ""  # a JSON Schema for the reply, for endpoints that can enforce one
    pictures: tuple[Jpeg, ...] = ()  # shown before `user`


class Usage(Struct, frozen=True, omit_defaults=True, gc=False):
    """Billed tokens. `cached` is part of `input`, and `reasoning` part of `output`."""

    input: int = 0
    output: int = 0
    cached: int = 0
    reasoning: int = 0


class Reply(Struct, frozen=True, omit_defaults=True, gc=False):
    """What one call brought back. `flaw` says why it cannot be scored, such as "cut off"."""

    text: str
    flaw: str = ""
