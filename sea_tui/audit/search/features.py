"""What the surrogate sees of a passage: its meaning, its form, and where it is filed."""

import math
import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sea_tui.audit.search.corpus import Corpus, Vectors
from sea_tui.audit.values import Passage

_REFERENCE = 256  # passages that show what is usual in the corpus
_FORM = 5


class Described(NamedTuple):
    """A row for each passage."""

    meaning: Vectors  # unit length
    form: Vectors  # standard scores
    category: NDArray[np.uint32]
    document: NDArray[np.uint32]

    def rows(self, which: NDArray[np.intp] | slice) -> "Described":
        return Described(
            self.meaning[which], self.form[which], self.category[which], self.document[which]
        )


class Describer:
    """Keeps the rows of its last call, since most passages return from one step to the next."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._kept: dict[str, Vectors] = {}

    def describe(self, passages: Sequence[Passage]) -> Described:
        new = [each for each in passages if each.id not in self._kept]
        if new:
            self._kept.update(
                (each.id, row.copy()) for each, row in zip(new, self._rows(new), strict=True)
            )
        self._kept = {each.id: self._kept[each.id] for each in passages}
        rows = np.array([self._kept[each.id] for each in passages])
        return Described(
            np.ascontiguousarray(rows[:, :-_FORM]),
            rows[:, -_FORM:].copy(),
            np.array([zlib.crc32(each.category.encode()) for each in passages], np.uint32),
            np.array([zlib.crc32(each.document.encode()) for each in passages], np.uint32),
        )

    def _rows(self, passages: Sequence[Passage]) -> Vectors:
        usual_meaning, usual_form, spread = self._usual
        # Centring makes a cosine mean the same for every embedder and every field.
        meaning = self._corpus.vectors(passages) - usual_meaning
        meaning /= np.linalg.norm(meaning, axis=1, keepdims=True) + 1e-6
        return np.hstack([meaning, np.clip((_forms(passages) - usual_form) / spread, -3, 3)])

    @cached_property
    def _usual(self) -> tuple[Vectors, Vectors, Vectors]:
        sample = self._corpus.sample(_REFERENCE, "reference")
        forms = _forms(sample)
        return self._corpus.vectors(sample).mean(0), forms.mean(0), forms.std(0) + 0.01


def _forms(passages: Sequence[Passage]) -> Vectors:
    return np.array([_form(each.text) for each in passages], np.float32)


def _form(text: str) -> tuple[float, ...]:
    """Length, digits, capitals, symbols and word length."""
    size = len(text) + 1
    counts = np.bincount(np.frombuffer(text.encode(), np.uint8), minlength=128).tolist()
    digits, capitals = sum(counts[48:58]), sum(counts[65:91])
    symbols = sum(counts[33:127]) - digits - capitals - sum(counts[97:123])
    return (
        math.log(size),
        math.log1p(digits),
        math.sqrt(capitals / size),
        math.sqrt(symbols / size),
        math.log(size / (counts[32] + 1)),
    )
