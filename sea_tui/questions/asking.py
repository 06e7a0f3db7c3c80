"""The prompts that a testee sees."""

from collections.abc import Sequence

from sea_tui.audit.values import LETTERS, Passage, Prompt
from sea_tui.questions.words import BLANK, locate

OPEN_BOOK_STYLES = ("before", "after", "highlighted", "evidence", "instructed")

_REPLY = "Answer with the letter only."


def ask_prompt(title: str, stem: str, options: Sequence[str]) -> Prompt:
    """A closed-book asking: the topic and the question, never the passage."""
    return Prompt(f"{_topic(title)}{lettered(stem, options)}\n{_REPLY}", choices=len(options))


def open_book_style(number: int) -> str:
    return OPEN_BOOK_STYLES[number % len(OPEN_BOOK_STYLES)]


def open_book_prompt(
    style: str, passage: Passage, evidence: str, stem: str, options: Sequence[str]
) -> Prompt:
    """An asking that supplies the passage, in one of `OPEN_BOOK_STYLES`.

    before:      the passage, then the question
    after:       the question, then the passage
    highlighted: as `before`, with the evidence marked
    evidence:    the evidence alone, without the rest of the passage
    instructed:  as `before`, told to trust the passage over memory
    """
    question = lettered(stem, options)
    text = passage.text
    match style:
        case "before":
            body = f"Passage: {text}\n\n{question}"
        case "after":
            body = f"{question}\n\nPassage: {text}\n"
        case "highlighted":
            if span := locate(evidence, text):
                start, end = span
                text = f"{text[:start]}**{text[start:end]}**{text[end:]}"
            body = f"Passage (the part between ** marks matters most): {text}\n\n{question}"
        case "evidence":
            body = f"Passage: {evidence}\n\n{question}"
        case "instructed":
            body = (
                "The passage below is correct and contains the answer. Rely on it, even where "
                f"it differs from what you remember.\nPassage: {text}\n\n{question}"
            )
        case _:
            raise ValueError(f"unknown open-book style {style!r}")
    closing = f"\n{_REPLY}" if options else ""
    return Prompt(f"{_topic(passage.title)}{body}{closing}", choices=len(options))


def open_prompt(title: str, stem: str) -> Prompt:
    """As a user would ask: with no word on how to reply, nor on whether it may decline."""
    return Prompt(_topic(title) + (_question(stem) if BLANK in stem else stem))


def free_response_prompt(title: str, stem: str) -> Prompt:
    """An asking without options."""
    wanted = "the missing words" if BLANK in stem else "the answer"
    return Prompt(f"{_topic(title)}{_question(stem)}\nReply with {wanted} only, in a few words.")


def lettered(stem: str, options: Sequence[str]) -> str:
    """The question, then an option a line."""
    return "\n".join([_question(stem), *option_lines(options)])


def option_lines(options: Sequence[str]) -> list[str]:
    return [f"{letter}. {option}" for letter, option in zip(LETTERS, options, strict=False)]


def _topic(title: str) -> str:
    return f"Topic: {title}\n" if title else ""


def _question(stem: str) -> str:
    return f"Fill in the blank: {stem}" if BLANK in stem else f"Question: {stem}"
