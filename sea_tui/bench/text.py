"""Plots as plain text, fit for a terminal or a log."""

from collections.abc import Mapping, Sequence

import numpy as np

_WIDTH, _HEIGHT = 64, 16
_MARKS = "*o+x#@%&=~"


def mean_curve(curves: Sequence[Sequence[tuple[float, float]]]) -> list[tuple[float, float]]:
    across = np.linspace(0, max(points[-1][0] for points in curves), _WIDTH)
    up = np.mean([np.interp(across, xs, ys) for xs, ys in map(np.transpose, curves)], axis=0)
    return list(zip(across.tolist(), up.tolist(), strict=True))


def plot(curves: Mapping[str, Sequence[tuple[float, float]]], across: str, up: str) -> str:
    """Rising curves of (x, y) points, each from the origin to its last point."""
    right = max(points[-1][0] for points in curves.values()) or 1.0
    top = max(points[-1][1] for points in curves.values()) or 1.0
    grid = [[" "] * _WIDTH for _ in range(_HEIGHT)]
    legend = []
    for number, (name, points) in enumerate(curves.items()):
        mark, (xs, ys) = _MARKS[number % len(_MARKS)], zip(*points, strict=True)
        legend.append(f"{mark} {name}")
        for column, x in enumerate(np.linspace(0, right, _WIDTH)):
            if x <= xs[-1]:
                grid[round((1 - np.interp(x, xs, ys) / top) * (_HEIGHT - 1))][column] = mark
    labels = [f"{top:,.{int(top < 20)}f}", *[""] * (_HEIGHT - 2), "0"]
    lines = [
        f"{label:>8} |{''.join(row)}".rstrip() for label, row in zip(labels, grid, strict=True)
    ]
    axis = f"{'0':>11}{across:^{_WIDTH - 11}}{right:>10,.{2 if right < 100 else 0}f}"
    key = "   ".join(legend)
    key = key if len(key) <= _WIDTH + 10 else "\n".join(legend)
    return "\n".join([f"{up:>8}", *lines, f"{'+':>10}{'-' * _WIDTH}", axis, key])
