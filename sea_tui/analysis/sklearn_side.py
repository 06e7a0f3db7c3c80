"""All that touches scikit-learn. It runs in a process of its own: see `sea_tui.isolation`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.extmath import randomized_svd

from sea_tui.analysis.naming import phrases

_DIMENSIONS = 128
_LANDMARKS = 1200  # t-SNE places these, and each other passage goes beside its nearest


def by_wording(texts: Sequence[str]) -> NDArray[np.float32]:
    """TF-IDF, which needs no model and suits any language."""
    # The constant term keeps the vocabulary from being empty.
    vectorizer = TfidfVectorizer(analyzer=lambda text: ["", *phrases(text)], sublinear_tf=True)
    weights = vectorizer.fit_transform(texts)
    # Words that no two passages share would only make every passage unlike every other.
    weights = weights[:, weights.getnnz(axis=0) >= min(2, len(texts))]
    dimensions = min(_DIMENSIONS, max(8, len(texts) // 4), *weights.shape)
    rows, strengths, _ = randomized_svd(weights, dimensions, random_state=0)
    return np.asarray(rows * strengths, np.float32)


def tsne(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    chance = np.random.default_rng(0)
    landmarks, others = np.split(chance.permutation(len(vectors)), [_LANDMARKS])
    perplexity = min(30, (len(landmarks) - 1) / 4)
    points = np.empty((len(vectors), 2))
    placer = TSNE(perplexity=perplexity, max_iter=500, random_state=0, n_jobs=1)
    points[landmarks] = placer.fit_transform(vectors[landmarks])
    if len(others):
        nearest = NearestNeighbors(n_neighbors=3).fit(vectors[landmarks])
        beside = points[landmarks][nearest.kneighbors(vectors[others], return_distance=False)]
        # The median ignores a neighbour that t-SNE put far from the other two.
        scatter = chance.normal(0, points[landmarks].std() / 45, (len(others), 2))
        points[others] = np.median(beside, axis=1) + scatter
    return points
