"""Multiple choice: the options are shuffled at each asking, and the reply names one."""

from collections.abc import Sequence

from sea_tui.audit.rules import option_order
from sea_tui.audit.values import LETTERS, Draft, Passage, Prompt
from sea_tui.questions import asking, cloze, validity
from sea_tui.questions.choice import checking
from sea_tui.questions.choice.replies import read_choice
from sea_tui.questions.declining import declines
from sea_tui.questions.kind import Occasion, Posed, Reading
from sea_tui.questions.llm import writing


class Choice:
    def cloze(
        self, passage: Passage, similar: Sequence[Passage], count: int, seed: str
    ) -> list[Draft]:
        return cloze.write_cloze(passage, similar, count, seed)

    def write_prompt(self, passage: Passage, count: int, unanswerable: int = 0) -> Prompt:
        return writing.write_prompt(passage, count)

    def read_drafts(self, reply: str, passage: Passage) -> list[Draft]:
        return writing.read_drafts(reply, passage)

    def vet(self, draft: Draft, passage: Passage) -> str | None:
        return validity.vet(draft, passage)

    def pose(self, passage: Passage, draft: Draft, occasion: Occasion) -> Posed:
        order = option_order(occasion.seed, len(draft.options), occasion.number)
        shown = [draft.options[index] for index in order]

        def read(reply: str) -> Reading:
            if letter := read_choice(reply, shown):
                return Reading(order[LETTERS.index(letter)])
            return Reading(grade="declined" if declines(reply) else None)

        if not occasion.open_book:
            return Posed(asking.ask_prompt(passage.title, occasion.stem, shown), read, order)
        style = asking.open_book_style(occasion.number)
        prompt = asking.open_book_prompt(style, passage, draft.evidence, occasion.stem, shown)
        return Posed(prompt, read, order, style)

    def check(self, passage: Passage, draft: Draft, number: int, seed: str) -> Posed:
        return checking.among(passage, draft.stem, draft.options, number, seed)
