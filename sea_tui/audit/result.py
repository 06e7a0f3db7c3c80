"""One testee's results on a question."""

from typing import Literal

from msgspec import Struct

from sea_tui.audit.events import Asking, Ruling
from sea_tui.audit.question import Question
from sea_tui.audit.values import Draft

CANNOT_TELL = "no clear answer"  # the note on a whole reply that could not be read
MOST_JUDGINGS = 2

Verdict = Ruling
Status = Literal["finding", "known", "declined", "undecided", "rejected"]
Review = Literal["pending", "approved", "rejected"]
Need = Literal["", "ask", "rephrase", "check", "judge", "approval"]


class Trial(Struct, omit_defaults=True, gc=False):
    """The askings of one wording, and what the judge said of each free reply."""

    askings: list[Asking] = []
    rulings: dict[str, tuple[Ruling | None, ...]] = {}
    blind: Asking | None = None  # one of the askings again, without its picture


class Result(Struct, omit_defaults=True, gc=False):
    question: Question
    trials: dict[int, Trial] = {}  # by the question's revision
    usd_at: float = 0.0  # the run's spend when it was last asked or checked
    calls_at: int = 0
    overruled: dict[str, Ruling] = {}  # a person's word on a free reply

    # From `rules.settle`.
    status: Status = "undecided"
    reason: str = ""  # why the checks rejected it
    review: Review | None = None
    need: Need = ""
    due: int = 0  # askings that it is sure to need
    blinding: bool = False  # the asking that it needs is the one without its picture
    doubting: bool = False  # it stands, though it needs a second check; nothing waits for that

    @property
    def id(self) -> str:
        return self.question.id

    @property
    def passage(self) -> str:
        return self.question.passage

    @property
    def draft(self) -> Draft:
        return self.question.draft

    @property
    def trial(self) -> Trial:
        return self.trials.get(self.question.revision) or Trial()

    @property
    def askings(self) -> list[Asking]:
        return self.trial.askings

    @property
    def blind(self) -> Asking | None:
        return self.trial.blind

    def ruling(self, asking: Asking) -> Ruling | None:
        """The judge's word, if it has given one. A judge that cannot be read accuses nobody."""
        tries = self.trial.rulings.get(asking.reply, ())
        return next(filter(None, tries), "unscored" if len(tries) >= MOST_JUDGINGS else None)

    def grade(self, asking: Asking) -> Ruling:
        """What the reply was: by a person's word, else the judge's, else the built-in grader's."""
        if asking.pick is not None:
            return "right" if asking.pick == self.draft.key else "wrong"
        if not asking.order and (asking.grade or asking.note == CANNOT_TELL):
            return (
                self.overruled.get(asking.reply)
                or self.ruling(asking)
                or asking.grade
                or "unscored"
            )
        return asking.grade or "unscored"

    def declined(self, asking: Asking) -> bool:
        return asking.pick is None and self.grade(asking) == "declined"

    def verdict(self, asking: Asking) -> Verdict:
        """Only an open question can be declined, and for an unanswerable one that is right."""
        grade = self.grade(asking)
        if grade != "declined":
            return grade
        if self.draft.choices:
            return "unscored"
        return grade if self.draft.answerable else "right"

    def verdicts(self) -> list[Verdict]:
        """Those of the scored askings, first asking first."""
        return [each for each in map(self.verdict, self.askings) if each != "unscored"]

    def unjudged(self) -> Asking | None:
        """A free reply that the built-in grader called wrong or could not read, and nobody else."""
        for asking in self.askings:
            doubtful = not asking.order and (asking.grade == "wrong" or asking.note == CANNOT_TELL)
            if doubtful and asking.reply not in self.overruled and not self.ruling(asking):
                return asking
        return None

    def picks(self) -> list[int]:
        """The options picked, first asking first."""
        return [asking.pick for asking in self.askings if asking.pick is not None]

    def shown(self, asking: Asking) -> list[str]:
        return [self.draft.options[index] for index in asking.order]
