"""The error DAG of the tested passages, for Gephi, Cytoscape or networkx."""

import io
from collections.abc import Container

import networkx as nx

from sea_tui.audit.node import Node
from sea_tui.audit.state import RunState
from sea_tui.plain import for_xml


def graphml(state: RunState, passages: Container[str]) -> str:
    """The part of the DAG that lies among `passages`."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    for each in state.dag.graph:
        if each in passages:
            graph.add_node(each, **_attributes(state, state.nodes[each]))
    graph.add_edges_from(
        (parent, child)
        for parent, child in state.dag.graph.edges
        if parent in passages and child in passages
    )
    document = io.BytesIO()
    nx.write_graphml(graph, document, named_key_ids=True)
    return document.getvalue().decode() + "\n"


def _attributes(state: RunState, node: Node) -> dict[str, object]:
    dag, passage = state.dag, node.pick.passage
    standing = dag.standing(node.id)
    attributes = {
        "label": passage.title,  # the name that graph viewers show
        "title": passage.title,
        "text": passage.text,
        "category": passage.category,
        "origin": passage.origin,
        "arm": node.pick.arm,
        "step": node.step,
        "depth": dag.depth(node.id),
        "questions": node.tally.questions,
        "findings": node.tally.findings,
        "error_rate": node.outcome.rate if node.outcome else None,
        "pi": dag.pi(node.id),
        "reach": dag.reach(node.id),
        "source": node.is_source,
        "pruned": standing in ("weak", "pruned"),
        "standing": standing,
        "testee_calls": node.calls,
        "usd": float(node.usd),
    }
    return {
        name: for_xml(value) if isinstance(value, str) else value
        for name, value in attributes.items()
        if value is not None
    }
