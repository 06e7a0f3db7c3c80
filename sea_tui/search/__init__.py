"""The strategies that choose what to test next. `audit.strategies` lists them.

Each plan is a function of the seed and the history alone, so that a resumed run picks what an
unbroken one would have.
"""

import pkgutil
from typing import Any, Protocol

from sea_tui.audit.events import BatchPlanned
from sea_tui.audit.settings import Settings
from sea_tui.audit.strategies import STRATEGIES
from sea_tui.search.corpus import Corpus
from sea_tui.search.history import History


class Strategy(Protocol):
    lag: int  # how many of the latest steps may still be in flight when it plans

    def plan(self, history: History) -> BatchPlanned:
        """The next batch. It is the `last` only when the corpus has run out."""


def load(settings: Settings, name: str = "") -> Any:
    """The class of the run's strategy: a `Strategy` or, if it consults the generator, a `Rival`."""
    return pkgutil.resolve_name(
        f"{__name__}.{STRATEGIES[name or settings.search.strategy].planner}"
    )


def strategy_for(corpus: Corpus, settings: Settings) -> Strategy:
    strategy: Strategy = load(settings)(corpus, settings)
    return strategy
