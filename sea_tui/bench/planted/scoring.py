"""Runs a survey in a planted world, and holds its confirmed areas against the truth."""

from collections.abc import Sequence
from typing import NamedTuple

from sea_tui.audit.leads.view import Lead, leads_of
from sea_tui.audit.settings import Settings
from sea_tui.audit.state import RunState
from sea_tui.bench.planted.simulation import Simulation
from sea_tui.bench.planted.testee import SUITE, World, ignorance
from sea_tui.bench.planted.topics import Catalogue, Topic
from sea_tui.search.corpus import Corpus
from sea_tui.search.history import History
from sea_tui.search.survey.board import Board
from sea_tui.search.survey.frame import Frame, design_for, size_for
from sea_tui.search.survey.memory import Memory
from sea_tui.search.survey.strategy import Survey

_POINTS = 12  # on a curve


class Score(NamedTuple):
    calls: int
    found: int  # topics
    areas: int  # confirmed
    false: int


class Judged(NamedTuple):
    name: str
    topic: str | None  # None: it is false
    documents: int | None
    pure: float  # the share of its ground that lies in the topic
    whole: float  # the share of the topic that lies on its ground


class Trial(NamedTuple):
    topics: dict[str, int]  # and their sizes
    curve: list[Score]
    areas: list[Judged]
    findings: int


class Bench:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.catalogue = Catalogue(corpus)
        self._corpus = corpus
        self._design = design_for(corpus, settings)
        self._frame: Frame | None = None

    def suite(self) -> list[World]:
        """The usual worlds, less those for which the base has no topic."""
        count, fitting = self.catalogue.count, self.catalogue.fitting
        return [
            each
            for each in SUITE
            if not each.topics or fitting(each.by, each.sizes(count), "reporting")
        ]

    def trial(self, world: World, topics: Sequence[Topic], settings: Settings, calls: int) -> Trial:
        if self._frame is None or not self._frame.whole:
            size = size_for(self._design, calls)
            self._frame = Frame(self._corpus, self._design, settings.seed, size)
        lacks = ignorance(self._corpus, world, topics, settings.seed)
        numbers = self.catalogue.numbers
        run = Simulation(settings, lambda passage: lacks.item(numbers[passage.document]))
        strategy = Survey(self._corpus, settings, self._frame)
        curve = [Score(0, 0, 0, 0)]
        for _ in run.steps(strategy, calls):
            if len(curve) * calls / _POINTS <= run.calls < calls:
                curve.append(self.score(run.state, topics, run.calls))
        curve.append(self.score(run.state, topics, run.calls))
        sizes = {each.name: len(each.documents) for each in topics}
        return Trial(sizes, curve, self._judged(run.state, topics), run.state.tally.findings)

    def score(self, state: RunState, topics: Sequence[Topic], calls: int) -> Score:
        meant = [self._topic_of(state, each, topics) for each in leads_of(state) if each.confirmed]
        return Score(calls, len(set(meant) - {None}), len(meant), meant.count(None))

    def _topic_of(self, state: RunState, area: Lead, topics: Sequence[Topic]) -> Topic | None:
        """The topic that holds most of the area's misses. With none, the area is false."""
        nodes = (state.nodes[each] for each in area.passages)
        missed = [
            self.catalogue.numbers[node.pick.passage.document]
            for node in nodes
            if node.tally.first_wrong
        ]
        held = {topic: sum(each in topic.documents for each in missed) for topic in topics}
        best = max(held, key=held.__getitem__, default=None)
        return best if best and 2 * held[best] > len(missed) else None

    def _judged(self, state: RunState, topics: Sequence[Topic]) -> list[Judged]:
        frame, numbers = self._frame, self.catalogue.numbers
        areas = [each for each in leads_of(state) if each.confirmed]
        if frame is None or not areas:
            return []
        board = Board(Memory(frame, state.settings), History.of(state), 0)
        judged = []
        for area in areas:
            units = (unit for part in area.parts for unit in board.ground(part.region).tolist())
            ground = {numbers[frame.face(unit).document] for unit in units}
            topic = self._topic_of(state, area, topics)
            pure = len(ground & topic.documents) / len(ground) if topic else 0.0
            whole = pure * (area.documents or 0) / len(topic.documents) if topic else 0.0
            judged.append(Judged(area.name, topic and topic.name, area.documents, pure, whole))
        return judged
