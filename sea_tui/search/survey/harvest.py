"""Turns a survey's misses into findings, and gathers more where the testee is known to be weak.

Making a finding of a miss takes two to four more calls, which tell the survey nothing. So most
misses wait until they lie in a confirmed area, or until the leads have run out.
"""

from itertools import chain, islice

from sea_tui.audit.events import Pick
from sea_tui.audit.inquiry import Trail
from sea_tui.audit.leads.outlook import guesses
from sea_tui.search.survey import testing
from sea_tui.search.survey.batch import Batch
from sea_tui.search.survey.board import Board
from sea_tui.search.survey.frame import chance
from sea_tui.wording import quoted

_ONE_IN = 40  # picks, for each miss that is pursued wherever it lies
_EXAMPLES = 8  # pursued in each area as soon as it is confirmed
_PATIENCE = 2000  # picks without a new area, after which the leads have run out
_PINNED = 4  # sources that retrieve in one step
_FOR_A_PIN = 2


def run_dry(batch: Batch) -> bool:
    board = batch.board
    if not batch.settings.asks_openly and guesses(board.base("errors")):
        return True
    roots = (each for each in board.proven if not each.extends)
    steps = [board.visits[p].step for each in roots for p in each.sample[:1] if p in board.visits]
    since = len(board.visits) - board.picked_before(max(steps, default=0))
    return since >= min(_PATIENCE, len(board.frame) // 2)


def pursued(batch: Batch, *, dry: bool) -> list[str]:
    """The held misses to ask again now."""
    board = batch.board
    missed, aside = board.hit["errors"], board.aside()
    held = {each: None for each in board.held if each not in aside} if aside else board.held
    inside: list[str] = []
    due: list[str] = []
    for lead, parts in _areas(board).items():
        hits = [each for part in parts for each in filter(missed.__contains__, part.members)]
        waiting = [each for each in hits if each in held]
        inside += waiting
        lacking = (
            len(waiting) if board.trails[lead].granted else _EXAMPLES - len(hits) + len(waiting)
        )
        due += waiting[: max(0, lacking)]
    if not board.history.inquiry.confirming:
        allowed = len(held) if dry else len(board.visits) // _ONE_IN - board.pursued
        due += islice(chain(inside, reversed(held)), max(0, allowed))
    return list(dict.fromkeys(due))[: batch.size]


def gather(batch: Batch, room: int) -> None:
    """Spend up to `room` picks in the confirmed areas, in turn."""
    parts = [part for area in _areas(batch.board).values() for part in area]
    end = len(batch.picks) + room
    for at in chance(f"{batch.settings.seed}/{batch.board.history.step}").permutation(len(parts)):
        gather_in(batch, parts[at], min(end - len(batch.picks), 1 + room // len(parts)))


def gather_in(batch: Batch, trail: Trail, count: int) -> int:
    """Its unasked units first and then, in full, other passages of those asked. Says how many."""
    board, before = batch.board, len(batch.picks)
    count -= testing.draw(batch, trail, count)
    if count > 0 and (sources := testing.sources_of(board, trail)):
        seed = batch.settings.seed
        reason = f"gathers findings in {quoted(trail.renamed or trail.name)}"
        units = chance(f"{seed}/{board.history.step}").permutation(board.ground(trail.region))
        untested = (
            Pick(passage, "search", batch.nearest(unit, sources), reason=reason)
            for unit in units[: 20 * count].tolist()
            for passage in [p for p in board.frame.passages(unit, seed) if p.id not in batch][:1]
        )
        for pick in islice(untested, count):
            batch.add(pick)
    return len(batch.picks) - before


def follow_pins(batch: Batch) -> None:
    """A pinned source retrieves its nearest passages, whatever the survey makes of it."""
    board = batch.board
    pinned = [each for each, mark in board.history.marks.items() if mark == "pinned"]
    order = chance(f"{batch.settings.seed}/pins/{board.history.step}").permutation(len(pinned))
    for source in board.passages([pinned[at] for at in order[:_PINNED]]):
        reason = f"found near “{source.title}”, which is pinned"
        for passage, _ in board.frame.corpus.neighbours([source], _FOR_A_PIN, batch)[0]:
            batch.add(Pick(passage, "search", (source.id,), reason=reason))


def _areas(board: Board) -> dict[str, list[Trail]]:
    areas: dict[str, list[Trail]] = {}
    for part in board.proven:
        if not board.dismissed(part):
            areas.setdefault(part.lead, []).append(part)
    return areas
