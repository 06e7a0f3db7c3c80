"""The strategies that choose what to test next.

Each plan is a function of the seed and the history alone, so that a resumed run picks what an
unbroken one would have.
"""

from typing import Protocol

from sea_tui.audit.events import BatchPlanned
from sea_tui.search.adaptive import Adaptive
from sea_tui.search.history import History
from sea_tui.search.paper import Paper
from sea_tui.search.uniform import Uniform


class Strategy(Protocol):
    lag: int  # how many of the latest steps may still be in flight when it plans

    def plan(self, history: History) -> BatchPlanned:
        """The next batch. It has no picks only when the corpus has run out."""


STRATEGIES: dict[str, type[Adaptive | Paper | Uniform]] = {
    "adaptive": Adaptive,
    "paper": Paper,
    "random": Uniform,
}
