"""Predicts a passage's error rate from those of the passages tested so far."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve

from sea_tui.audit.node import Outcome
from sea_tui.audit.search.corpus import Corpus, Vectors
from sea_tui.audit.values import Passage


class Described(NamedTuple):
    meaning: Vectors
    form: Vectors


def describe(corpus: Corpus, passages: Sequence[Passage]) -> Described:
    form = [
        (math.log1p(len(each.text)), math.log1p(sum(map(each.text.count, "0123456789"))))
        for each in passages
    ]
    return Described(corpus.vectors(passages), np.array(form, np.float32))


class Surrogate:
    """A Gaussian process on the embedding and the form of a passage."""

    def __init__(self, tested: Described, outcomes: Sequence[Outcome]) -> None:
        self._tested = tested
        rates = np.array([each.rate for each in outcomes], np.float32)
        noise = np.array([0.02 + 0.18 / each.trials for each in outcomes], np.float32)
        self._mean = rates.mean()
        self._centre, self._scale = tested.form.mean(0), tested.form.std(0) + 0.1
        factor = cho_factor(self._kernel(tested) + np.diag(noise))
        self._weights = cho_solve(factor, rates - self._mean)

    def predict(self, passages: Described) -> NDArray[np.float32]:
        return np.asarray(self._mean + self._kernel(passages) @ self._weights)

    def _kernel(self, passages: Described) -> Vectors:
        cosine = passages.meaning @ self._tested.meaning.T
        one, other = ((each.form - self._centre) / self._scale for each in (passages, self._tested))
        return np.asarray(
            0.06 * np.exp((cosine - 1) / 0.35) + 0.02 * cosine + 0.003 * one @ other.T
        )
