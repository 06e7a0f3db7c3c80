"""A Gaussian process that predicts a passage's error rate from the passages tested so far.

Its kernel is a weighted sum of ways in which two passages can be alike. Which of them matter
differs from one model and corpus to the next, so the weights are fitted to the run's own results.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular

from sea_tui.audit.node import Outcome
from sea_tui.search.adaptive.features import Described
from sea_tui.search.corpus import Vectors

Weights = tuple[float, ...]

# The variance of the error rate that each likeness explains, in the order of `_likenesses`.
PRIOR: Weights = (0.005, 0.06, 0.005, 0.0003, 0.0015, 0.004, 0.0004, 0.0015, 0.004, 0.01)

_LEVEL = 0.05  # the variance of the overall rate, about one half
_LEAN = 0.02
# How far other testees' misses carry over, and the variance of that. The run's own results soon
# outweigh so loose a belief, which keeps a misleading prior cheap.
_HINT, _HINT_DOUBT = 0.2, 1.0
_FIT_ROUNDS = 3
_PRIOR_STRENGTH = 1.0  # in degrees of freedom
_BLOCK = 128  # rows at once; keeps the temporaries in the processor's cache


def hunch(passages: Described) -> Vectors:
    """The error rate expected before any result: long text and figures are a little harder."""
    lean = _LEAN * (passages.form[:, 0] + passages.form[:, 1])
    return np.asarray(0.5 + lean + _HINT * passages.hint)


def _likenesses(one: Described, other: Described) -> Iterator[Vectors]:
    yield np.exp((one.meaning @ other.meaning.T - 1) * 3)
    yield (one.keywords @ other.keywords.T).toarray()
    yield np.exp((one.themes @ other.themes.T - 1) * 3)
    trend = one.form @ other.form.T
    yield trend
    sizes = np.square(one.form).sum(1)[:, None] + np.square(other.form).sum(1)
    form = np.exp(trend / 4 - sizes / 8)
    yield form
    category = (one.category[:, None] == other.category).astype(np.float32)
    yield category
    yield category * trend
    yield category * form
    yield category * np.exp((one.script @ other.script.T - 1) * 2)
    yield (one.document[:, None] == other.document).astype(np.float32)


def _kernel(weights: Weights, one: Described, other: Described) -> Vectors:
    kernel = _LEVEL + _HINT_DOUBT * np.outer(one.hint, other.hint)
    for start in range(0, len(kernel), _BLOCK):
        block = slice(start, start + _BLOCK)
        for weight, likeness in zip(weights, _likenesses(one.rows(block), other), strict=True):
            kernel[block] += weight * likeness
    return kernel


def _observed(tested: Described, outcomes: Sequence[Outcome]) -> tuple[Vectors, Vectors]:
    """Each rate less the hunch, and its noise: a rate from few questions says less."""
    errors, trials = np.array([each[:2] for each in outcomes], np.float32).T
    return errors / trials - hunch(tested), np.diag(0.02 + 0.17 / trials)


def fit_weights(tested: Described, outcomes: Sequence[Outcome]) -> Weights:
    """Raise the marginal likelihood by fixed-point steps, held near `PRIOR` while data is thin."""
    rates, noise = _observed(tested, outcomes)
    parts = np.array(list(_likenesses(tested, tested)))
    flat = parts.reshape(len(parts), -1)
    noise = noise + _HINT_DOUBT * np.outer(tested.hint, tested.hint)
    prior = weights = np.array(PRIOR, np.float32)
    for _ in range(_FIT_ROUNDS):
        inverse = np.linalg.inv((weights @ flat).reshape(noise.shape) + _LEVEL + noise)
        pull = inverse @ rates
        seen = weights * (parts @ pull @ pull) + _PRIOR_STRENGTH * prior / weights
        expected = weights * (flat @ inverse.ravel()) + _PRIOR_STRENGTH
        weights = weights * np.clip(seen / expected, 0.3, 3)
    return tuple(weights.tolist())


class Surrogate:
    def __init__(self, tested: Described, outcomes: Sequence[Outcome], weights: Weights) -> None:
        self._tested, self._weights = tested, weights
        rates, noise = _observed(tested, outcomes)
        self._factor = cholesky(_kernel(weights, tested, tested) + noise, True, check_finite=False)
        self._pull = cho_solve((self._factor, True), rates, check_finite=False)

    def predict(self, passages: Described) -> Vectors:
        """The expected error rate of each. It can stray a little outside 0 to 1."""
        learned = _kernel(self._weights, passages, self._tested) @ self._pull
        return np.asarray(hunch(passages) + learned)

    def doubt(self, passages: Described) -> Vectors:
        """The standard deviation of each prediction."""
        across = _kernel(self._weights, passages, self._tested)
        explained = solve_triangular(self._factor, across.T, lower=True, check_finite=False)
        blocks = (passages.rows(slice(at, at + _BLOCK)) for at in range(0, len(across), _BLOCK))
        own = np.concatenate([_kernel(self._weights, each, each).diagonal() for each in blocks])
        return np.asarray(np.sqrt(np.maximum(own - np.square(explained).sum(0), 0)))
