"""How often the control arm's 95% interval holds the true rate, in simulated runs.

Passages differ in difficulty, so questions that share one fail together. Beside the control arm
runs the worst search there could be for it: one that knows the hardest passages and takes them.
"""

from typing import NamedTuple

import numpy as np

from sea_tui.audit.events import Pick
from sea_tui.audit.rates import Rate, clustered, wilson
from sea_tui.audit.settings import Settings
from sea_tui.bench.rows import Row, RowCorpus
from sea_tui.search.history import History, Visit
from sea_tui.search.uniform import draw_control

_STEPS = 2
_SEARCHED = 9  # passages for each of the control arm's


class Scenario(NamedTuple):
    error_rate: float
    correlation: float  # between the outcomes of two questions on one passage
    passages: int  # in the control arm


class Coverage(NamedTuple):
    scenario: Scenario
    covered: Rate
    naive: float  # the coverage of an interval that takes the questions as independent
    width: float


SCENARIOS = (
    Scenario(0.1, 0.3, 80),
    Scenario(0.3, 0.3, 20),
    Scenario(0.3, 0.3, 80),
    Scenario(0.6, 0.1, 80),
    Scenario(0.3, 0.6, 300),
)


def coverage(scenario: Scenario, runs: int, size: int = 10_000) -> Coverage:
    rng = np.random.default_rng(0)
    spread = 1 / scenario.correlation - 1
    hardness = rng.beta(scenario.error_rate * spread, (1 - scenario.error_rate) * spread, size)
    hardness = np.sort(hardness)[::-1]
    questions = rng.integers(1, 6, size)
    truth = float(np.average(hardness, weights=questions))
    corpus = RowCorpus([Row(n, "", {}) for n in range(size)], np.zeros((size, 1), np.float32))
    a_step = scenario.passages // _STEPS
    hardest = [
        Visit(Pick(passage, "search"), 1, None)
        for number in range(_SEARCHED * scenario.passages)
        if (passage := corpus.get(str(number)))
    ]
    searched = [hardest[: _SEARCHED * a_step * step] for step in range(1, _STEPS + 1)]
    histories = [History(n + 1, visits, {}, n * a_step) for n, visits in enumerate(searched)]

    held, naively_held, width = 0, 0, 0.0
    for seed in range(runs):
        members: list[int] = []
        for history in histories:
            batch = draw_control(corpus, Settings(seed=seed), history, a_step, fresh=False)
            members += map(int, (*(pick.passage.id for pick in batch.picks), *batch.adopted))
        asked = questions[members]
        missed = rng.binomial(asked, hardness[members])
        naive = wilson(missed.sum(), asked.sum())
        naively_held += bool(naive.low <= truth <= naive.high)
        if rate := clustered(zip(missed.tolist(), asked.tolist(), strict=True)):
            held += rate.low <= truth <= rate.high
            width += rate.high - rate.low
    return Coverage(scenario, wilson(held, runs), naively_held / runs, width / runs)
