"""What the rivals share: a round of consulting the generator, tried again if it is of no use."""

from collections.abc import Awaitable, Callable
from itertools import count

from sea_tui.audit.events import BatchPlanned, Pick
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Prompt
from sea_tui.errors import SeaError
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.search.history import History

# A budgeted call to the generator, made once for each key. It gives "" if the call failed.
Consult = Callable[[str, Prompt], Awaitable[str]]


_MOST_TRIES = 3


class Rival:
    lag = 0
    _wanted: str  # what the generator has to supply

    def __init__(self, state: RunState, kb: KnowledgeBase, consult: Consult) -> None:
        self._state, self._kb, self._consult = state, kb, consult
        self._settings = state.settings

    async def plan(self, history: History) -> BatchPlanned:
        tries = 0
        for attempt in count():
            recorded = len(self._state.consultations)
            picks = await self._round(history, f"{history.step}/{attempt}")
            # A round read back from the log is not counted, so that a resume tries afresh.
            tries += len(self._state.consultations) > recorded
            if picks is not None or tries == _MOST_TRIES:
                break
        if picks is None:
            raise SeaError(
                f"the generator proposed no {self._wanted} in {_MOST_TRIES} tries, and "
                f"{self._settings.search.strategy} cannot go on without one; use a stronger "
                "generator or raise its max_tokens"
            )
        return BatchPlanned(history.step, tuple(picks))

    async def _round(self, history: History, key: str) -> list[Pick] | None:
        """None if the generator's replies were of no use."""
        raise NotImplementedError
