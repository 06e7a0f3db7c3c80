"""Follows misses: the likeliest leads get the next questions, until each is fixed or dropped."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from sea_tui.audit.events import Signal
from sea_tui.audit.inquiry import Trail
from sea_tui.audit.values import Passage
from sea_tui.search.history import Visit
from sea_tui.search.survey import testing
from sea_tui.search.survey.batch import Batch
from sea_tui.search.survey.memory import Floats
from sea_tui.search.survey.scan import Ball, Hunch, Scan, ball_about, core

Balls = dict[tuple[str, ...], Ball]

_WORTH_ASKING = 0.03  # the chance that a unit is weak, below which a random one teaches more
# The share of a region's units expected to be weak, and its hits, at which it is tested. A page
# has too few passages to spend any on making surer first.
_RIPE = {"document": (0.55, 2.5), "passage": (0.18, 1.2)}
_AT_ONCE = 2  # probes in flight for a lead, and twice that for a likely one
_LIKELY = 0.3
_MOST_PROBES = 40
_MOST_OPEN = 40
_MOST_TESTS = 8
_ANCHORS = 24
_RECENT = 36  # visits
_STEERED = 4.0  # times the odds, for a miss where a person suspected one
_BEYOND = "+"  # ends the id of the lead that looks past a confirmed region's edge


class _Open(NamedTuple):
    trail: Trail
    sources: list[Visit]
    hunch: Hunch


class Follower:
    """One signal's leads, for one step. `balls` are those of the step before."""

    def __init__(self, batch: Batch, signal: Signal, odds: Floats, balls: Balls) -> None:
        self._batch, self._board, self._signal = batch, batch.board, signal
        self._scan = Scan(batch.board, signal, odds)
        self._before = balls
        self.balls: Balls = {}
        self._confirming = batch.board.history.inquiry.confirming
        self._fixed = False

    def follow(self, room: int) -> None:
        """Spend up to `room` picks."""
        batch, board = self._batch, self._board
        trails = [
            each
            for each in board.trails.values()
            if each.signal == self._signal and not each.region and not board.dismissed(each)
            if not each.dropped or each.granted > each.funded
        ]
        trails += self._edges()
        if not self._confirming and len(trails) < _MOST_OPEN:
            trails += self._seeds()
        leads = [lead for each in trails if (lead := self._consider(each))]
        if not self._confirming:  # which takes them in the order that they were listed
            leads.sort(key=lambda each: -each.hunch.odds.sum())
        end = len(batch.picks) + room
        for lead in leads:
            self._advance(lead, end - len(batch.picks))

    def _seeds(self) -> Iterator[Trail]:
        """The latest hits that no lead has taken up. An older one still counts as evidence."""
        board = self._board
        answered = (each for each, first in reversed(board.firsts.items()) if any(first))
        recent = max(_RECENT, self._batch.size * 3 // 2, board.history.stride)
        latest = board.hits(islice(answered, recent), self._signal)
        opened = (each for each in board.trails.values() if not each.region)
        followed = set().union(*(each.members for each in opened))
        for visit in (each for each in latest if each.id not in followed):
            if board.units[visit.id] < 0 or not self._scan.covered[board.units[visit.id]]:
                name = f"Near “{visit.pick.passage.title or visit.pick.passage.text[:40]}”"
                yield Trail("", self._signal, visit.id, name, members=(visit.id,))

    def _edges(self) -> Iterator[Trail]:
        board = self._board
        for part in board.proven:
            id = part.id + _BEYOND
            if part.signal == self._signal and id not in board.trails and not board.dismissed(part):
                yield Trail(id, self._signal, part.source, part.name, part.lead)

    def _consider(self, trail: Trail) -> _Open | None:
        board = self._board
        if trail.id.endswith(_BEYOND):
            parts = [each for each in board.proven if each.lead == trail.lead]
            members = [each for part in parts for each in part.members]
            if not (sources := board.hits(members, self._signal)[-_ANCHORS:]):
                return None
            anchors = [each.pick.passage for each in sources]
            area = np.concatenate([board.ground(each.region) for each in parts])
            return _Open(trail, sources, self._scan.beyond(self._ball(anchors), area))
        if not (sources := board.hits(trail.members, self._signal)[:_ANCHORS]):
            # It is left open if it was pruned, since that may be undone.
            if trail.id and board.history.marks.get(trail.source) != "pruned":
                self._drop(trail)
            return None
        anchors = [each.pick.passage for each in sources]
        boost = _STEERED if sources[0].pick.arm == "steered" else 1.0
        return _Open(trail, sources, self._scan.hunch(anchors[0], self._ball(anchors), boost))

    def _ball(self, hits: Sequence[Passage]) -> Ball:
        anchors = core(self._board.frame, hits) if len(hits) > 1 else hits
        key = tuple(each.id for each in anchors)
        self.balls[key] = self._before.get(key) or ball_about(self._board.frame, anchors)
        return self.balls[key]

    def _advance(self, lead: _Open, room: int) -> None:
        trail, sources, hunch = lead
        board, batch = self._board, self._batch
        edge, flying = trail.id.endswith(_BEYOND), board.in_flight(trail.members)
        units = board.units_of(each.id for each in sources)
        if not edge and 2 * self._scan.covered[units[units >= 0]].sum() > len(units):
            return self._absorb(trail, units)
        forced = trail.granted > trail.funded or (self._confirming and not edge)
        share, hits = _RIPE[board.frame.design.unit]
        if forced or hunch.belief > share:
            best, purity = self._scan.purest(hunch)
            ripe = purity > share and hunch.hits[best] >= hits
            if forced or ripe or len(trail.members) >= _MOST_PROBES:
                return self._fix(lead, best)

        most = _AT_ONCE * (1 + (hunch.belief > _LIKELY)) + batch.haste
        if hunch.belief > _LIKELY:  # other leads on the same subject may be asking already
            likeliest = self._scan.units(hunch, int(hunch.odds.argmax()))
            flying = max(flying, int(board.sought[likeliest].sum()))
        if flying >= most or (flying and hunch.belief < _WORTH_ASKING):
            return None
        active = [each for each in sources if board.retrieves(each)]
        alive = active and hunch.belief >= _WORTH_ASKING and len(trail.members) < _MOST_PROBES
        worthwhile = self._scan.prospects(hunch, most - flying, _WORTH_ASKING) if alive else []
        if not worthwhile and trail.id and not flying:
            self._drop(trail)
        elif worthwhile and room > 0:
            trail = self._opened(trail)
            reason = f"follows a miss on “{active[0].pick.passage.title}”"
            batch.note(trail, members=[batch.probe(u, active, reason) for u in worthwhile[:room]])
        return None

    def scout(self, count: int) -> None:
        for unit in self._scan.promising(count) if count > 0 else ():
            self._batch.probe(unit, (), "its words and place have been little asked, or missed")

    def _fix(self, lead: _Open, best: int) -> None:
        """One a step, since it changes what the others have to explain."""
        board, trail = self._board, lead.trail
        under_test = [
            each
            for each in board.claimed(self._signal)
            if board.lacking[each.id] > 0 and not board.dismissed(each)
        ]
        rule = self._scan.region(lead.hunch, best)
        inside = board.ground(rule)
        if not (~board.taken[inside] & ~self._scan.covered[inside]).any():
            return self._drop(trail) if trail.id else None
        kin = testing.kin(board, trail, inside)
        sent = trail.granted > trail.funded
        if kin and board.dismissed(kin) and not sent:
            return self._drop(trail) if trail.id else None
        trail = self._opened(trail)
        if self._fixed or (not sent and (kin in under_test or len(under_test) >= _MOST_TESTS)):
            return None
        self._fixed = True
        extends = kin.lead if kin and not sent else ""
        trail = testing.fix(self._batch, trail, rule, extends)
        self._scan.covered[board.ground(trail.region)] = True
        testing.draw(self._batch, trail, min(self._batch.room, testing.wanted(board, trail) or 0))
        return None

    def _absorb(self, trail: Trail, units: np.ndarray) -> None:
        """Its misses lie on another's ground. If that is confirmed, it is the same area."""
        board = self._board
        for other in board.claimed(self._signal):
            if trail.id and np.isin(units, board.ground(other.region)).any():
                if other in board.proven or board.dismissed(other):
                    self._drop(trail, extends=other.lead if not trail.renamed else "")
                return

    def _opened(self, trail: Trail) -> Trail:
        board, batch = self._board, self._batch
        if not trail.id:
            number = len(board.trails.keys() | batch.steps.keys()) + 1
            trail = Trail(
                f"a{number}", trail.signal, trail.source, trail.name, members=trail.members
            )
        if trail.id not in board.trails:
            batch.note(trail, members=trail.members)
        return trail

    def _drop(self, trail: Trail, extends: str = "") -> None:
        unspent = max(0, trail.granted - trail.funded)
        self._batch.note(trail, dropped=True, extends=extends or trail.extends, funded=unspent)
