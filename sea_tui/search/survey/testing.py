"""Fixes a lead's region, and draws its fresh sample until the evidence is in or out of reach."""

import math

import numpy as np
from msgspec.structs import replace

from sea_tui.audit.events import Region
from sea_tui.audit.inquiry import Trail
from sea_tui.audit.leads.evidence import Sample, ceiling, divergence, shortfall
from sea_tui.search.history import Visit
from sea_tui.search.survey.batch import Batch
from sea_tui.search.survey.board import Board, worth
from sea_tui.search.survey.frame import chance, direction
from sea_tui.search.survey.labels import Indices
from sea_tui.search.survey.names import name_of
from sea_tui.search.survey.scan import LONGEST_TEST
from sea_tui.wording import quoted

_SPARE = 0.5  # nats; going on a little keeps an area from flickering as the base's sample grows
_HOPED = 0.35  # of the way from the base rate to certainty
_PRIOR = 4  # units' worth of belief in that
_DOUBT = 2.5  # nats against even a mild weakness, at which a test is given up
_MILD = 0.2
_FIRST_DRAW = 14
_TELLING = 48  # units, after which the sample's rate is taken at its word
_FEWEST = 3  # units drawn at a time
_OVERLAP = 0.25  # of the smaller of two regions, for them to be about one subject
_ALIKE = 0.75  # or the likeness of their centres
_SOURCES = 24


def kin(board: Board, trail: Trail, inside: Indices) -> Trail | None:
    """The claimed region that is about the same subject as the units `inside`, if any is."""
    centre = direction(board.frame.vectors[inside[:: 1 + len(inside) // 256]])

    def kinship(other: Trail) -> float:
        ground = board.ground(other.region)
        if not len(ground):
            return 0.0
        shared = len(np.intersect1d(inside, ground, True)) / min(len(inside), len(ground))
        likeness = centre @ direction(board.frame.vectors[ground[:: 1 + len(ground) // 256]])
        return max(shared / _OVERLAP, float(likeness) / _ALIKE)

    scored = [(kinship(other), other) for other in board.claimed(trail.signal)]
    score, closest = max(scored, key=lambda each: each[0], default=(0.0, None))
    return closest if score >= 1 else None


def fix(batch: Batch, trail: Trail, rule: Region, extends: str) -> Trail:
    """Give the lead its region for good: what `rule` takes in, less the ground already claimed."""
    board = batch.board
    inside = board.ground(rule)
    without = tuple(
        other.id
        for other in board.claimed(trail.signal)
        if len(np.intersect1d(inside, board.ground(other.region), True))
    )
    ground = board.ground(replace(rule, without=without))
    units, documents = board.frame.extent(ground)
    if extends:  # a page that the area has part of is not counted twice
        parts = [board.ground(each.region) for each in board.proven if each.lead == extends]
        before = np.concatenate([ground[:0], *parts])
        documents = board.frame.extent(np.r_[before, ground])[1] - board.frame.extent(before)[1]
    region = replace(rule, without=without, units=units, documents=documents)
    on_it = np.flatnonzero(np.isin(board.units_of(board.visits), ground))
    visited = list(board.visits)
    outside = [each for each in trail.members if board.units.get(each) == -1]
    name = name_of(board.frame, rule, inside)
    members = (*(visited[at] for at in on_it), *outside)
    batch.note(trail, region=region, name=name, extends=extends, members=members)
    return replace(trail, region=region, name=name, extends=extends, members=members)


def sources_of(board: Board, trail: Trail) -> list[Visit]:
    """What a region's sample descends from. None are left once a person has pruned them all."""
    hits = board.hits(dict.fromkeys((trail.source, *trail.members)), trail.signal)[-_SOURCES:]
    return [each for each in hits if board.retrieves(each)] or hits


def wanted(board: Board, trail: Trail) -> int | None:
    """How many more units its test calls for now, or None if it should be given up."""
    sample, flying = board.samples.get(trail.id, Sample()), board.in_flight(trail.sample)
    if board.lacking.get(trail.id, 1.0) <= -_SPARE:
        return 0
    usual, null = board.usual(trail.signal), board.to_beat(trail.signal)
    test = trail.test or board.history.inquiry.tests + 1
    lacking = shortfall(sample, null, test) + _SPARE
    if lacking <= 0:  # it is chiefly the base's sample that must grow
        return 0 if flying else _FEWEST
    weight = worth(board.frame.design.questions)
    rate = (sample.hits + _PRIOR * (usual + (1 - usual) * _HOPED)) / (sample.size + _PRIOR)
    needed = lacking / max(1e-9, weight * divergence(rate, null))
    mild = usual + (1 - usual) * _MILD
    for_it = sample.hits * math.log(mild / usual) + (sample.size - sample.hits) * math.log1p(-_MILD)
    fresh = int((~board.taken[board.ground(trail.region)]).sum())
    reach = min(fresh + flying, LONGEST_TEST) * (3 if sample.size < _TELLING else 1)
    hopeless = needed > reach and sample.size >= _FIRST_DRAW
    if weight * for_it < -_DOUBT or hopeless or not fresh or sample.size > 2 * LONGEST_TEST:
        return 0 if flying or board.lacking.get(trail.id, 1.0) <= 0 else None
    # No more at once than have been drawn before, or than it would take to see it is hopeless.
    due = min(math.ceil(needed), max(_FIRST_DRAW, sample.size)) - flying
    return max(due, 0 if flying else _FEWEST)


def draw(batch: Batch, trail: Trail, count: int) -> int:
    """Add up to `count` unasked units of its ground to its sample, at random. Says how many."""
    board = batch.board
    ground, sources = board.ground(trail.region), sources_of(board, trail)
    fresh = ground[~board.taken[ground]]
    if count <= 0 or not len(fresh) or not sources:
        return 0
    seed = f"{batch.settings.seed}/{trail.id}/{board.history.step}"
    units = chance(seed).choice(fresh, min(count, len(fresh)), replace=False)
    reason = f"drawn at random to test {quoted(trail.renamed or trail.name)}"
    before = batch.steps[trail.id].drawn if trail.id in batch.steps else ()
    batch.note(trail, drawn=(*before, *(batch.draw(int(unit), sources, reason) for unit in units)))
    return len(units)


def unfinished(board: Board) -> list[Trail]:
    """The leads that are neither confirmed nor given up, and that could still be either."""
    return [
        each
        for each in board.trails.values()
        if not each.dropped and not board.dismissed(each) and board.lacking.get(each.id, 1) > 0
        if sources_of(board, each)
    ]


def base_lags(board: Board) -> bool:
    """Whether the base rate is still so uncertain that it would hold a test back."""
    return ceiling(board.base("errors")) > board.to_beat("errors") + 0.05
