"""Places a run's tested passages by meaning. It needs only the log, since the base may be gone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sea_tui.analysis.naming import phrases
from sea_tui.audit.node import Node
from sea_tui.audit.state import RunState
from sea_tui.errors import SeaError
from sea_tui.knowledge.embedding import Embedder, Vectors, open_embedder
from sea_tui.knowledge.embedding.choose import choose_model
from sea_tui.knowledge.embedding.spec import ENGLISH, unit_rows

_FEW = 20  # passages; the mean of so few is their topic, not what all text has in common
_DIMENSIONS = 128
_LANDMARKS = 1200  # t-SNE places these, and each other passage goes beside its nearest
_LEAST_FOR_TSNE = 12


@dataclass(frozen=True)
class Atlas:
    nodes: list[Node]
    vectors: Vectors  # unit rows, with what the passages share taken out
    embedder: Embedder | None = None  # None where the vectors come from wording alone

    def closeness(self, rows: NDArray[np.intp], texts: Sequence[str]) -> list[float]:
        """How near in meaning each text is to the passages at `rows`, from 0 to 1."""
        if self.embedder is None or not texts:
            return [1.0] * len(texts)
        centre = unit_rows(self.vectors[rows].mean(axis=0, keepdims=True))[0]
        return [max(0.0, float(each)) for each in self.embedder.embed(texts) @ centre]


def survey(state: RunState, say: Callable[[str], None] = lambda _: None) -> Atlas:
    nodes = [node for node in state.nodes.values() if node.tested]
    if not nodes:
        return Atlas([], np.zeros((0, 1), np.float32))
    texts = [f"{node.title}. {node.pick.passage.text}" for node in nodes]
    embedder = _embedder(texts, say)
    vectors = embedder.embed(texts) if embedder else _by_wording(texts)
    return Atlas(nodes, unit_rows(vectors - vectors.sum(axis=0) / (len(nodes) + _FEW)), embedder)


def _embedder(texts: Sequence[str], say: Callable[[str], None]) -> Embedder | None:
    if choose_model("\n".join(texts[:: 1 + len(texts) // 200])) != ENGLISH:
        return None
    try:
        return open_embedder("static", say=say)
    except (SeaError, OSError):
        say("The embedder cannot be loaded, so passages are grouped by the words they share")
        return None


def _by_wording(texts: Sequence[str]) -> Vectors:
    """TF-IDF, which needs no model and suits any language."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.utils.extmath import randomized_svd

    # The constant term keeps the vocabulary from being empty.
    vectorizer = TfidfVectorizer(analyzer=lambda text: ["", *phrases(text)], sublinear_tf=True)
    weights = vectorizer.fit_transform(texts)
    # Words that no two passages share would only make every passage unlike every other.
    weights = weights[:, weights.getnnz(axis=0) >= min(2, len(texts))]
    dimensions = min(_DIMENSIONS, max(8, len(texts) // 4), *weights.shape)
    rows, strengths, _ = randomized_svd(weights, dimensions, random_state=0)
    return unit_rows((rows * strengths).astype(np.float32))


def flatten(vectors: Vectors) -> NDArray[np.float64]:
    """A point in the unit square for each vector, with similar ones close together."""
    count, chance = len(vectors), np.random.default_rng(0)
    if count < 2:
        return np.full((count, 2), 0.5)
    # A little noise parts identical passages, which would otherwise hide each other.
    noisy = vectors + chance.normal(0, 1e-3, (count, max(2, vectors.shape[1])))
    if count < _LEAST_FOR_TSNE:
        rows, strengths, _ = np.linalg.svd(noisy - noisy.mean(axis=0), full_matrices=False)
        points = (rows * strengths)[:, :2]
    else:
        points = _tsne(noisy, chance)
    return np.asarray((points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9))


def _tsne(vectors: NDArray[np.float64], chance: np.random.Generator) -> NDArray[np.float64]:
    from sklearn.manifold import TSNE
    from sklearn.neighbors import NearestNeighbors

    landmarks, others = np.split(chance.permutation(len(vectors)), [_LANDMARKS])
    perplexity = min(30, (len(landmarks) - 1) / 4)
    points = np.empty((len(vectors), 2))
    tsne = TSNE(perplexity=perplexity, max_iter=500, random_state=0, n_jobs=1)
    points[landmarks] = tsne.fit_transform(vectors[landmarks])
    if len(others):
        nearest = NearestNeighbors(n_neighbors=3).fit(vectors[landmarks])
        beside = points[landmarks][nearest.kneighbors(vectors[others], return_distance=False)]
        # The median ignores a neighbour that t-SNE put far from the other two.
        scatter = chance.normal(0, points[landmarks].std() / 45, (len(others), 2))
        points[others] = np.median(beside, axis=1) + scatter
    return points
