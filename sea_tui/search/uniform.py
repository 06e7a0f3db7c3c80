"""The uniform sample: all of strategy `random`, and the control arm of `adaptive`."""

import math
from itertools import islice

from sea_tui.audit.events import BatchPlanned, Pick
from sea_tui.audit.settings import Settings
from sea_tui.search.corpus import Corpus
from sea_tui.search.history import History
from sea_tui.search.paper import BATCH

_FORESEEN = 5000  # members of the sample


def control_seed(settings: Settings) -> str:
    return f"{settings.seed}/control"


def control_members(corpus: Corpus, settings: Settings) -> set[str]:
    """Those that the control arm may yet adopt. Choosing among their questions would bias it."""
    count = min(_FORESEEN, math.ceil(settings.search.control * len(corpus)))
    return {each.id for each in islice(corpus.shuffled(control_seed(settings)), count)}


def draw_control(
    corpus: Corpus, settings: Settings, history: History, count: int, *, fresh: bool
) -> BatchPlanned:
    """The next `count` members of the sample, or as many as give `count` `fresh` picks.

    A member that was picked already is adopted, not passed over. Passing over it would let the
    search drain the hard passages from the sample.
    """
    picks: list[Pick] = []
    adopted: list[str] = []
    members = corpus.shuffled(control_seed(settings), history.control_drawn)
    while len(picks) + (0 if fresh else len(adopted)) < count:
        if (passage := next(members, None)) is None:
            break
        if passage.id in history.picked:
            adopted.append(passage.id)
        else:
            picks.append(Pick(passage, "control", reason="drawn uniformly from the whole base"))
    return BatchPlanned(history.step, tuple(picks), tuple(adopted))


class Uniform:
    lag = 0

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._corpus, self._settings = corpus, settings

    def plan(self, history: History) -> BatchPlanned:
        count = self._settings.search.batch or BATCH
        return draw_control(self._corpus, self._settings, history, count, fresh=True)
