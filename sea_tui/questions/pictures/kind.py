"""A question of either kind that is about a picture. The engine adds the picture to each prompt."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from sea_tui.audit.values import Draft, Passage, Prompt
from sea_tui.questions.kind import Kind, Occasion, Posed
from sea_tui.questions.pictures.labels import KIND
from sea_tui.questions.words import contains

_WRITE = """
The passage is the caption of the picture that you are shown. The reader sees the picture and the \
question, and neither the title nor the caption. So these rules come first:
- Say "this picture" for its subject. Never name the subject, and never mention the caption.
- The answer can be seen or recognised in the picture, and could not be guessed without it.
- Leave out whatever the caption says and the picture does not show. Write fewer if need be.
- No wrong option is true of the picture, or is another or a wider name for the answer."""

_CHECK = """
The passage is the caption of the picture. An option counts only if the picture itself shows it."""

_CAPTION = re.compile(r"\b(?:caption|alt text|file ?name)s?\b", re.I)
_POINTS = re.compile(r"(?<=shown) (?:above|below|here)\b", re.I)  # at the picture, which is there


class Pictured:
    def __init__(self, kind: Kind) -> None:
        self._kind = kind

    def cloze(
        self, passage: Passage, similar: Sequence[Passage], count: int, seed: str
    ) -> list[Draft]:
        """A caption with a blank would not test seeing. `labels` writes these instead."""
        return []

    def write_prompt(self, passage: Passage, count: int, unanswerable: int = 0) -> Prompt:
        prompt = self._kind.write_prompt(passage, count)
        return replace(prompt, system=prompt.system + _WRITE)

    def read_drafts(self, reply: str, passage: Passage) -> list[Draft]:
        return [each for each in self._kind.read_drafts(reply, passage) if each.answerable]

    def vet(self, draft: Draft, passage: Passage) -> str | None:
        if draft.kind == KIND:
            return None
        if _CAPTION.search(draft.stem):
            return "does not stand alone"
        if contains(draft.stem, passage.title) or contains(draft.stem, passage.label):
            return "names what is pictured"
        return self._kind.vet(replace(draft, stem=_POINTS.sub("", draft.stem)), _untitled(passage))

    def pose(self, passage: Passage, draft: Draft, occasion: Occasion) -> Posed:
        return self._kind.pose(_untitled(passage), draft, occasion)

    def check(self, passage: Passage, draft: Draft, number: int, seed: str) -> Posed:
        posed = self._kind.check(passage, draft, number, seed)
        return posed._replace(prompt=replace(posed.prompt, system=posed.prompt.system + _CHECK))


def _untitled(passage: Passage) -> Passage:
    return replace(passage, title=passage.topic)
