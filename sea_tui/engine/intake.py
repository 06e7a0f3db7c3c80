"""Decides when another passage may be started: enough to keep the testee busy, and no more
than the budget can see through or a reviewer can catch up with."""

from collections.abc import Container, Iterator
from itertools import chain

from sea_tui.audit.node import Node
from sea_tui.audit.rules import MOST_ASKINGS
from sea_tui.audit.state import RunState

_CALLS_AN_ASKING_ONCE = 2  # with the confirmations that it may lead to


def waiting(state: RunState, writing: Container[str]) -> Iterator[Node]:
    """The passages that have no questions, and are not being written. There may be hundreds."""
    return filter(state.wants, (state.nodes[id] for id in state.unwritten if id not in writing))


def next_passage(state: RunState, writing: Container[str]) -> Node | None:
    """Those that a person steered to, which takes a decision, go before the others."""
    steered = (each for each in waiting(state, writing) if each.pick.arm == "steered")
    return next(chain(steered if state.decisions else (), waiting(state, writing)), None)


def lost_its_cause(state: RunState, node: Node) -> bool:
    """Whether a person has pruned or demoted every source that led to a waiting passage."""
    parents = node.pick.parents
    if node.control or node.write_tries or not parents:
        return False
    return all(state.marks.get(each) == "pruned" or _demoted(state, each) for each in parents)


def _demoted(state: RunState, passage: str) -> bool:
    node = state.nodes.get(passage)
    if node is None or node.is_source or node.busy:
        return False
    return any(result in state.decisions_on for result in node.questions)


def _questions_each(state: RunState) -> int:
    design = state.inquiry.design
    probing = state.inquiry.confirming or state.settings.search.method.surveys
    return design.questions if design and probing else state.settings.search.questions


def awaits_reviewer(state: RunState, writing: int) -> bool:
    if state.rules.review != "all":
        return False
    ahead = state.tally.pending + writing * _questions_each(state)
    return ahead >= state.settings.review.ahead


def wants_passage(state: RunState, writing: int, concurrency: int) -> bool:
    """`writing` counts the passages being written, and `concurrency` is the testee's."""
    due, confirming = state.tally.due, state.inquiry.confirming
    if confirming:
        due = sum(node.tally.due for each in state.busy if state.wants(node := state.nodes[each]))
    if due >= 2 * concurrency or awaits_reviewer(state, writing):
        return False
    coming = writing * _questions_each(state)
    if confirming or state.rules.asking == "once":
        needed = _CALLS_AN_ASKING_ONCE * (due + coming)
    else:
        needed = due + MOST_ASKINGS * coming
    sent = sum(call.role == "testee" for call in state.ledger.open.values())
    return state.ledger.calls_left(state.caps) > max(0, needed - sent)


def dollars_to_start(state: RunState, under_way: int, worst_case: float) -> float:
    """What must be left to pay for a new passage and to finish the `under_way` others."""
    through = len(state.nodes) - len(state.busy)
    if not through:
        return 3 * worst_case * under_way + worst_case
    typical = state.ledger.usd / (through + under_way / 2)
    return worst_case + typical * (under_way + (worst_case > 0))
