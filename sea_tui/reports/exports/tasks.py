"""What the three evaluation tools' tasks have in common."""

import random
from collections.abc import Iterable
from typing import NamedTuple

from sea_tui.analysis.records import Record
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.audit.values import LETTERS
from sea_tui.errors import BadInput
from sea_tui.questions.asking import ask_prompt

QUESTIONS = "questions.jsonl"

# The last match is the reply's letter. Python and JavaScript read this alike.
LETTER_PATTERN = (
    r"(?:^\W*(?:[Oo]ption\W*)?|</think>\W*|boxed\{(?:\\text\{)?"
    r"|(?:[Aa]nswer|ANSWER|[Cc]orrect (?:option|choice))\W*(?:is\W*)?(?:[Oo]ption\W*)?)"
    r"(?!A (?!is\b)[a-z])([A-D])(?![\w'])"
)


class Task(NamedTuple):
    """One tool's task, as a folder and as single files."""

    folder: dict[str, str]  # by file name
    alone: dict[str, str]  # by suffix; the first is what stdout gets
    main: str  # the file of the folder that the tool is pointed at
    command: str  # runs it, with {file} and {folder} to fill in


def samples(state: RunState, questions: Iterable[Result]) -> list[Record]:
    """The questions that are not rejected, each in an option order of its own."""
    rows = [_sample(state, each) for each in questions if each.status != "rejected"]
    if not rows:
        raise BadInput(
            "no question is left for the task: rejected ones stay out, and so do those that a "
            "filter excludes; `sea status RUN` shows what the run holds"
        )
    return rows


def _sample(state: RunState, result: Result) -> Record:
    draft, passage = result.draft, state.passage_of(result)
    order = random.Random(result.id).sample(range(len(draft.options)), len(draft.options))
    choices = [draft.options[index] for index in order]
    return {
        "id": result.id,
        "title": passage.title,
        "question": draft.stem,
        "choices": choices,
        "target": LETTERS[order.index(draft.key)],
        "prompt": ask_prompt(passage.title, draft.stem, choices).user,
        "status": result.status,
        "passage_id": passage.id,
    }
