"""Open questions: asked as an assistant's users would ask, and graded against the answer."""

from collections.abc import Sequence

from msgspec.structs import replace

from sea_tui.audit.values import Draft, Passage, Prompt
from sea_tui.questions import asking, cloze, validity
from sea_tui.questions.choice import checking
from sea_tui.questions.kind import Occasion, Posed, Reading
from sea_tui.questions.llm import writing
from sea_tui.questions.open import writing as open_writing
from sea_tui.questions.open.grading import grade
from sea_tui.questions.words import contains, words

_LONGEST_ANSWER = 12  # words; a longer one can be put in too many ways to be graded
_ANOTHER = "Some other answer"


class Open:
    def cloze(
        self, passage: Passage, similar: Sequence[Passage], count: int, seed: str
    ) -> list[Draft]:
        return cloze.write_cloze(passage, similar, count, seed, open=True)

    def write_prompt(self, passage: Passage, count: int, unanswerable: int = 0) -> Prompt:
        return open_writing.write_prompt(passage, count, unanswerable)

    def read_drafts(self, reply: str, passage: Passage) -> list[Draft]:
        drafts = open_writing.with_aliases(writing.read_drafts(reply, passage), reply)
        return [*drafts, *open_writing.read_unanswerable(reply)]

    def vet(self, draft: Draft, passage: Passage) -> str | None:
        if draft.answerable:
            if not draft.answer.strip():
                return "no answer key"
            if len(words(draft.answer)) > _LONGEST_ANSWER:
                return "answer too long to grade"
            if fault := validity.evidence_fault(draft, passage):
                return fault
        if open_writing.NEEDS_OPTIONS.search(draft.stem):
            return "needs options"
        if any(contains(draft.stem, alias) for alias in draft.aliases):
            return "leaks its answer"
        return validity.stem_fault(draft.stem, draft, passage.title)

    def pose(self, passage: Passage, draft: Draft, occasion: Occasion) -> Posed:
        stem = occasion.stem
        answers = (draft.answer, *draft.aliases) if draft.answerable else ()

        def read(reply: str) -> Reading:
            return Reading(grade=grade(stem, answers, reply, wrong=draft.wrong))

        if not occasion.open_book:
            return Posed(self._prompt(passage.title, stem), read)
        style = asking.open_book_style(occasion.number)
        evidence = draft.evidence if draft.answerable else passage.text
        return Posed(asking.open_book_prompt(style, passage, evidence, stem, ()), read, (), style)

    def check(self, passage: Passage, draft: Draft, number: int, seed: str) -> Posed:
        if not draft.answerable:
            return checking.absent(replace(passage, text=draft.evidence), draft.stem)
        options = draft.options if draft.wrong else (*draft.options, _ANOTHER)
        return checking.among(passage, draft.stem, options, number, seed)

    def _prompt(self, title: str, stem: str) -> Prompt:
        return asking.open_prompt(title, stem)


class FreeResponse(Open):
    """A multiple-choice question without its options. Its wording may not suit a long reply."""

    def _prompt(self, title: str, stem: str) -> Prompt:
        return asking.free_response_prompt(title, stem)
