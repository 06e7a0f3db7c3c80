"""Paired differences, where the true difference is known."""

import random

import pytest

from sea_tui.analysis import panel


def outcomes(chance, gap, passages):
    """Two testees find the same passages hard, and a passage's questions fail together."""
    first, second = {}, {}
    for passage in map(str, range(passages)):
        hardness, lean = chance.uniform(0.15, 0.5), chance.uniform(-0.15, 0.15)
        for question in "abc":
            first[passage, question] = chance.random() < hardness
            second[passage, question] = chance.random() < hardness + lean + gap
    return first, second


@pytest.fixture(autouse=True)
def no_correlation(monkeypatch):
    monkeypatch.setattr(panel, "error_correlation", lambda cells: None)


@pytest.mark.parametrize(("gap", "passages"), [(0, 5), (0, 40), (0.2, 100)])
def test_the_interval_covers_the_true_difference(gap, passages):
    chance = random.Random(0)
    pairs = [panel.paired(*outcomes(chance, gap, passages), 1) for _ in range(300)]
    assert sum(low <= gap <= high for low, high in (each["interval"] for each in pairs)) >= 280
    assert sum(not each["within_noise"] for each in pairs) in (
        range(280, 301) if gap else range(20)
    )
