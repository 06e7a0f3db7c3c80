"""Which labels are alike, and which are certainly wrong for each other's pictures."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sea_tui.questions.words import singular, words

Floats = NDArray[np.float32]

_SHORTEST_ENDING = 4  # letters, as "melon" ends "watermelon"
_MARGIN = 0.02  # by which a name must fit its own pictures better than the other label's
_SAME_LOOK = 0.94  # the likeness of two labels' pictures, above which nobody could tell them apart


class Rivals:
    """`looks` is the mean of each label's pictures, and `meanings` its name in the same space."""

    def __init__(
        self,
        names: Sequence[str],
        categories: Sequence[Sequence[str]],
        counts: Sequence[int],
        looks: Floats,
        meanings: Floats,
    ) -> None:
        self.names, self.categories = names, categories
        self._counts, self._means, self._meanings = counts, looks, meanings
        self._looks = _unit(looks)
        self.exclude_each_other = cache(self._exclude_each_other)

    def nearest(self, label: int, others: Sequence[int]) -> list[int]:
        """By how their pictures look, nearest first."""
        likeness = self._looks[list(others)] @ self._looks[label]
        return [others[at] for at in np.argsort(-likeness, kind="stable").tolist()]

    def clear(self, picture: Floats, key: int, options: Sequence[int]) -> bool:
        """Whether it looks more like the rest of its label than like any other option.

        One that does not may be mislabelled, or show both things.
        """
        if self._counts[key] == 1:
            return True
        own = _unit(self._means[key] * self._counts[key] - picture) @ picture
        return all(self._looks[each] @ picture < own for each in options if each != key)

    def _exclude_each_other(self, one: int, other: int) -> bool:
        if one == other or self._looks[one] @ self._looks[other] > _SAME_LOOK:
            return False
        return not (self._may_name(one, other) or self._may_name(other, one))

    def _may_name(self, label: int, thing: int) -> bool:
        """Whether `label` may be another name, or a wider one, for what `thing` is."""
        paths = (part for path in self.categories[thing] for part in path.split("/"))
        if any(_within(self.names[label], each) for each in (self.names[thing], *paths)):
            return True
        own, other = self._means[[label, thing]] @ self._meanings[label]
        return bool(other > own - _MARGIN)


def _stems(name: str) -> list[str]:
    return [singular(word).removesuffix("e") for word in words(name)]


def _within(name: str, other: str) -> bool:
    """Whether `other` has all of its words, or is the same but for the spaces."""
    held = _stems(other)

    def found(word: str) -> bool:
        ending = len(word) >= _SHORTEST_ENDING
        return word in held or (ending and any(each.endswith(word) for each in held))

    joined = [_stems("".join(words(each))) for each in (name, other)]
    return all(map(found, _stems(name))) or joined[0] == joined[1]


def _unit(rows: Floats) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-9))
