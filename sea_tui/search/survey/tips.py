"""Tries what other runs' testees missed: their weak areas first, and then their other misses.

A tip is asked like any probe, and only this testee's own answer can open a lead. Its unit is then
taken, so the misses that drew attention to a region never count towards confirming it.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

import numpy as np

from sea_tui.audit.values import Passage
from sea_tui.search.survey import harvest
from sea_tui.search.survey.batch import Batch
from sea_tui.search.survey.board import Board
from sea_tui.wording import quoted

_OF_AN_AREA = 5  # more would leave a small area too few unasked units for its test
_SHARE = 0.25  # of a batch, at most
_STRAY = 0.04  # of a batch, for misses outside any area while leads are still sought
_TRIAL = 12  # tips, after which stray ones go on only while they are missed more than usual


def follow(batch: Batch, room: int) -> None:
    board, hints = batch.board, batch.board.history.hints
    if not hints.lift or room <= 0:
        return
    dry = harvest.run_dry(batch)
    corpus, end = board.frame.corpus, len(batch.picks) + min(room, _part(batch, _SHARE))
    claimed = np.zeros(len(board.frame) + 1, bool)
    for trail in board.claimed("errors"):
        claimed[board.ground(trail.region)] = True

    def add(passages: Iterable[Passage], count: int, reason: str) -> None:
        for passage in islice(_untouched(batch, passages, claimed), max(0, count)):
            batch.tip(passage, reason)

    for area in hints.areas:
        untried = (each for each in area.misses[:_OF_AN_AREA] if each not in batch)
        reason = f"missed in {quoted(area.name)}, a weak area of another run"
        add(filter(None, map(corpus.get, untried)), end - len(batch.picks), reason)
    if _paying(board):
        kept = set() if dry else {each for area in hints.areas for each in area.misses}
        best = hints.best(corpus, kept.union(board.visits))
        count = min(end - len(batch.picks), _part(batch, _SHARE if dry else _STRAY))
        add(takewhile(lambda each: hints.lift[each.id] > 0, best), count, "missed in another run")


def _part(batch: Batch, share: float) -> int:
    return max(1, round(batch.size * share))


def _untouched(batch: Batch, passages: Iterable[Passage], claimed: np.ndarray) -> Iterator[Passage]:
    board = batch.board
    for passage in passages:
        unit = board.frame.unit_of(passage)
        if passage.id not in batch and (unit < 0 or not (board.taken[unit] or claimed[unit])):
            yield passage


def _paying(board: Board) -> bool:
    tried = (first for id, first in board.firsts.items() if board.visits[id].pick.guided)
    scores = [each.score("errors") for each in tried]
    hits, asked = sum(hit for hit, _ in scores), sum(count for _, count in scores)
    return len(scores) < _TRIAL or hits > asked * board.to_beat("errors")
