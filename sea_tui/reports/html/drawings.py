"""The geometry of the map of passages and of the DAG, in SVG units."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from sea_tui.analysis.atlas import Atlas, flatten
from sea_tui.analysis.records import Record
from sea_tui.audit.state import RunState

_WIDTH, _MAP_HEIGHT, _MARGIN = 720, 500, 22
_AROUND = [(far * x, far * y) for far in (18, 30) for x, y in ((0, -1), (1, 0), (-1, 0), (0, 1))]
_MOST_DRAWN = 600  # of the DAG's passages
_ROW, _TALLEST = 16, 760
_TITLE = 160  # the room for one, where each row has room


def passage_map(atlas: Atlas, area_of: Mapping[str, int]) -> Record:
    """A dot for each tested passage, and the rank of each area near its middle."""
    span = np.array([_WIDTH, _MAP_HEIGHT]) - 2 * _MARGIN
    points = (_MARGIN + flatten(atlas.vectors) * span).round(1)
    dots = [
        {"number": number, "x": x, "y": y, "area": area_of.get(node.id, 0)}
        | {"failed": node.tally.findings > 0}
        for number, (node, (x, y)) in enumerate(zip(atlas.nodes, points.tolist(), strict=True))
    ]
    areas = np.array([dot["area"] for dot in dots], int)
    labels = []
    for rank in np.unique(areas[areas > 0]).tolist():
        # Near the area's middle, wherever it hides the fewest dots.
        spots = np.median(points[areas == rank], axis=0) + _AROUND
        spots = spots.clip(_MARGIN, (_WIDTH - _MARGIN, _MAP_HEIGHT - _MARGIN))
        hidden = (np.abs(spots[:, None] - points).max(axis=2) < 16).sum(axis=1)
        x, y = spots[hidden.argmin()].round(1).tolist()
        labels.append({"rank": rank, "x": x, "y": y})
    return {
        "dots": sorted(dots, key=lambda dot: dot["failed"]),
        "labels": labels,
        "radius": _radius(len(dots)),
    }


def dag(state: RunState, numbers: Mapping[str, int], area_of: Mapping[str, int]) -> Record:
    """Roots on the left. Each passage hangs from its nearest parent; the page adds the others."""
    graph = state.dag
    linked = [each for each in numbers if graph.graph.degree(each)]
    # A parent reaches at least as far as its child, and is older, so none of these is an orphan.
    kept = set(sorted(linked, key=graph.reach, reverse=True)[:_MOST_DRAWN])
    drawn = [each for each in linked if each in kept]
    parent_of = {
        each: next((parent for parent in graph.parents(each) if parent in kept), None)
        for each in drawn
    }
    rows = _rows(parent_of)
    depth = max(map(graph.depth, drawn), default=1) or 1
    last_row = max(rows.values(), default=0)
    height = min(_TALLEST, max(120, 2 * _MARGIN + _ROW * last_row))

    titled = height < _TALLEST
    side = _MARGIN + _TITLE * titled

    def place(each: str) -> tuple[float, float]:
        across = graph.depth(each) / depth
        down = rows[each] / last_row if last_row else 0.5
        return (
            round(side + across * (_WIDTH - 2 * side), 1),
            round(_MARGIN + down * (height - 2 * _MARGIN), 1),
        )

    def label(each: str) -> Record:
        x, y = place(each)
        x, anchor = (x + 10, "start") if parent_of[each] else (x - 10, "end")
        return {"title": state.nodes[each].title, "x": x, "y": y, "anchor": anchor}

    inner = {parent for parent in parent_of.values() if parent and parent_of[parent]}
    return {
        "labels": [label(each) for each in drawn if titled and each not in inner],
        "dots": [
            dict(zip("xy", place(each), strict=True))
            | {"number": numbers[each], "area": area_of.get(each, 0)}
            | {"failed": state.nodes[each].tally.findings > 0}
            | {"pruned": graph.standing(each) in ("weak", "pruned")}
            for each in drawn
        ],
        "edges": "".join(
            _curve(*place(parent), *place(each)) for each, parent in parent_of.items() if parent
        ),
        "height": round(height),
        "radius": _radius(2 * len(drawn)),
        "linked": len(linked),
        "links": graph.graph.number_of_edges(),
        "depth": max(map(graph.depth, linked), default=0),
    }


def _rows(parent_of: Mapping[str, str | None]) -> dict[str, float]:
    """Each leaf has a row, and a parent stands in the middle of its leaves. Parents come first."""
    leaves: dict[str | None, int] = defaultdict(int)
    for each in reversed(list(parent_of)):
        leaves[each] = leaves[each] or 1
        leaves[parent_of[each]] += leaves[each]
    free: dict[str | None, int] = {None: 0}
    rows = {}
    for each, parent in parent_of.items():
        free[each] = free[parent]
        free[parent] += leaves[each]
        rows[each] = free[each] + (leaves[each] - 1) / 2
    return rows


def _curve(x: float, y: float, to_x: float, to_y: float) -> str:
    middle = round((x + to_x) / 2, 1)
    return f"M{x},{y}C{middle},{y} {middle},{to_y} {to_x},{to_y}"


def _radius(dots: int) -> float:
    return round(min(6, max(1.8, 80 / max(1, dots) ** 0.5)), 1)
