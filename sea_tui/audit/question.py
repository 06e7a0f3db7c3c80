"""A question's record, and the rules that say what it is and what it needs next."""

import random
from typing import Literal, NamedTuple

from msgspec import Struct

from sea_tui.audit.events import Asking
from sea_tui.audit.settings import CLOZE, ReviewMode, Settings
from sea_tui.audit.values import Draft

MOST_ASKINGS = 5
MAJORITY = 3
MOST_CHECKS = 3
MOST_REPHRASE_TRIES = 2

Verdict = Literal["right", "wrong", "unscored"]
Status = Literal["finding", "known", "undecided", "rejected"]
Review = Literal["pending", "approved", "rejected"]
Need = Literal["", "ask", "rephrase", "check", "approval"]


class Rules(NamedTuple):
    """How a run treats its questions.

    asking: `all` five times; `once`, confirming only a miss; or until a `majority` agrees.
    """

    asking: Literal["all", "once", "majority"]
    rephrases: bool
    checks: bool
    review: ReviewMode

    @classmethod
    def of(cls, settings: Settings) -> "Rules":
        if settings.retest:
            open_book = settings.retest.mode == "open-book"
            return cls("all" if open_book else "majority", False, False, "off")
        return cls(
            settings.search.method.asking,
            settings.generator.model != CLOZE,
            settings.checker is not None,
            settings.review.mode,
        )


class Trial(Struct, omit_defaults=True, gc=False):
    """What was learned about one wording of a question."""

    askings: list[Asking] = []
    stems: tuple[str, ...] = ()  # the rephrasings
    rephrase_tries: int = 0
    checks: tuple[int | None, ...] = ()


class Question(Struct, omit_defaults=True, gc=False):
    id: str
    passage: str
    original: Draft
    flaw: str = ""
    grounded: bool = True
    trials: dict[int, Trial] = {}  # by revision; new wording starts a new trial
    usd_at: float = 0.0  # the run's spend when it was last asked or checked
    calls_at: int = 0

    # From people's decisions.
    edited: Draft | None = None
    revision: int = 0
    reviewed: int | None = None  # the approval or rejection in force
    review: Review | None = None

    # From `judge`.
    status: Status = "undecided"
    reason: str = ""  # why the checks rejected it
    need: Need = ""
    due: int = 0  # askings that it is sure to need

    @property
    def draft(self) -> Draft:
        return self.edited or self.original

    @property
    def trial(self) -> Trial:
        return self.trials.get(self.revision) or Trial()

    @property
    def askings(self) -> list[Asking]:
        return self.trial.askings

    def verdict(self, asking: Asking) -> Verdict:
        if asking.pick is None:
            return "unscored"
        return "right" if asking.pick == self.draft.key else "wrong"

    def picks(self) -> list[int]:
        """The options picked in scored askings, first asking first."""
        return [asking.pick for asking in self.askings if asking.pick is not None]

    def stem(self, phrasing: int) -> str:
        return self.trial.stems[phrasing - 1] if phrasing else self.draft.stem

    def shown(self, asking: Asking) -> list[str]:
        return [self.draft.options[index] for index in asking.order]


def option_order(seed: str, count: int, number: int) -> tuple[int, ...]:
    """A uniform shuffle for asking `number`, unlike the earlier ones so that each is fresh."""
    rng = random.Random(seed)
    orders: list[tuple[int, ...]] = []
    while len(orders) <= number:
        order = tuple(rng.sample(range(count), count))
        if count < 3 or order not in orders:
            orders.append(order)
    return orders[number]


def judge(question: Question, rules: Rules) -> None:
    """Set the question's status, and what it needs next."""
    trial, key = question.trial, question.draft.key
    picks = question.picks()
    right = picks.count(key)
    wrong = len(picks) - right
    approved = question.review == "approved"
    if question.review == "pending":
        question.review = None

    checked = next((pick for pick in trial.checks if pick is not None), None)
    vouched = approved or question.edited is not None  # a person overrules the checks
    question.reason = "" if vouched else _objection(question, checked)
    question.need, question.due = "", 0
    if question.review == "rejected" or question.reason:
        question.status = "rejected"
        return

    unchecked = rules.checks and question.grounded and not vouched and checked is None
    done_at_once = rules.asking == "once" and picks[:1] == [key]
    if wrong >= MAJORITY:
        question.status = "undecided" if unchecked else "finding"
    else:
        question.status = "known" if right >= MAJORITY or done_at_once else "undecided"

    if not approved and rules.review == "all":
        question.review, question.need = "pending", "approval"
        return
    if not approved and rules.review == "findings" and question.status == "finding":
        question.review = "pending"

    due = 0 if done_at_once else _askings_due(rules, right, wrong, len(trial.askings))
    # Checking a miss before confirming it spares the rephrasing of a bad question.
    suspect = (wrong >= MAJORITY and not due) or (rules.asking == "once" and wrong and due)
    if unchecked and suspect:
        if len(trial.checks) < MOST_CHECKS:
            question.need, question.due = "check", due
    elif due:
        lacks_stems = not trial.stems and trial.rephrase_tries < MOST_REPHRASE_TRIES
        rephrase = rules.rephrases and lacks_stems and (wrong or rules.asking == "all")
        question.need, question.due = "rephrase" if rephrase else "ask", due


def _objection(question: Question, checked: int | None) -> str:
    if question.flaw or checked is None or checked == question.draft.key:
        return question.flaw
    return "the checker found no single answer" if checked < 0 else "the checker disputes the key"


def _askings_due(rules: Rules, right: int, wrong: int, asked: int) -> int:
    left = MOST_ASKINGS - asked
    if rules.asking == "all":
        return left
    short = MAJORITY - max(right, wrong)
    if not 0 < short <= left:
        return 0
    return 1 if rules.asking == "once" and not wrong else short
