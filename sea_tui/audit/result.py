"""One testee's results on a question."""

from typing import Literal

from msgspec import Struct

from sea_tui.audit.events import Asking
from sea_tui.audit.question import Question
from sea_tui.audit.values import Draft

Verdict = Literal["right", "wrong", "unscored"]
Status = Literal["finding", "known", "undecided", "rejected"]
Review = Literal["pending", "approved", "rejected"]
Need = Literal["", "ask", "rephrase", "check", "approval"]


class Result(Struct, omit_defaults=True, gc=False):
    question: Question
    trials: dict[int, list[Asking]] = {}  # by the question's revision
    usd_at: float = 0.0  # the run's spend when it was last asked or checked
    calls_at: int = 0

    # From `rules.settle`.
    status: Status = "undecided"
    reason: str = ""  # why the checks rejected it
    review: Review | None = None
    need: Need = ""
    due: int = 0  # askings that it is sure to need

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
    def askings(self) -> list[Asking]:
        return self.trials.get(self.question.revision, [])

    def verdict(self, asking: Asking) -> Verdict:
        if asking.pick is None:
            return "unscored"
        return "right" if asking.pick == self.draft.key else "wrong"

    def picks(self) -> list[int]:
        """The options picked in scored askings, first asking first."""
        return [asking.pick for asking in self.askings if asking.pick is not None]

    def shown(self, asking: Asking) -> list[str]:
        return [self.draft.options[index] for index in asking.order]
