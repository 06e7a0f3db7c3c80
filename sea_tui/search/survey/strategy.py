"""Shares each batch among the tests, the leads, the confirmed areas and the survey of the base."""

import math

from sea_tui.audit.events import BatchPlanned, Pick, Signal
from sea_tui.audit.settings import Settings
from sea_tui.search.corpus import Corpus
from sea_tui.search.history import History
from sea_tui.search.survey import harvest, testing, tips
from sea_tui.search.survey.batch import Batch
from sea_tui.search.survey.board import Board
from sea_tui.search.survey.following import Balls, Follower
from sea_tui.search.survey.frame import Frame, design_for, size_for
from sea_tui.search.survey.memory import Memory
from sea_tui.search.survey.scan import label_odds

BATCH = 24

_SURVEYING = 0.25  # of a batch, at least
_GATHERING = 0.33  # of a batch, once the leads have run out
_SCOUTING = 0.65  # of what the tests and the leads leave
_BEFORE_SCOUTING = 300  # units of the base's sample
_FIRST_LOOK = 16  # units of the base's sample, before any lead is followed


class Survey:
    """`frame` spares a benchmark from reading the same small base for each of its runs."""

    def __init__(self, corpus: Corpus, settings: Settings, frame: Frame | None = None) -> None:
        self._corpus, self._settings = corpus, settings
        self._design = design_for(corpus, settings)
        self._size = settings.search.batch or BATCH
        # A probe is a single call, so many must be in flight for a slow one to idle nothing.
        ahead = (20 * max(8, settings.testee.concurrency) - 112) / self._design.questions
        self.lag = max(1, math.ceil(ahead / self._size))
        self._memory = Memory(frame, settings) if frame else None
        self._odds = label_odds(frame) if frame else None
        self._balls: dict[Signal, Balls] = {}

    def plan(self, history: History) -> BatchPlanned:
        board = Board(self._remembered(history), history, self.lag)
        batch = Batch(board, self._settings, self._size, self.lag)
        confirming = history.inquiry.confirming
        kept = math.ceil(self._size * max(_SURVEYING, self._settings.search.control))
        kept = min(kept, self._size - 1) if self._settings.search.control < 1 else kept

        self._spend_grants(batch)
        if not confirming:
            harvest.follow_pins(batch)
        self._test(batch, kept)
        if not confirming:
            tips.follow(batch, batch.room - kept)
        if board.base("errors").size >= _FIRST_LOOK or board.taken[:-1].all():
            self._follow(batch, "errors", kept)
        if self._settings.asks_openly and board.base("declines").size >= _FIRST_LOOK:
            self._follow(batch, "declines", kept)
        if confirming:
            if testing.unfinished(board):
                batch.survey(max(kept, batch.room) if testing.base_lags(board) else kept)
            return batch.planned(harvest.pursued(batch, dry=False))

        if dry := harvest.run_dry(batch):
            harvest.gather(batch, min(batch.room - kept, round(self._size * _GATHERING)))
        batch.survey(max(kept, batch.room))
        if batch.room > 0:  # every unit has been asked
            harvest.gather(batch, batch.room)
            seed, reason = f"{self._settings.seed}/rest/{history.step}", "the survey is complete"
            for passage in self._corpus.sample(batch.room, seed, batch):
                batch.add(Pick(passage, "random", reason=f"drawn at random, as {reason}"))
            dry = True
        return batch.planned(harvest.pursued(batch, dry=dry))

    def _remembered(self, history: History) -> Memory:
        size = size_for(self._design, len(history.visits))
        if self._memory is None or len(self._memory.frame) < size:
            frame = Frame(self._corpus, self._design, self._settings.seed, size)
            self._memory, self._odds, self._balls = Memory(frame, self._settings), None, {}
        return self._memory

    def _follow(self, batch: Batch, signal: Signal, kept: int) -> None:
        if self._odds is None:
            self._odds = label_odds(batch.board.frame)
        follower = Follower(batch, signal, self._odds, self._balls.get(signal, {}))
        follower.follow(batch.room - kept)
        board = batch.board
        scouts = signal == "errors" and not board.history.inquiry.confirming
        if scouts and board.base(signal).size >= _BEFORE_SCOUTING and not harvest.run_dry(batch):
            follower.scout(min(batch.room - kept, round(batch.room * _SCOUTING)))
        self._balls[signal] = follower.balls

    def _spend_grants(self, batch: Batch) -> None:
        """What a person sent goes first. A grant ends when its ground is used up."""
        board, each = batch.board, self._design.questions
        for lead in board.trails.values():
            left = lead.granted - lead.funded
            if left <= 0 or not lead.region or lead.dismissed or batch.room <= 0:
                continue
            parts = [part for part in board.proven if part.lead == lead.id] or [lead]
            wanted = remaining = min(batch.room, math.ceil(left / each))
            for place, part in enumerate(parts):
                share = math.ceil(remaining / (len(parts) - place))
                remaining -= harvest.gather_in(batch, part, share)
            spent = min(left, (wanted - remaining) * each)
            batch.note(lead, funded=spent or left, dropped=False if spent else None)

    def _test(self, batch: Batch, kept: int) -> None:
        """Those nearest to being confirmed go first."""
        board = batch.board
        for id in sorted(board.lacking, key=board.lacking.__getitem__):
            trail = board.trails[id]
            if trail.dropped or board.dismissed(trail) or id in batch.steps:
                continue
            if (wanted := testing.wanted(board, trail)) is None:
                batch.note(trail, dropped=True)
            else:
                testing.draw(batch, trail, min(wanted, batch.room - kept))
