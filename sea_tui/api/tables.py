"""A run as rows of plain values, each fit to be a row of a data frame."""

from collections import Counter, defaultdict
from typing import Any

from sea_tui.audit.node import Node
from sea_tui.audit.state import RunState

Record = dict[str, Any]


def flat(record: Record) -> Record:
    """A rate becomes four columns, a list of words one text, and other nested values go."""
    row: Record = {}
    for name, value in record.items():
        if isinstance(value, dict):
            if "interval" in value:
                low, high = value["interval"]
                row |= {name: value["rate"], f"{name}_low": low, f"{name}_high": high}
                row[f"{name}_count"] = value["count"]
        elif not isinstance(value, list):
            row[name] = value
        elif name not in _NESTED:
            row[name] = ", ".join(map(str, value))
    return row


_NESTED = ("askings", "choices", "examples", "reviews", "sources")


def steps(state: RunState) -> list[Record]:
    """A row for each step of the search. Spend is that on the step's passages."""
    by_step: dict[int, list[Node]] = defaultdict(list)
    for node in state.nodes.values():
        by_step[node.step].append(node)
    rows = []
    totals: Counter[str] = Counter()
    for step, nodes in sorted(by_step.items()):
        first_scored = sum(node.tally.first_scored for node in nodes)
        first_wrong = sum(node.tally.first_wrong for node in nodes)
        growing: Record = {
            "findings": sum(node.tally.findings for node in nodes),
            "testee_calls": sum(node.calls for node in nodes),
            "usd": sum(node.usd for node in nodes),
        }
        totals.update(growing)
        rows.append(
            {
                "step": step,
                "passages": len(nodes),
                "tested": sum(node.tested for node in nodes),
                "sources": sum(node.is_source for node in nodes),
                "questions": sum(node.tally.questions for node in nodes),
                "error_rate": first_wrong / first_scored if first_scored else None,
                **growing,
                **{f"total_{name}": totals[name] for name in growing},
            }
        )
    return rows
