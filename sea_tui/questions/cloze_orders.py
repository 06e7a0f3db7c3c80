"""Writes `cloze` questions for several passages, here or in a process of its own."""

from collections.abc import Sequence
from typing import Any

import msgspec

from sea_tui import isolation
from sea_tui.audit.values import Ask, Draft, Passage
from sea_tui.questions.kinds import KINDS


class Order(msgspec.Struct, frozen=True):
    ask: Ask
    passage: Passage
    similar: list[Passage]
    count: int
    seed: str


def fill(orders: Sequence[Order], *, apart: bool = False) -> list[list[Draft]]:
    """Being `apart` changes no result."""
    if apart:
        return msgspec.convert(isolation.call(__name__, "received", orders), list[list[Draft]])
    return [KINDS[o.ask].cloze(o.passage, o.similar, o.count, o.seed) for o in orders]


def received(orders: Any) -> list[list[Draft]]:
    return fill(msgspec.convert(orders, list[Order]))
