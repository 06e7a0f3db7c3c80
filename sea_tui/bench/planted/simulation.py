"""Plays the engine's part, so that the product's own strategy and rules run without a model."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

from sea_tui.audit import events
from sea_tui.audit.fold import begin, fold
from sea_tui.audit.leads.outlook import CHANCE
from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Draft, Passage
from sea_tui.search import Strategy
from sea_tui.search.hints import Hints
from sea_tui.search.history import History, Roll

_DRAFT = Draft("Which?", ("right", "wrong", "false", "untrue"), 0, "")
_ORDER = (0, 1, 2, 3)
_BARREN = 0.05  # of the passages give no question


class Simulation:
    """`lacks` gives the share of a passage's facts that the testee does not know."""

    def __init__(self, settings: Settings, lacks: Callable[[Passage], float]) -> None:
        self.state = begin((0, 0.0, events.RunStarted("simulated", settings)))
        self.calls = 0
        self.hints = Hints()  # of a prior
        self._roll = Roll(self.state)
        self._lacks = lacks
        self._chance = random.Random(f"{settings.seed}/testee")
        self._unknown: set[str] = set()
        self._places = count(1)

    def record(self, *happened: events.Event) -> None:
        fold(self.state, [(next(self._places), 0.0, each) for each in happened])

    def steps(self, strategy: Strategy, budget: int) -> Iterator[events.BatchPlanned]:
        """Plan and ask until `budget` calls are used in all, or the strategy has no more."""
        while self.calls < budget:
            batch = strategy.plan(replace(History.of(self.state, self._roll), hints=self.hints))
            if batch.last:
                return
            self.record(batch, *map(self._written, batch.picks))
            while self.state.todo and self.calls < budget:
                due = list(self.state.todo)[: budget - self.calls]
                self.record(*map(self._asked, due))
                self.calls += len(due)
            yield batch

    def _written(self, pick: events.Pick) -> events.QuestionsWritten:
        wanted = pick.questions or self.state.settings.search.questions
        ids = [f"{pick.passage.id}-{number}" for number in range(wanted)]
        if self._chance.random() < _BARREN:
            ids = []
        lacks = self._lacks(pick.passage)
        self._unknown.update(each for each in ids if self._chance.random() < lacks)
        written = tuple(events.Written(each, _DRAFT) for each in ids)
        return events.QuestionsWritten(pick.passage.id, written)

    def _asked(self, question: str) -> events.Event:
        if self.state.results[question].blinding:
            return events.AskedBlind(question, events.Asking(0, _ORDER, "", 1))
        missed = question in self._unknown and self._chance.random() < CHANCE
        number = len(self.state.results[question].askings)
        return events.Asked(question, events.Asking(number, _ORDER, "", int(missed)))
