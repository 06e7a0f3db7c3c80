"""A run's confirmed areas, then its leads: those that it followed, and clusters of findings."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, zip_longest

import numpy as np
from numpy.typing import NDArray

from sea_tui.analysis.atlas import Atlas
from sea_tui.analysis.clusters import clusters
from sea_tui.analysis.naming import Namer
from sea_tui.analysis.records import Record, brief_record
from sea_tui.audit.figures import rate_fields
from sea_tui.audit.leads.view import Lead, base_rate, leads_of
from sea_tui.audit.node import Node
from sea_tui.audit.rates import Rate, clustered
from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState

_EXAMPLES = 3
_SOURCES = 5

Rows = NDArray[np.intp]  # of the atlas


@dataclass(frozen=True)
class Area:
    """It is a weak area only if it is `confirmed`."""

    name: str
    keywords: list[str]
    nodes: list[Node]  # with and without findings, the most typical first
    findings: list[Result]  # one of each passage first, so that any prefix is varied
    error: Rate  # among the questions that the search chose there, so high by design
    reach: int  # tested passages that descend from its passages
    lead: Lead | None = None  # None for a cluster that nobody has tested
    declined: Sequence[Result] = ()
    missed: Sequence[Result] = ()  # undecided; only for a confirmed area

    @property
    def confirmed(self) -> bool:
        return self.lead is not None and self.lead.confirmed

    @property
    def examples(self) -> Sequence[Result]:
        """An area that was confirmed as the budget ended may have only misses to show."""
        return self.findings or self.declined or self.missed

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
    """Confirmed areas first. A finding belongs to one at most, and a lone one to none."""
    placed: set[str] = set()
    groups: list[tuple[Lead | None, Rows]] = list(_followed(state, atlas, placed))
    groups += ((None, rows) for rows in clusters(atlas, placed) if _findings(atlas, rows) > 1)
    reaches = _reaches(state, [[atlas.nodes[row] for row in rows] for _, rows in groups])
    namer = Namer([node.pick.passage for node in atlas.nodes] if groups else [])
    areas = [
        _area(state, atlas, namer, *group, reach)
        for group, reach in zip(groups, reaches, strict=True)
    ]

    def merit(area: Area) -> tuple[bool, float, float]:
        if area.confirmed and rank == "overall":  # they stay in the order of their evidence
            return True, 0, 0
        return area.confirmed, RANKINGS[rank](area), _overall(area)

    return sorted(areas, key=merit, reverse=True)


def _followed(state: RunState, atlas: Atlas, placed: set[str]) -> Iterator[tuple[Lead, Rows]]:
    """The run's own leads that are worth listing. Their passages are added to `placed`."""
    row_of = {node.id: row for row, node in enumerate(atlas.nodes)}
    for lead in leads_of(state):
        errors = lead.signal == "errors"
        own = [each for each in lead.passages if not (errors and each in placed)]
        rows = np.array([row_of[each] for each in own if each in row_of], np.intp)
        listed = lead.standing in ("confirmed", "testing") or _findings(atlas, rows) > 1
        if errors and (listed or lead.standing == "dismissed"):
            placed.update(own)
        if listed and len(rows) and lead.standing != "dismissed":
            vectors = atlas.vectors[rows]
            yield lead, rows[np.argsort(-vectors @ vectors.mean(axis=0), kind="stable")]


def _findings(atlas: Atlas, rows: Rows) -> int:
    return sum(atlas.nodes[row].tally.findings for row in rows)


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


def _area(
    state: RunState, atlas: Atlas, namer: Namer, lead: Lead | None, rows: Rows, reach: int
) -> Area:
    nodes = [atlas.nodes[row] for row in rows]

    def having(status: str) -> list[Result]:
        found = ([q for q in state.results_of(node) if q.status == status] for node in nodes)
        return [each for each in chain.from_iterable(zip_longest(*found)) if each]

    declines = lead is not None and lead.signal == "declines"
    error = clustered(map(_decided, nodes)) or Rate(0, 0, 1, 0)
    weak = [node for node in nodes if node.tally.findings or (lead and _decided(node)[0])] or nodes
    telling = {node.id for node in weak}
    name, keywords = namer.describe(
        [node.pick.passage for node in weak],
        [node.pick.passage for node in nodes if node.id not in telling],
        partial(atlas.closeness, rows),
    )
    findings, declined = ([], having("declined")) if declines else (having("finding"), [])
    undecided = having("undecided") if lead and lead.confirmed and not declines else []
    missed = [each for each in undecided if each.verdicts()[:1] == ["wrong"]]
    return Area(
        lead.name if lead else name, keywords, nodes, findings, error, reach, lead, declined, missed
    )


def _decided(node: Node) -> tuple[int, int]:
    """Errors, and what they are out of. A miss that was never asked again counts as one."""
    tally = node.tally
    if node.held:
        return tally.first_wrong, tally.first_scored - tally.first_declined
    return tally.findings, tally.findings + tally.known


def _claim(state: RunState, lead: Lead | None) -> Record:
    fresh = rate_fields(lead.fresh) if lead else None
    declines = lead is not None and lead.signal == "declines"
    return {
        "id": lead.id if lead else None,
        "confirmed": lead is not None and lead.confirmed,
        "standing": lead.standing if lead else "untested",
        "signal": lead.signal if lead else "errors",
        "fresh_error": fresh,
        "base_error": rate_fields(base_rate(state, "declines" if declines else "errors"))
        if fresh
        else None,
        "p_value": lead.p_value if lead else None,
        "base_documents": lead.documents if lead else None,
    }


def area_record(state: RunState, area: Area, rank: int, summary: str | None) -> Record:
    failing = [node for node in area.nodes if node.tally.findings]
    failing.sort(key=lambda node: (state.dag.reach(node.id), node.tally.findings), reverse=True)
    return {
        "rank": rank,
        "name": area.name,
        **_claim(state, area.lead),
        "keywords": area.keywords,
        "findings": len(area.findings),
        "passages": len(area.nodes),
        "documents": area.documents,
        "error": rate_fields(area.error),
        "reach": area.reach,
        "summary": summary,
        "question_ids": [each.id for each in area.findings],
        "examples": [
            brief_record(state, each) | {"status": each.status}
            for each in area.examples[:_EXAMPLES]
        ],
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
