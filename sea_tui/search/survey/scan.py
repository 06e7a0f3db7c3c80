"""Weighs the regions that could explain some misses: each label of theirs, and balls about them.

These are Bayesian odds on data that the search sought out. They say where to look, and claim
nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sea_tui.audit.events import Region, Signal
from sea_tui.audit.leads.evidence import Sample, shortfall
from sea_tui.audit.values import Passage
from sea_tui.search.corpus import Vectors
from sea_tui.search.survey.board import Board
from sea_tui.search.survey.frame import Frame, direction
from sea_tui.search.survey.labels import Indices
from sea_tui.search.survey.memory import Floats

LONGEST_TEST = 600  # units; a region that would need more is not worth its calls

_DEPTHS = np.array([0.15, 0.3, 0.5, 0.75])  # of a weak region, from the base rate toward certainty
_SMALLEST_BALL = 8
_WIDEST_BALL = 0.25  # of the frame
# The odds, before any question, that a unit lies in a weak region of each kind.
_BALL_ODDS = 0.015
_WORD_ODDS = 0.12
_TAG_ODDS = {"document": 0.02, "passage": 0.15}  # a manual is sorted by subject
_LABELLED_ODDS = (0.02, 0.3)  # words and tags: labelled pictures are sorted by what they show
_COHESIVE = 0.1  # a word whose units are this alike is as likely a subject as any
_LEAST_COHESION = 0.15
_NARROW = 0.01  # of the frame
# And that a confirmed area goes on beyond its edge.
_BEYOND_BALL_ODDS = 0.15
_BEYOND_LABEL_ODDS = 0.6
_LABELS_KEPT = 40
_MARGIN = 1.4  # times the evidence needed, that a region should be able to bring
_RIVALS = 20  # times less likely than the best, at which a region is no longer considered
_IF_RIGHT = 0.6  # what a right answer does to the odds of a region that holds it
_FOLLOWED = 0.1  # odds; a label above them is a lead's business
_SHORTLIST = 12
_BOUGHT = 2.0  # times its merit, for a unit whose questions another run has paid for


class Ball(NamedTuple):
    """The units nearest to the centre of some anchors, nearest first."""

    anchors: tuple[str, ...]
    units: Indices
    likeness: Vectors


def ball_sizes(frame: Frame) -> Indices:
    doublings = max(0, int(np.log2(max(1.0, _WIDEST_BALL * len(frame) / _SMALLEST_BALL))))
    return np.minimum(_SMALLEST_BALL * 2 ** np.arange(doublings + 1), len(frame))


def core(frame: Frame, hits: Sequence[Passage]) -> list[Passage]:
    """The largest related group of them. The centre of two subjects would be in neither."""
    placed = frame.place(hits)
    related = (placed @ placed.T >= frame.related) | np.eye(len(hits), dtype=bool)
    return [hits[at] for at in np.flatnonzero(related[related.sum(axis=1).argmax()]).tolist()]


def ball_about(frame: Frame, anchors: Sequence[Passage]) -> Ball:
    """An anchor is placed by the centre of the others, or any misses would seem to cluster."""
    placed = frame.place(anchors)
    likeness = frame.vectors @ direction(placed)
    if len(anchors) > 1:
        others = placed.sum(axis=0) - placed
        apart = (others * placed).sum(axis=1) / (np.linalg.norm(others, axis=1) + 1e-9)
        units = np.array([frame.unit_of(each) for each in anchors])
        likeness[units[units >= 0]] = apart[units >= 0]
    reach = int(ball_sizes(frame)[-1])
    nearest = np.argpartition(-likeness, reach - 1)[:reach]
    nearest = nearest[np.argsort(-likeness[nearest])]
    return Ball(tuple(each.id for each in anchors), nearest, likeness[nearest])


def label_odds(frame: Frame) -> Floats:
    """Scaled so that a typical unit's labels of each sort add up to that sort's odds."""
    words = np.array([label.is_word for label in frame.labels.all], bool)
    shares = frame.labels.sizes / len(frame)
    odds = np.where(words, np.clip(frame.cohesion / _COHESIVE, _LEAST_COHESION, 1), 1.0)
    odds /= np.maximum(shares, _NARROW)  # or the few broad labels would outweigh all the others
    labelled = any(label.kind == "label" for label in frame.labels.all)
    totals = _LABELLED_ODDS if labelled else (_WORD_ODDS, _TAG_ODDS[frame.design.unit])
    for sort, total in zip((words, ~words), totals, strict=True):
        odds[sort] *= total / max(odds[sort] @ shares[sort], 1.0)
    return np.asarray(odds)


@dataclass(frozen=True)
class Hunch:
    """Regions, the labels first and then the balls, with the odds that each is weak."""

    labels: Indices
    ball: Ball
    odds: Floats
    hits: Floats

    @property
    def belief(self) -> float:
        """The chance that any is."""
        return float(self.odds.sum() / (1 + self.odds.sum()))


class Scan:
    """One signal's evidence on the ground that no region has claimed."""

    def __init__(self, board: Board, signal: Signal, odds: Floats) -> None:
        self._frame, self._label_odds = board.frame, odds
        self._sizes = ball_sizes(board.frame)
        self._rings = np.append(0, self._sizes[:-1])
        self._board, self._appeal = board, np.where(board.bought, _BOUGHT, 1.0).astype(np.float32)
        self.covered = np.zeros(len(board.frame), bool)
        for trail in board.claimed(signal):
            self.covered[board.ground(trail.region)] = True
        self._everywhere = board.evidence(signal)
        self._counts = self._everywhere * ~self.covered
        self._by_label = board.by_label(signal, self._counts)

        usual, self._null = board.usual(signal), board.to_beat(signal)
        self._rates = usual + (1 - usual) * _DEPTHS
        self._if_hit = np.log(self._rates / usual)
        self._if_not = np.log((1 - self._rates) / (1 - usual))
        needed = shortfall(Sample(), self._null, board.history.inquiry.tests + 1)
        self._needed = _MARGIN * needed / board.frame.design.questions**0.8

    def hunch(self, source: Passage, ball: Ball, boost: float = 1.0) -> Hunch:
        unit, known = self._frame.unit_of(source), self._frame.labels
        labels = known.of_passage(source) if unit < 0 else known.of_unit(unit)
        balls = np.full(len(self._sizes), _BALL_ODDS / len(self._sizes))
        return self._weigh(labels, ball, boost * np.append(self._label_odds[labels], balls))

    def beyond(self, ball: Ball, area: Indices) -> Hunch:
        """About where an area goes on: to the rest of a label that explains it, or further out."""
        known = self._frame.labels
        labels = np.flatnonzero(known.counts(area[self._everywhere[0][area] > 0]) > 1)
        hits, asked = (known.matrix[labels] @ self._everywhere[:2].T).T
        fit = np.log(self._label_odds[labels]) + self._factors(hits, asked)[0]
        best = np.argsort(-fit, kind="stable")[:_LABELS_KEPT]
        shares = np.exp((fit[best] - fit.max(initial=-np.inf)) / 3)  # tempered, to keep rivals
        balls = np.full(len(self._sizes), _BEYOND_BALL_ODDS / len(self._sizes))
        prior = np.r_[_BEYOND_LABEL_ODDS * shares / (shares.sum() or 1), balls]
        return self._weigh(labels[best], ball, prior)

    def units(self, hunch: Hunch, region: int) -> Indices:
        if region < len(hunch.labels):
            return self._frame.labels.units(hunch.labels[region])
        return hunch.ball.units[: self._sizes[region - len(hunch.labels)]]

    def region(self, hunch: Hunch, region: int) -> Region:
        if region < len(hunch.labels):
            return Region(*self._frame.labels.all[hunch.labels[region]])
        edge = hunch.ball.likeness[self._sizes[region - len(hunch.labels)] - 1]
        return Region("near", "", hunch.ball.anchors, round(float(edge), 5))

    def purest(self, hunch: Hunch) -> tuple[int, float]:
        """Of the likely regions, the one with the greatest share of weak units, and that share.

        It is the quickest to confirm. The rest of the subject can be added to it afterwards.
        """
        likely = np.flatnonzero(hunch.odds >= hunch.odds.max() / _RIVALS).tolist()
        members = [self.units(hunch, each) for each in likely]
        chances = np.zeros(len(self._frame))
        for region, units in zip(likely, members, strict=True):
            chances[units] += hunch.odds[region] / (1 + hunch.odds.sum())
        # The root keeps a sliver from beating a region that is nearly as pure and far likelier.
        shares = np.array([chances[units].mean() for units in members])
        best = int((shares * hunch.odds[likely] ** 0.1).argmax())
        return likely[best], float(shares[best])

    def promising(self, count: int) -> list[int]:
        """Unasked units whose labels are, together, the likeliest to hide a weak region.

        One question then bears on many labels, and chiefly on those that have been asked little
        or have missed before.
        """
        known = self._frame.labels
        labels = np.flatnonzero(self._by_label[2] >= _SMALLEST_BALL)
        odds = self._posterior(self._label_odds[labels], *self._by_label[:, labels])
        chances = np.zeros(len(known.all), np.float32)
        chances[labels] = np.minimum(odds, _FOLLOWED) / (1 + odds)
        merit = np.where(self._board.taken[:-1] | self.covered, 0, known.by_unit @ chances)
        merit *= self._appeal
        most = min(_SHORTLIST * count, int(np.count_nonzero(merit)))
        shortlist = np.sort(np.argpartition(-merit, most - 1)[:most])
        rows, found = known.by_unit[shortlist], list[int]()
        for _ in range(min(count, most)):
            merit = rows @ chances * self._appeal[shortlist]
            merit[found] = -1
            found.append(int(merit.argmax()))
            chances[known.of_unit(shortlist[found[-1]])] *= _IF_RIGHT
        return [int(shortlist[at]) for at in found]

    def prospects(self, hunch: Hunch, count: int, least: float) -> list[int]:
        """Unasked units, each with at least that chance of being weak if those before are not."""
        likely = np.flatnonzero(hunch.odds > hunch.odds.max() / _RIVALS)
        if not len(likely):
            return []
        members = [self.units(hunch, each) for each in likely.tolist()]
        units = np.concatenate(members)
        owners = np.repeat(likely, [len(each) for each in members])
        free = ~(self._board.taken[units] | self.covered[units])
        units, owners, odds = units[free], owners[free], hunch.odds.copy()
        found: list[int] = []
        for _ in range(count):
            if not len(units):
                break
            chances = np.bincount(units, odds[owners])
            worthwhile = chances / (1 + odds.sum()) >= least
            best = int((chances * np.where(worthwhile, self._appeal[: len(chances)], 1)).argmax())
            if worthwhile[best]:
                found.append(best)
            odds[owners[units == best]] *= _IF_RIGHT
            units, owners = units[units != best], owners[units != best]
        return found

    def _weigh(self, labels: Indices, ball: Ball, prior: Floats) -> Hunch:
        rings = np.add.reduceat(self._counts.take(ball.units, 1), self._rings, axis=1)
        hits, asked, fresh = np.concatenate([self._by_label[:, labels], rings.cumsum(1)], axis=1)
        return Hunch(labels, ball, self._posterior(prior, hits, asked, fresh), hits)

    def _posterior(self, prior: Floats, hits: Floats, asked: Floats, fresh: Floats) -> Floats:
        factor, rate = self._factors(hits, asked)
        # A region with too few unasked units left could never be confirmed.
        rate, null = np.maximum(rate, self._null), self._null
        gain = rate * np.log(rate / null) + (1 - rate) * np.log((1 - rate) / (1 - null))
        testable = np.clip(np.minimum(fresh, LONGEST_TEST) * gain / self._needed, 0, 1) ** 4
        return np.asarray(prior * np.exp(np.minimum(factor, 60)) * testable)

    def _factors(self, hits: Floats, asked: Floats) -> tuple[Floats, Floats]:
        """The log Bayes factor that each region is weak, and its likely rate if it is."""
        logs = np.outer(self._if_hit, hits) + np.outer(self._if_not, asked - hits)
        best = logs.max(axis=0)
        weights = np.exp(logs - best)
        total = weights.sum(axis=0)
        return best + np.log(total / len(_DEPTHS)), self._rates @ weights / total
