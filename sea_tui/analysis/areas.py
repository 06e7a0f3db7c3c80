"""Weak areas: groups of similar passages on which the testee has findings."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from sea_tui.analysis.atlas import Atlas
from sea_tui.analysis.naming import Namer
from sea_tui.analysis.records import Record, brief_record
from sea_tui.audit.figures import rate_fields
from sea_tui.audit.node import Node
from sea_tui.audit.rates import Rate, clustered
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.knowledge.embedding import Vectors

_ALIKE = 0.22  # the mean cosine similarity at which passages are about one thing
_PAIR_ALIKE = 0.33  # among many passages, some two reach the lower bar by chance
_MOST_LINKED = 4000  # linkage takes quadratic memory; the other passages join the nearest group
_EXAMPLES = 3
_SOURCES = 5


@dataclass(frozen=True)
class Area:
    name: str
    keywords: list[str]
    nodes: list[Node]  # with and without findings, the most typical first
    findings: list[Result]  # one of each passage first, so that any prefix is varied
    error: Rate  # findings among its decided questions
    reach: int  # tested passages that descend from its passages

    @property
    def documents(self) -> int:
        return len({node.pick.passage.document or node.title for node in self.nodes})


def _overall(area: Area) -> float:
    """The error rate is taken at its lower bound, so that a small area needs strong evidence."""
    return len(area.findings) * area.error.low * float(1 + np.log10(1 + area.reach))


RANKINGS: dict[str, Callable[[Area], float]] = {
    "overall": _overall,
    "size": lambda area: len(area.findings),
    "rate": lambda area: area.error.value,
    "reach": lambda area: area.reach,
}


def find_areas(state: RunState, atlas: Atlas, rank: str = "overall") -> list[Area]:
    """Best first. A finding that is alone and unlike the others belongs to none."""
    groups = [
        rows for rows in _groups(atlas) if sum(atlas.nodes[row].tally.findings for row in rows) > 1
    ]
    reaches = _reaches(state, [[atlas.nodes[row] for row in rows] for rows in groups])
    namer = Namer([node.pick.passage for node in atlas.nodes] if groups else [])
    areas = [
        _area(state, atlas, namer, rows, reach) for rows, reach in zip(groups, reaches, strict=True)
    ]
    return sorted(areas, key=lambda area: (RANKINGS[rank](area), _overall(area)), reverse=True)


def _groups(atlas: Atlas) -> list[NDArray[np.intp]]:
    """Clusters the passages with findings; then every other passage that fits joins one.

    Without those others an area's error rate would count only where the testee failed.
    """
    vectors = atlas.vectors
    failing = np.flatnonzero([node.tally.findings for node in atlas.nodes])
    if not len(failing):
        return []
    linked = np.sort(np.random.default_rng(0).permutation(failing)[:_MOST_LINKED])
    own = _cluster(vectors[linked])
    means = np.stack([vectors[linked[own == label]].mean(axis=0) for label in range(own.max() + 1)])
    likeness = vectors @ means.T  # each passage's mean similarity to each cluster's members
    labels = np.where(likeness.max(axis=1) >= _ALIKE, likeness.argmax(axis=1), -1)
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


def _reaches(state: RunState, groups: Sequence[Sequence[Node]]) -> list[int]:
    """One pass down the DAG, with a bit for each group that lies above a passage."""
    own = {node.id: 1 << bit for bit, nodes in enumerate(groups) for node in nodes}
    above: dict[str, int] = {}
    for node in state.nodes.values():  # parents come first
        if node.tested:
            bits = 0
            for parent in node.pick.parents:
                bits |= above.get(parent, 0) | own.get(parent, 0)
            above[node.id] = bits
    lineages = Counter(above.values())
    return [
        sum(count for bits, count in lineages.items() if bits >> bit & 1)
        for bit in range(len(groups))
    ]


def _area(state: RunState, atlas: Atlas, namer: Namer, rows: NDArray[np.intp], reach: int) -> Area:
    nodes = [atlas.nodes[row] for row in rows]
    found = ([q for q in state.results_of(node) if q.status == "finding"] for node in nodes)
    findings = [each for each in chain.from_iterable(zip_longest(*found)) if each]
    error = clustered((n.tally.findings, n.tally.findings + n.tally.known) for n in nodes)
    assert error is not None
    name, keywords = namer.describe(
        [node.pick.passage for node in nodes if node.tally.findings],
        [node.pick.passage for node in nodes if not node.tally.findings],
        partial(atlas.closeness, rows),
    )
    return Area(name, keywords, nodes, findings, error, reach)


def area_record(state: RunState, area: Area, rank: int, summary: str | None) -> Record:
    failing = [node for node in area.nodes if node.tally.findings]
    failing.sort(key=lambda node: (state.dag.reach(node.id), node.tally.findings), reverse=True)
    return {
        "rank": rank,
        "name": area.name,
        "keywords": area.keywords,
        "findings": len(area.findings),
        "passages": len(area.nodes),
        "documents": area.documents,
        "error": rate_fields(area.error),
        "reach": area.reach,
        "summary": summary,
        "question_ids": [each.id for each in area.findings],
        "examples": [brief_record(state, each) for each in area.findings[:_EXAMPLES]],
        "sources": [
            {
                "id": node.id,
                "title": node.title,
                "origin": node.pick.passage.origin,
                "text": node.pick.passage.text,
                "findings": node.tally.findings,
                "reach": state.dag.reach(node.id),
            }
            for node in failing[:_SOURCES]
        ],
    }
