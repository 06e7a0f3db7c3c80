"""A survey's batch as it is put together."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from sea_tui.audit.events import Arm, BatchPlanned, LeadStep, Pick
from sea_tui.audit.inquiry import Trail
from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Passage
from sea_tui.search.history import Visit
from sea_tui.search.survey.board import Board

_PARENTS = 2
_AT_FIRST = 15  # misses that are asked again as they come, so that any budget ends with findings


class Batch:
    def __init__(self, board: Board, settings: Settings, size: int, lag: int) -> None:
        self.board, self.settings, self.size = board, settings, size
        self.haste = min(3, lag // 6)  # more probes at once, where answers are long in coming
        at_first = len(board.hit["errors"]) * board.frame.design.questions < _AT_FIRST
        self._eager = at_first and not board.history.inquiry.confirming
        self.picks: dict[str, Pick] = {}
        self.steps: dict[str, LeadStep] = {}
        self.surveyed: list[str] = []
        self.adopted: list[str] = []

    def __contains__(self, passage: object) -> bool:
        """Whether the run has picked it, now or before."""
        return passage in self.picks or passage in self.board.visits

    @property
    def room(self) -> int:
        return self.size - len(self.picks)

    def add(self, pick: Pick) -> str:
        self.picks[pick.passage.id] = pick
        unit = self.board.frame.unit_of(pick.passage)
        self.board.taken[unit], self.board.sought[unit] = True, bool(pick.parents)
        return pick.passage.id

    def probe(self, unit: int, sources: Sequence[Visit], reason: str) -> str:
        """Pick an unasked unit's passage, as a child of the nearest of the sources."""
        frame = self.board.frame
        passage = frame.passages(unit, self.settings.seed)[0]
        return self.add(self._probe(passage, "search", self.nearest(unit, sources), reason))

    def draw(self, unit: int, sources: Sequence[Visit], reason: str) -> str:
        """The same for a region's sample, which is kept clear of anything that a prior saw."""
        passages = self.board.frame.passages(unit, self.settings.seed)
        seen = self.board.history.hints.seen_before
        passage = next((each for each in passages if each.id not in seen), passages[0])
        pick = self._probe(passage, "search", self.nearest(unit, sources), reason)
        return self.add(replace(pick, reuse="peers") if seen else pick)

    def tip(self, passage: Passage, reason: str) -> None:
        """It takes the question that was missed, unless the base's sample may come to adopt it."""
        frame = self.board.frame
        unit = frame.unit_of(passage)
        sampled = unit < 0 or frame.passages(unit, self.settings.seed)[0].id == passage.id
        pick = self._probe(passage, "search", (), reason)
        self.add(replace(pick, guided=True, reuse="blind" if sampled else "any"))

    def nearest(self, unit: int, sources: Sequence[Visit]) -> tuple[str, ...]:
        frame = self.board.frame
        if not sources:
            return ()
        likeness = frame.place([each.pick.passage for each in sources]) @ frame.vectors[unit]
        return tuple(sources[at].id for at in np.argsort(-likeness, kind="stable")[:_PARENTS])

    def survey(self, count: int) -> None:
        """Carry the sample of the whole base on, until it gives `count` new picks.

        A member that was picked already is adopted. Passing over it would let the search drain
        the hard units from the sample.
        """
        board, own = self.board, self.settings.search.method.surveys
        drawn, end = len(board.history.inquiry.base) + len(self.surveyed), len(self.picks) + count
        for unit in board.frame.order(self.settings.seed)[drawn:]:
            if len(self.picks) >= end:
                return
            passages = board.frame.passages(int(unit), self.settings.seed)
            # Another strategy leaves short documents unasked, and a region's sample can hold no
            # others. So the base's holds no others either.
            picks = (board.visits[each.id].pick for each in passages if each.id in board.visits)
            passage = passages[0] if own or all(each.questions for each in picks) else None
            if passage and passage.id in self and passage.id in board.surveyed:
                passage = None  # the base has been updated, and shuffled anew
            self.surveyed.append(passage.id if passage else "")
            if passage and passage.id not in self:
                reason = "drawn uniformly from the whole base"
                self.add(self._probe(passage, "control" if own else "random", (), reason))
            elif passage and own:
                self.adopted.append(passage.id)

    def note(self, trail: Trail, *, members: Sequence[str] = (), **news: Any) -> None:
        step = self.steps.get(trail.id) or LeadStep(trail.id)
        if trail.id not in self.board.trails and trail.id not in self.steps:
            step = LeadStep(trail.id, trail.signal, trail.source, trail.name, trail.extends)
        self.steps[trail.id] = replace(step, members=(*step.members, *members), **news)

    def planned(self, pursued: Sequence[str]) -> BatchPlanned:
        board, inquiry = self.board, self.board.history.inquiry
        self._place_picks()
        waiting = len(board.firsts) < len(board.visits)
        return BatchPlanned(
            board.history.step,
            tuple(self.picks.values()),
            tuple(self.adopted),
            design=None if inquiry.design == board.frame.design else board.frame.design,
            surveyed=tuple(self.surveyed),
            leads=tuple(self.steps.values()),
            pursued=tuple(pursued),
            more=not self.picks and bool(waiting or self.steps or pursued or self.surveyed),
        )

    def _place_picks(self) -> None:
        """A pick is a member of every region that it lies in, whichever arm drew it."""
        board = self.board
        ids = list(self.picks)
        units = np.array([board.frame.unit_of(each.passage) for each in self.picks.values()], int)
        for id in dict.fromkeys((*board.lacking, *self.steps)):
            trail = board.trails.get(id) or Trail(id, "errors", "", "")
            region = trail.region or self.steps[id].region
            if region and len(ground := board.ground(region)):
                inside = ground[ground.searchsorted(units) % len(ground)] == units
                if inside.any():
                    self.note(trail, members=[ids[at] for at in np.flatnonzero(inside)])

    def _probe(self, passage: Passage, arm: Arm, parents: tuple[str, ...], reason: str) -> Pick:
        questions = self.board.frame.design.questions
        return Pick(passage, arm, parents, reason=reason, questions=questions, eager=self._eager)
