"""Places a run's tested passages by meaning. It needs only the log, since the base may be gone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sea_tui import isolation
from sea_tui.audit.node import Node
from sea_tui.audit.state import RunState
from sea_tui.errors import SeaError
from sea_tui.knowledge.embedding import Embedder, Vectors, open_embedder
from sea_tui.knowledge.embedding.choose import choose_model
from sea_tui.knowledge.embedding.spec import ENGLISH, unit_rows

_FEW = 20  # passages; the mean of so few is their topic, not what all text has in common
_LEAST_FOR_TSNE = 12
_SKLEARN = f"{__package__}.sklearn_side"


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
    vectors = (
        embedder.embed(texts)
        if embedder
        else unit_rows(isolation.call(_SKLEARN, "by_wording", texts))
    )
    return Atlas(nodes, unit_rows(vectors - vectors.sum(axis=0) / (len(nodes) + _FEW)), embedder)


def _embedder(texts: Sequence[str], say: Callable[[str], None]) -> Embedder | None:
    if choose_model("\n".join(texts[:: 1 + len(texts) // 200])) != ENGLISH:
        return None
    try:
        return open_embedder("static", say=say)
    except (SeaError, OSError):
        say("The embedder cannot be loaded, so passages are grouped by the words they share")
        return None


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
        points = isolation.call(_SKLEARN, "tsne", noisy)
    return np.asarray((points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9))
