"""Groups findings by the likeness of their passages. Any findings cluster, so it proves nothing."""

from collections.abc import Container

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from sea_tui.analysis.atlas import Atlas
from sea_tui.knowledge.embedding import Vectors

_ALIKE = 0.22  # the mean cosine similarity at which passages are about one thing
_PAIR_ALIKE = 0.33  # among many passages, some two reach the lower bar by chance
_MOST_LINKED = 4000  # linkage takes quadratic memory; the other passages join the nearest group


def clusters(atlas: Atlas, placed: Container[str]) -> list[NDArray[np.intp]]:
    """Clusters the passages with findings; then every other passage that fits joins one.

    Without those others an area's error rate would count only where the testee failed.
    Passages that are `placed` already are left out.
    """
    vectors = atlas.vectors
    free = np.array([node.id not in placed for node in atlas.nodes], bool)
    failing = np.flatnonzero(free & np.array([node.tally.findings for node in atlas.nodes], bool))
    if not len(failing):
        return []
    linked = np.sort(np.random.default_rng(0).permutation(failing)[:_MOST_LINKED])
    own = _cluster(vectors[linked])
    means = np.stack([vectors[linked[own == label]].mean(axis=0) for label in range(own.max() + 1)])
    likeness = vectors @ means.T  # each passage's mean similarity to each cluster's members
    labels = np.where(free & (likeness.max(axis=1) >= _ALIKE), likeness.argmax(axis=1), -1)
    labels[linked] = own
    groups = (np.flatnonzero(labels == label) for label in range(len(means)))
    return [
        members[np.argsort(-likeness[members, label], kind="stable")]
        for label, members in enumerate(groups)
    ]


def _cluster(vectors: Vectors) -> NDArray[np.intp]:
    if len(vectors) == 1:
        return np.zeros(1, np.intp)
    distances = np.concatenate([1 - row[at + 1 :] for at, row in enumerate(vectors @ vectors.T)])
    tree = linkage(distances.clip(0), "average")
    labels = np.asarray(fcluster(tree, 1 - _ALIKE, "distance") - 1)
    for label in np.flatnonzero(np.bincount(labels) == 2):
        one, other = np.flatnonzero(labels == label)
        if vectors[one] @ vectors[other] < _PAIR_ALIKE:
            labels[other] = labels.max() + 1
    return labels
