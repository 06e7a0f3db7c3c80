"""Times the planning of every step of a long run, whose outcomes are simulated."""

import resource
import sys
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sea_tui.audit.node import Outcome
from sea_tui.audit.settings import Settings
from sea_tui.search import strategy_for
from sea_tui.search.corpus import Corpus
from sea_tui.search.history import History

_QUESTIONS = 5


class Step(NamedTuple):
    passages: int  # picked before it
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def timed_steps(corpus: Corpus, settings: Settings, passages: int) -> Iterator[Step]:
    """The steps that pick `passages`, then one by a new planner, as after a resume."""
    rng = np.random.default_rng(settings.seed)
    # The simulated testee is weak along one direction of the embedding.
    reference = corpus.vectors(corpus.sample(200, "weakness"))
    weakness = rng.normal(size=reference.shape[1])
    centre, spread = (reference @ weakness).mean(), (reference @ weakness).std() + 1e-9

    strategy, history = strategy_for(corpus, settings), History(1, [])
    while True:
        if resumed := len(history.visits) >= passages:
            strategy = strategy_for(corpus, settings)
        start, cpu_start = time.perf_counter(), time.process_time()
        batch = strategy.plan(history)
        wall, cpu = time.perf_counter() - start, time.process_time() - cpu_start
        yield Step(len(history.visits), wall, cpu, _peak_megabytes())
        if resumed or not batch.picks:
            return
        along = corpus.vectors([pick.passage for pick in batch.picks]) @ weakness
        asked = [pick.questions or _QUESTIONS for pick in batch.picks]
        errors = rng.binomial(asked, 1 / (1 + np.exp(0.7 - (along - centre) / spread / 2)))
        history = history.after(batch, map(Outcome, errors.tolist(), asked))


def _peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
