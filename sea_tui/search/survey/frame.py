"""The units that a survey draws from: the whole base or, of a large one, a uniform sample.

An area too small to show in the frame is too small for the run's budget to find, so the cost of
planning does not depend on the size of the base.
"""

import hashlib
import random
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from sea_tui.audit.events import Design, Region
from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Passage
from sea_tui.search.corpus import Corpus, Vectors
from sea_tui.search.survey.labels import Indices, Label, Labels

_FEW_DOCUMENTS = 400  # below this, an area may be a single page, so the unit is the passage
_FIRST_SIZE = {"document": 32_768, "passage": 8192}  # a passage must be embedded to be placed
_DIMENSIONS = 96  # principal ones; every lead is compared with every unit
_FOR_AXES = 4000  # units
_PAIRED = 400  # units
_RELATED = 0.95  # of pairs of units are too unlike to be on one subject
_FULL = 0.9  # a frame doubles when the run has picked this share of its size


def design_for(corpus: Corpus, settings: Settings) -> Design:
    documents = corpus.document_count
    questions = settings.search.on_a_probe(len(corpus))
    if documents < _FEW_DOCUMENTS:
        return Design("passage", len(corpus), documents, questions)
    return Design("document", documents, documents, questions)


def size_for(design: Design, picked: int) -> int:
    size = _FIRST_SIZE[design.unit]
    while picked > _FULL * size:
        size *= 2
    return min(size, design.units)


def chance(seed: str) -> np.random.Generator:
    return np.random.default_rng(list(hashlib.sha256(seed.encode()).digest()))


class Frame:
    """Units are numbered in the base's order. A larger frame of the same seed holds a smaller."""

    def __init__(self, corpus: Corpus, design: Design, seed: int, size: int) -> None:
        self.corpus, self.design = corpus, design
        self.whole = size >= design.units
        self._numbers: dict[str, int] = {}
        self._passages: list[Passage] = []
        self._orders: dict[int, Indices] = {}
        if design.unit == "document":
            self._documents = np.sort(self._drawn(seed, size))
            vectors = corpus.document_vectors(self._documents.tolist())
        else:
            self._passages = sorted(self._shuffled(seed, size), key=lambda each: each.id)
            vectors = corpus.vectors(self._passages)
        # What all of a base has in common would make everything look alike.
        self._mean = vectors.mean(axis=0)
        some = vectors[:: 1 + len(vectors) // _FOR_AXES] - self._mean
        self._axes = np.linalg.eigh(some.T @ some)[1][:, -_DIMENSIONS:]
        self.vectors = vectors = self._reduced(vectors)
        some = vectors[:: 1 + len(vectors) // _PAIRED]
        self.related = float(np.quantile(some @ some.T, _RELATED))  # a likeness
        pictures = self.face(0).picture is not None
        self.labels = Labels(self._faces(), pages=design.unit == "passage", pictures=pictures)
        sums, sizes = self.labels.matrix @ vectors, self.labels.sizes
        # The mean likeness of two units that share each label.
        self.cohesion = (np.einsum("ij,ij->i", sums, sums) - sizes) / (sizes * (sizes - 1.0))

    def __len__(self) -> int:
        return len(self.vectors)

    def order(self, seed: int) -> Indices:
        """Every unit once, uniformly shuffled. A larger frame's order begins with this one."""
        if seed not in self._orders:
            if self._passages:
                drawn = [self._numbers[each.id] for each in self._shuffled(seed, len(self))]
                self._orders[seed] = np.array(drawn)
            else:
                self._orders[seed] = self._documents.searchsorted(self._drawn(seed, len(self)))
        return self._orders[seed]

    def face(self, unit: int) -> Passage:
        """The passage that says what the unit is about."""
        if self._passages:
            return self._passages[unit]
        return self.corpus.opening(self._documents.item(unit))

    def passages(self, unit: int, seed: int) -> list[Passage]:
        """In a random order that is the same whichever arm asks, so that any may use the result."""
        if self._passages:
            return [self._passages[unit]]
        passages = self.corpus.passages_of(self._documents.item(unit))
        return random.Random(f"{seed}/{passages[0].id}").sample(passages, len(passages))

    def unit_of(self, passage: Passage) -> int:
        """-1 for a passage outside the frame."""
        return self._numbers.get(self._key(passage), -1)

    def place(self, passages: Sequence[Passage]) -> Vectors:
        """The vectors of the passages' units."""
        units = np.array([self.unit_of(each) for each in passages], np.intp)
        vectors = self.vectors[units]
        if outside := [each for each, unit in zip(passages, units, strict=True) if unit < 0]:
            vectors[units < 0] = self._reduced(self.corpus.vectors(outside))
        return vectors

    def inside(self, region: Region, anchors: Sequence[Passage]) -> Indices:
        """The units that the region's rule takes in, before any ground is left out."""
        if region.kind == "near":
            return np.flatnonzero(self.vectors @ direction(self.place(anchors)) >= region.likeness)
        label = self.labels.place(Label(region.kind, region.value))
        return np.empty(0, np.intp) if label is None else self.labels.units(label)

    def extent(self, ground: Indices) -> tuple[int, int]:
        """The units and the documents of the whole base that some ground stands for."""
        units = round(len(ground) * self.design.units / len(self))
        pages = {self._passages[unit].document for unit in ground} if self._passages else ()
        return units, len(pages) or units

    def _reduced(self, vectors: Vectors) -> Vectors:
        reduced = vectors @ self._axes - self._mean @ self._axes
        return np.asarray(reduced / (np.linalg.norm(reduced, axis=1, keepdims=True) + 1e-9))

    def _drawn(self, seed: int, size: int) -> Indices:
        return chance(f"{seed}/frame").permutation(self.design.units)[:size]

    def _shuffled(self, seed: int, size: int) -> Iterator[Passage]:
        return islice(self.corpus.shuffled(f"{seed}/frame"), size)

    def _key(self, passage: Passage) -> str:
        return passage.id if self._passages else passage.document

    def _faces(self) -> Iterator[Passage]:
        for unit in range(len(self)):
            face = self.face(unit)
            self._numbers[self._key(face)] = unit
            yield face


def direction(vectors: Vectors) -> Vectors:
    total = vectors.sum(axis=0)
    return np.asarray(total / (np.linalg.norm(total) + 1e-9))
