"""Whether a testee has got worse, allowing for noise. docs/assistants.md has the method."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sea_tui.audit.listing import folders_of

LEVEL = 0.02  # the chance of failing a testee that has not changed

_NEARLY = 0.85
_DRAWS = 20_000
_ENOUGH = 100  # draws as strong, after which more would change little
_CELLS = 4_000_000  # random signs at a time

Floats = NDArray[np.float64]


class Pair(NamedTuple):
    """One question: whether each asking was right. `now` has at least as many as `before`."""

    page: str
    before: Sequence[bool]
    now: Sequence[bool]

    @property
    def loss(self) -> int:
        return sum(self.before) - sum(self.now[: len(self.before)])

    @property
    def breakage(self) -> int:
        """1 if it went from always right to never, and -1 if it shows that the testee is noisy."""
        if not any(self.now):
            return int(all(self.before))
        return -int(not all(self.now) or not any(self.before))


class Shift(NamedTuple):
    p_value: float
    where: str  # the folder or page that has fallen most clearly; empty for the whole
    paired: int  # these three count the questions there
    worse: int
    better: int

    @property
    def regressed(self) -> bool:
        return self.p_value <= LEVEL


def shift(
    pairs: Sequence[Pair],
    left_out: Mapping[str, tuple[int, int]] | None = None,
    sifted: bool = False,
) -> Shift:
    """`left_out` counts, by page, the baseline's right and missed questions that have no pair.

    If it was `sifted` nobody knows those counts, and only breakage is evidence.
    """
    members: defaultdict[str, list[int]] = defaultdict(list, {"": []})
    for number, pair in enumerate(pairs):
        for group in _groups(pair.page):
            members[group].append(number)
    losses = np.array([0 if sifted else pair.loss for pair in pairs], float)
    breakages = np.array([pair.breakage for pair in pairs], float)
    depth = max((len(pair.before) for pair in pairs), default=1)
    owed = _misses_owed(pairs, members, left_out or {})

    strengths = dict.fromkeys(members, 0.0)
    tests = []
    for group, numbers in members.items():
        for scores, credit in ((losses, owed[group]), (breakages, 0.0)):
            moved = np.array(numbers, int)[scores[numbers] != 0]
            if len(moved):
                tests.append((moved, scores[moved]))
                total, spread = scores[moved].sum(), (scores[moved] ** 2).sum()
                found = (total - credit * depth) / (spread + credit * depth**2) ** 0.5
                strengths[group] = max(strengths[group], found)
    strength = max(strengths.values())
    fell = _by_chance(strength, tests, len(pairs)) if strength else 1.0
    swapped = _swapped(pairs)
    where = _where(strengths) if 2 * fell <= LEVEL else ""
    there = [pairs[number].loss for number in members[where]]
    return Shift(
        min(1.0, 2 * min(fell, swapped)),
        where,
        len(there),
        sum(loss > 0 for loss in there),
        sum(loss < 0 for loss in there),
    )


def _where(strengths: Mapping[str, float]) -> str:
    """The part that has fallen most clearly, if it accounts for the whole. A tie goes deeper."""
    parts = (group for group in strengths if strengths[group] >= _NEARLY * strengths[""])
    return max(parts, key=lambda group: (bool(group), strengths[group], len(group)))


def _groups(page: str) -> list[str]:
    return ["", *(folders_of(page) or filter(None, [page]))]


def _misses_owed(
    pairs: Sequence[Pair], members: Mapping[str, list[int]], left_out: Mapping[str, tuple[int, int]]
) -> dict[str, float]:
    """How many more misses each group would hold had they been kept as readily as right answers.

    By noise alone some right answers turn wrong and as many misses turn right. Where the misses
    were left out, the testee is credited as if it had mended every one.
    """
    dropped: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(2))
    for page, counts in left_out.items():
        for group in _groups(page):
            dropped[group] += counts
    owed = dict.fromkeys(members, 0.0)
    for group in members.keys() & dropped.keys():
        right = sum(all(pairs[number].before) for number in members[group])
        missed, (lost_right, lost_missed) = len(members[group]) - right, dropped[group]
        short = right / (right + lost_right) * (missed + lost_missed) - missed if right else 0.0
        for holder in {group, *_groups(group)} & owed.keys():
            owed[holder] = max(owed[holder], short)
    return owed


def _by_chance(
    strength: float,
    tests: Sequence[tuple[NDArray[np.int_], Floats]],
    count: int,
) -> float:
    """How often any of the tests is as strong, if each question's results swap at random."""
    rivals = [(rows, scores / np.linalg.norm(scores)) for rows, scores in tests]
    rivals = [(rows, scores) for rows, scores in rivals if abs(scores).sum() >= strength - 1e-9]
    if (bound := len(rivals) * math.exp(-(strength**2) / 2)) < LEVEL / 50:  # Hoeffding's
        return bound
    batch = min(_DRAWS // 20, max(1, _CELLS // count))
    chance, reached, draws = np.random.default_rng(0), 0, 0
    while draws < _DRAWS and reached < _ENOUGH:
        signs = 2 * chance.integers(2, size=(count, batch), dtype=np.int8) - 1
        best = np.zeros(batch)
        for rows, scores in rivals:
            np.maximum(best, scores @ signs[rows], out=best)
        reached += int((best >= strength - 1e-9).sum())
        draws += batch
    return (reached + 1) / (draws + 1)


def _swapped(pairs: Sequence[Pair]) -> float:
    """Fisher's test that what it knew now fails more than what it missed, as noise never does."""
    knew = [_mostly(pair.before) for pair in pairs]
    fails = [not _mostly(pair.now) for pair in pairs]
    both = sum(map(all, zip(knew, fails, strict=True)))
    known, failing, total = sum(knew), sum(fails), len(pairs)
    return sum(
        math.exp(_ways(known, k) + _ways(total - known, failing - k) - _ways(total, failing))
        for k in range(both, min(known, failing) + 1)
    )


def _ways(count: int, chosen: int) -> float:
    """The logarithm of the binomial coefficient."""
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)


def _mostly(rights: Sequence[bool]) -> bool:
    return 2 * sum(rights) > len(rights)
