"""The keys that judge a question, the same on the audit screen and the review screen."""

from functools import partial
from typing import Literal

from textual.binding import Binding

from sea_tui.audit import decisions
from sea_tui.audit.result import Result
from sea_tui.audit.values import LETTERS
from sea_tui.tui.screens.describe import question as describe
from sea_tui.tui.screens.run.screen import RunScreen
from sea_tui.tui.widgets.prompts import Ask, Choice, Choose, put

Judgement = Literal["approve", "reject"]

_REASONS = {
    "1": "the passage does not support the key",
    "2": "another option is right too",
    "3": "it does not stand alone",
    "4": "it gives its answer away",
}


class Reviewing(RunScreen):
    BINDINGS = [
        Binding("a", "judge('approve')", "approve", id="question.approve",
                tooltip="Approve the question"),
        Binding("r", "judge('reject')", "reject", id="question.reject",
                tooltip="Reject the question"),
        Binding("R", "reject_why", "reject why", id="question.reject_why",
                tooltip="Reject the question, and say why"),
        Binding("e", "edit", "edit", id="question.edit",
                tooltip="Edit the question's wording, options or key"),
        Binding("K", "fix_key", "key", id="question.key", tooltip="Make another option the key"),
        Binding("A", "judge_passage('approve')", "approve passage", id="question.approve_passage",
                tooltip="Approve every question of the passage"),
        Binding("X", "judge_passage('reject')", "reject passage", id="question.reject_passage",
                tooltip="Reject every question of the passage"),
        Binding("y", "copy", "copy", id="question.copy",
                tooltip="Copy the question or passage to the clipboard"),
    ]  # fmt: skip
    WRITES = RunScreen.WRITES | {"judge", "reject_why", "edit", "fix_key", "judge_passage"}

    def take_question(self) -> Result | None:
        """The question to act on. Where there is none, tell the person."""
        raise NotImplementedError

    def take_passage(self) -> str | None:
        question = self.take_question()
        return question.passage if question else None

    def is_spot_check(self, question: Result) -> bool:
        return False

    def move_on(self) -> None:
        raise NotImplementedError

    def action_judge(self, judgement: Judgement) -> None:
        if question := self.take_question():
            self._judge(question, judgement, "")

    def action_reject_why(self) -> None:
        if question := self.take_question():
            usual = "\n".join(f" {number}  {reason}" for number, reason in _REASONS.items())
            ask = Ask(
                "Why reject it?", usual, placeholder="one of those numbers, or your own words"
            )
            put(
                self,
                ask.add_class("-low"),
                lambda why: self._judge(question, "reject", _REASONS.get(why.strip(), why)),
            )

    def _judge(self, question: Result, judgement: Judgement, reason: str) -> None:
        if self.decide(
            decisions.review,
            judgement,
            [question.id],
            reason.strip(),
            spot_check=self.is_spot_check(question),
        ):
            self.move_on()

    def action_judge_passage(self, judgement: Judgement) -> None:
        passage = self.take_passage()
        if passage and self.decide(decisions.review_passage, judgement, passage):
            self.move_on()

    def action_edit(self) -> None:
        from sea_tui.tui.screens.run.edit_dialog import EditDialog

        if question := self.take_question():
            save = partial(self.decide, decisions.edit, question.id)
            put(self, EditDialog(self.watched, question), lambda to: save(**to))

    def action_fix_key(self) -> None:
        if not (question := self.take_question()):
            return
        draft = question.draft
        choices = [
            Choice(letter, option + "  (the key now)" * (index == draft.key), letter)
            for index, (letter, option) in enumerate(zip(LETTERS, draft.options, strict=False))
        ]

        def save(letter: str) -> None:
            if (key := LETTERS.index(letter)) != draft.key:
                self.decide(decisions.edit, question.id, key=key)

        if choices:
            put(self, Choose("Which option is right?", draft.stem, choices), save)

    def action_copy(self) -> None:
        if question := self.take_question():
            self.sea.copy(describe.as_text(self.state, question))
            self.say("Copied the question")
