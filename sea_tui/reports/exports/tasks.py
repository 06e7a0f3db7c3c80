"""What the three evaluation tools' tasks have in common."""

from collections.abc import Iterable
from typing import NamedTuple

from sea_tui.analysis.records import Record
from sea_tui.audit.result import Result
from sea_tui.audit.values import LETTERS, Ask
from sea_tui.errors import BadInput
from sea_tui.questions.kind import Occasion
from sea_tui.questions.kinds import kind_for
from sea_tui.store import pictures
from sea_tui.store.run import Run

QUESTIONS = "questions.jsonl"


class Task(NamedTuple):
    """One tool's task, as a folder and as single files."""

    folder: dict[str, str]  # by file name
    alone: dict[str, str]  # by suffix; the first is what stdout gets
    main: str  # the file of the folder that the tool is pointed at
    command: str  # runs it, with {file} and {folder} to fill in


def letters_of(samples: Iterable[Record]) -> str:
    return LETTERS[: max(len(sample["choices"]) for sample in samples)]


def letter_pattern(letters: str) -> str:
    """The last match is the reply's letter. Python and JavaScript read this alike."""
    return (
        r"(?:^\W*(?:[Oo]ption\W*)?|</think>\W*|boxed\{(?:\\text\{)?"
        r"|(?:[Aa]nswer|ANSWER|[Cc]orrect (?:option|choice))\W*(?:is\W*)?(?:[Oo]ption\W*)?)"
        rf"(?![AI] (?!is\b)[a-z])([A-{letters[-1:] or 'D'}])(?![\w'])"
    )


def samples(run: Run, questions: Iterable[Result]) -> list[Record]:
    """The questions that are not rejected, each in an option order of its own.

    A task is of one kind, so one open question makes all open. The tools score an open reply by
    whether it holds an answer, which leaves them no way to score an unanswerable question.
    """
    kept = [each for each in questions if each.status != "rejected" and each.draft.answerable]
    ask: Ask = "choice" if all(each.draft.choices for each in kept) else "open"
    rows = [_sample(run, each, ask) for each in kept]
    if not rows:
        raise BadInput(
            "no question is left for the task: rejected ones stay out, and so do those that a "
            "filter excludes; `sea status RUN` shows what the run holds"
        )
    if len({"picture" in row for row in rows}) > 1:
        raise BadInput("a task's questions must all have a picture, or none; export them apart")
    return rows


def _sample(run: Run, result: Result, ask: Ask) -> Record:
    draft, passage = result.draft, run.state.passage_of(result)
    posed = kind_for(ask, passage).pose(passage, draft, Occasion(draft.stem, 0, result.id))
    choices = [draft.options[index] for index in posed.order]
    return {
        "id": result.id,
        "title": passage.title,
        "question": draft.stem,
        "choices": choices,
        "target": LETTERS[posed.order.index(draft.key)] if choices else draft.answer,
        "answers": [draft.answer, *draft.aliases],
        "prompt": posed.prompt.user,
        "status": result.status,
        "passage_id": passage.id,
    } | (
        {"picture": pictures.load(run.folder, passage.picture).data_url} if passage.picture else {}
    )
