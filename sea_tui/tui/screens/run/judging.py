"""The keys that judge a question, the same on the audit screen and the review screen."""

from functools import partial
from typing import Literal, Protocol

from textual.binding import Binding

from sea_tui.audit import decisions, reasking
from sea_tui.audit.result import Result
from sea_tui.audit.values import LETTERS
from sea_tui.tui.screens.run import question_lines
from sea_tui.tui.screens.run.asking_lines import free_replies
from sea_tui.tui.screens.run.recorder import Recorder
from sea_tui.tui.screens.run.resuming import Resuming
from sea_tui.tui.widgets.prompts import Ask, Choice, Choose, put

Judgement = Literal["approve", "reject"]

_REASONS = {
    "1": "the passage does not support the key",
    "2": "another option is right too",
    "3": "it does not stand alone",
    "4": "it gives its answer away",
}

_GRADES = [
    Choice("right", "Right: it gives the answer", "r"),
    Choice("wrong", "Wrong: it gives another, or invents one", "w"),
    Choice("declined", "Declined: it says that it does not know", "d"),
    Choice("unscored", "Unscored: nobody can tell", "u"),
]

# For a screen whose `action_judge` passes them to `Judging`, and that has `action_copy`.
BINDINGS = [
    Binding("a", "judge('question', 'approve')", "approve", id="question.approve",
            tooltip="Approve the question"),
    Binding("r", "judge('question', 'reject')", "reject", id="question.reject",
            tooltip="Reject the question"),
    Binding("R", "judge('reject_why')", "reject why", id="question.reject_why",
            tooltip="Reject the question, and say why"),
    Binding("e", "judge('edit')", "edit", id="question.edit",
            tooltip="Edit the question's wording, options, key or answer"),
    Binding("K", "judge('fix_key')", "key", id="question.key",
            tooltip="Make another option the key"),
    Binding("w", "judge('ask_again')", "ask again", id="question.reask",
            tooltip="Ask the reworded questions of a run that has ended, and nothing else"),
    Binding("O", "judge('regrade')", "regrade", id="question.grade",
            tooltip="Overrule the grade of a reply to an open question"),
    Binding("A", "judge('passage', 'approve')", "approve passage", id="question.approve_passage",
            tooltip="Approve every question of the passage"),
    Binding("X", "judge('passage', 'reject')", "reject passage", id="question.reject_passage",
            tooltip="Reject every question of the passage"),
    Binding("y", "copy", "copy", id="question.copy",
            tooltip="Copy the question or passage to the clipboard"),
]  # fmt: skip


class Selection(Protocol):
    """What a screen has on show. Where there is nothing to take, it tells the person."""

    def take_question(self) -> Result | None: ...
    def take_passage(self) -> str | None: ...
    def verdict_flags(self, question: Result) -> dict[str, bool]: ...  # for `decisions.review`
    def move_on(self) -> None: ...


class Judging:
    def __init__(self, recorder: Recorder, selection: Selection) -> None:
        self._recorder, self._selection = recorder, selection
        self._screen, self._decide = recorder.screen, recorder.decide
        self._resuming = Resuming(recorder)

    def question(self, judgement: Judgement) -> None:
        if question := self._selection.take_question():
            self._judge(question, judgement, "")

    def reject_why(self) -> None:
        if question := self._selection.take_question():
            usual = [f"{number} {reason}" for number, reason in _REASONS.items()]
            hint = question_lines.grounds(question.draft, options=True)
            hint += f"\n\n{usual[0]:42}{usual[1]}\n{usual[2]:42}{usual[3]}"
            ask = Ask("Why reject it?", hint, "", "one of those numbers, or your own words")
            put(
                self._screen,
                ask.add_class("-beside"),
                lambda why: self._judge(question, "reject", _REASONS.get(why.strip(), why)),
            )

    def _judge(self, question: Result, judgement: Judgement, reason: str) -> None:
        if self._decide(
            decisions.review,
            judgement,
            [question.id],
            reason.strip(),
            **self._selection.verdict_flags(question),
        ):
            self._selection.move_on()

    def passage(self, judgement: Judgement) -> None:
        passage = self._selection.take_passage()
        if passage and self._decide(decisions.review_passage, judgement, passage):
            self._selection.move_on()

    def edit(self) -> None:
        from sea_tui.tui.screens.run.edit_dialog import EditDialog

        if question := self._selection.take_question():
            save = partial(self._recorder.commit, decisions.edit, question.id)
            put(self._screen, EditDialog(question, save), lambda _: self._edited(question))

    def _edited(self, question: Result) -> None:
        watch = self._recorder.watched
        if not watch.alive and question in reasking.reworded(watch.state):
            self.ask_again()

    def ask_again(self) -> None:
        self._resuming.offer_to_ask_again()

    def fix_key(self) -> None:
        if not (question := self._selection.take_question()):
            return
        draft = question.draft
        choices = [
            Choice(letter, option + "  (the key now)" * (index == draft.key), letter)
            for index, (letter, option) in enumerate(zip(LETTERS, draft.choices, strict=False))
        ]

        def save(letter: str) -> None:
            key = LETTERS.index(letter)
            if key != draft.key and self._decide(decisions.edit, question.id, key=key, seen=draft):
                self._edited(question)

        if choices:
            hint = question_lines.grounds(draft, options=False)
            ask = Choose("Which option is right?", hint, choices)
            put(self._screen, ask.add_class("-beside"), save)
        else:
            self.edit()

    def regrade(self) -> None:
        if not (question := self._selection.take_question()):
            return
        places = {
            each: question.askings.index(at) + 1 for each, at in free_replies(question).items()
        }

        def grade(reply: str) -> None:
            grades = _GRADES if question.draft.answerable else _GRADES[1:]
            save = partial(self._decide, decisions.grade, question.id, asking=places[reply])
            hint = f"Answer: {question.draft.answer or 'none'}\nReply: {reply}"
            put(self._screen, Choose("What is this reply?", hint, grades), save)

        if len(places) > 1:
            replies = [Choice(reply, reply, str(place)) for reply, place in places.items()]
            put(self._screen, Choose("Which reply?", question.draft.stem, replies), grade)
        elif places:
            grade(*places)
        else:
            self._recorder.say("The question has no free reply to grade")

    def copy(self) -> None:
        if question := self._selection.take_question():
            self._screen.app.copy_to_clipboard(
                question_lines.as_text(self._recorder.watched.state, question)
            )
            self._recorder.say("Copied the question")
