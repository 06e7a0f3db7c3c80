"""The rules that say what a result amounts to, and what its question needs next."""

import random
from typing import Literal, NamedTuple

from sea_tui.audit.result import Result
from sea_tui.audit.settings import CLOZE, ReviewMode, Settings

MOST_ASKINGS = 5
MAJORITY = 3
MOST_CHECKS = 3
MOST_REPHRASE_TRIES = 2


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


def option_order(seed: str, count: int, number: int) -> tuple[int, ...]:
    """A uniform shuffle for asking `number`, unlike the earlier ones so that each is fresh."""
    rng = random.Random(seed)
    orders: list[tuple[int, ...]] = []
    while len(orders) <= number:
        order = tuple(rng.sample(range(count), count))
        if count < 3 or order not in orders:
            orders.append(order)
    return orders[number]


def settle(result: Result, rules: Rules) -> None:
    """Set the result's status, and what it needs next."""
    question = result.question
    wording, key = question.wording, question.draft.key
    picks = result.picks()
    right = picks.count(key)
    wrong = len(picks) - right
    approved = question.review == "approved"
    result.review, result.reason = question.review, question.objection
    result.need, result.due = "", 0
    if question.review == "rejected" or result.reason:
        result.status = "rejected"
        return

    trusted = question.vouched or not question.grounded or question.checked is not None
    unchecked = rules.checks and not trusted
    done_at_once = rules.asking == "once" and picks[:1] == [key]
    if wrong >= MAJORITY:
        result.status = "undecided" if unchecked else "finding"
    else:
        result.status = "known" if right >= MAJORITY or done_at_once else "undecided"

    if not approved and rules.review == "all":
        result.review, result.need = "pending", "approval"
        return
    if not approved and rules.review == "findings" and result.status == "finding":
        result.review = "pending"

    due = 0 if done_at_once else _askings_due(rules, right, wrong, len(result.askings))
    # Checking a miss before confirming it spares the rephrasing of a bad question.
    suspect = (wrong >= MAJORITY and not due) or (rules.asking == "once" and wrong and due)
    if unchecked and suspect:
        if len(wording.checks) < MOST_CHECKS:
            result.need, result.due = "check", due
    elif due:
        lacks_stems = not wording.stems and wording.rephrase_tries < MOST_REPHRASE_TRIES
        rephrase = rules.rephrases and lacks_stems and (wrong or rules.asking == "all")
        result.need, result.due = "rephrase" if rephrase else "ask", due


def _askings_due(rules: Rules, right: int, wrong: int, asked: int) -> int:
    left = MOST_ASKINGS - asked
    if rules.asking == "all":
        return left
    short = MAJORITY - max(right, wrong)
    if not 0 < short <= left:
        return 0
    return 1 if rules.asking == "once" and not wrong else short
