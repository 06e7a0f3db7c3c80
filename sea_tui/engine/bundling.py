"""Says which passages, or which checks, share one call.

A bundle follows from the order of picking and from first askings, and not from timing, so a model
that repeats itself gives the same run after a kill. Only a panel's spare checks follow its peers.
"""

from collections.abc import Callable, Iterable, Mapping

from sea_tui.audit.node import Node
from sea_tui.audit.result import Result
from sea_tui.audit.settings import models_of
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Prompt, Role
from sea_tui.engine import intake
from sea_tui.engine.bank import Bank
from sea_tui.models.base import Model
from sea_tui.models.defaults import decoding, passages_a_call

_TOKENS_A_CHECK = 8  # of the output cap


class Bundler:
    def __init__(self, state: RunState, models: Mapping[Role, Model], bank: Bank) -> None:
        self._state, self._models, self._bank = state, models, bank
        # A batch that an earlier engine sent is claimed by its prompts, so those must not change.
        calls = (each for each in state.shipping.paid_for(state.ledger) if each.purpose == "check")
        self._sent = {each: call.covers for call in calls for each in call.covers}

    def compact(self, node: Node) -> bool:
        """Whether its questions are asked for in rows. A second try spells everything out."""
        first_try = not node.write_tries and not node.pick.drafts
        return first_try and self._saves("generator", node)

    def passages(self, first: Node, waiting: Iterable[Node]) -> list[Node]:
        """`first`, and those after it in its step that are to be written with it."""
        state = self._state
        if not self._to_buy(first):
            return [first]
        most = passages_a_call(state.settings, state.questions_for(first))
        nodes = [first]
        for node in waiting:
            if len(nodes) == most or node.step > first.step:
                break
            alike = node.position > first.position and _lot(state, node) == _lot(state, first)
            if alike and self._to_buy(node) and not intake.lost_its_cause(state, node):
                nodes.append(node)
        return nodes

    def checks(
        self, result: Result, ready: Callable[[Result], bool], at_work: Callable[[Result], bool]
    ) -> list[Result]:
        """The questions to check with it, itself included. None yet while more may join them."""
        state = self._state
        node = state.nodes[result.passage]
        if sent := self._sent.get(result.id):
            # Only once: if no reply is there to claim, they are bundled afresh.
            return [state.results[each] for each in sent if self._sent.pop(each, None)]
        if not (ready(result) and self._shares(result) and self._saves("checker", node)):
            return [result]
        others = list(filter(self._shares, state.results_of(node)))
        if any(at_work(each) or (ready(each) and each.need != "check") for each in others):
            return []
        due = list(filter(ready, others))
        cap = decoding(models_of(state.settings)["checker"], "checker").max_tokens
        most = max(1, cap // _TOKENS_A_CHECK)
        start = due.index(result) // most * most
        return [*due[start:], *filter(self._bank.worth_a_spare_check, others)][:most]

    def _saves(self, role: Role, node: Node) -> bool:
        """A model that costs nothing is often small, and does better with one thing at a time."""
        model, chosen = self._models.get(role), self._state.settings.questions.compact
        if model is None or node.pick.passage.picture:
            return False
        return model.worst_case(Prompt("")) > 0 if chosen is None else chosen

    def _to_buy(self, node: Node) -> bool:
        return self.compact(node) and not self._bank.provides(node)

    def _shares(self, result: Result) -> bool:
        """A check that could not be read, or is doubted, is made again by itself."""
        first = not result.question.wording.checks and result.draft.answerable
        return first and not (result.need == "check" and self._bank.answer(result))


def _lot(state: RunState, node: Node) -> tuple[int, bool, int]:
    return node.step, node.pick.arm == "steered", state.questions_for(node)
