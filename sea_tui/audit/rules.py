"""The rules that say what a result amounts to, and what its question needs next."""

import random
from typing import Literal, NamedTuple

from sea_tui.audit.result import Result, Status, Verdict
from sea_tui.audit.settings import CLOZE, ReviewMode, Settings, models_of

MOST_ASKINGS = 5
MAJORITY = 3
MOST_CHECKS = 3
MOST_REPHRASE_TRIES = 2

_STATUS: dict[Verdict, Status] = {"wrong": "finding", "right": "known", "declined": "declined"}


class Rules(NamedTuple):
    """How a run treats its questions.

    asking: `all` five times; `once`, confirming only a miss; or until a `majority` agrees.
    """

    asking: Literal["all", "once", "majority"]
    rephrases: bool
    checks: bool
    review: ReviewMode
    judges: bool
    blinds: bool = False  # each is also asked once without its picture

    @classmethod
    def of(cls, settings: Settings) -> "Rules":
        judges = "judge" in models_of(settings)
        if settings.retest:
            open_book = settings.retest.mode == "open-book"
            return cls("all" if open_book else "majority", False, False, "off", judges)
        return cls(
            settings.search.method.asking,
            settings.generator.model != CLOZE,
            settings.checker is not None,
            settings.review.mode,
            judges,
        )

    @property
    def rephrasings(self) -> int:
        """To buy at a time. Asked once, most misses are settled by two more askings."""
        return (MAJORITY if self.asking == "once" else MOST_ASKINGS) - 1


def option_order(seed: str, count: int, number: int) -> tuple[int, ...]:
    """A uniform shuffle for asking `number`, unlike the earlier ones so that each is fresh."""
    rng = random.Random(seed)
    orders: list[tuple[int, ...]] = []
    while len(orders) <= number:
        order = tuple(rng.sample(range(count), count))
        if count < 3 or order not in orders:
            orders.append(order)
    return orders[number]


def settle(result: Result, rules: Rules, *, held: bool = False) -> None:
    """Set the result's status, and what it needs next. A `held` miss is checked, and then waits."""
    question = result.question
    result.review, result.reason = question.review, question.objection
    result.need, result.due, result.doubting, result.blinding = "", 0, False, False
    if question.review == "rejected" or result.reason:
        result.status = "rejected"
        return

    verdicts = result.verdicts()
    trusted = question.vouched or not question.grounded or question.checked is not None
    unchecked = rules.checks and not trusted
    unjudged = rules.judges and result.unjudged() is not None
    agreed = _agreed(verdicts, rules)
    result.status = "undecided" if agreed == "finding" and (unchecked or unjudged) else agreed

    if question.review != "approved" and rules.review == "all":
        result.review, result.need = "pending", "approval"
        return
    if question.review != "approved" and rules.review == "findings" and result.status == "finding":
        result.review = "pending"

    due = _askings_due(rules, verdicts, len(result.askings))
    missed = "wrong" in verdicts
    # Checking a miss before confirming it spares the rephrasing of a bad question.
    suspect = (agreed == "finding" and not due) or (rules.asking == "once" and missed and due)
    wording = question.wording
    if held and verdicts and question.edited is None:
        due = 0
    if unjudged:
        result.need, result.due = "judge", due
    elif unchecked and (suspect or (question.sampled and verdicts and not due)):
        if len(wording.checks) < MOST_CHECKS:
            result.need, result.due = "check", due
    elif due:
        needed = len(result.askings) + due - 1 if rules.asking == "once" else 1
        lacks_stems = len(wording.stems) < needed and wording.rephrase_tries < MOST_REPHRASE_TRIES
        rephrase = rules.rephrases and lacks_stems and (missed or rules.asking == "all")
        result.need, result.due = "rephrase" if rephrase else "ask", due
    elif rules.blinds and verdicts and result.blind is None:
        result.need, result.due, result.blinding = "ask", 1, True
    elif wording.doubted and rules.checks and question.grounded and not question.vouched:
        result.doubting = len(wording.verdicts) < 2 and len(wording.checks) <= MOST_CHECKS
        result.need = "check" if result.doubting else ""


def _agreed(verdicts: list[Verdict], rules: Rules) -> Status:
    """What the askings say, whatever the checker and the judge may yet."""
    for verdict, status in _STATUS.items():
        if verdicts.count(verdict) >= MAJORITY:
            return status
    if rules.asking == "once" and verdicts and verdicts[0] != "wrong":
        return _STATUS[verdicts[0]]
    return "undecided"


def _askings_due(rules: Rules, verdicts: list[Verdict], asked: int) -> int:
    left = MOST_ASKINGS - asked
    if rules.asking == "all":
        return left
    short = MAJORITY - max(map(verdicts.count, _STATUS))
    if short > left or _agreed(verdicts, rules) != "undecided":
        return 0
    return 1 if rules.asking == "once" and not verdicts else short


def mostly_wrong(verdicts: list[Verdict]) -> bool:
    """Whether the askings would make a finding, whatever the checks and people say."""
    return verdicts.count("wrong") >= MAJORITY
