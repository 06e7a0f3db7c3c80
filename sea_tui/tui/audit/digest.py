"""The figures that take a pass over the whole run."""

import time

from sea_tui.audit import figures, health
from sea_tui.audit.state import RunState

_SMALL = 200  # passages; up to here the figures are always current
_PASSAGES_A_SECOND = 4000


class Digest:
    """Worked out less often as the run grows, so that it takes a small share of the time."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        self._work_out()

    @property
    def stale(self) -> bool:
        return self._seq != self._state.seq

    def update(self) -> None:
        size = len(self._state.nodes)
        due = size <= _SMALL or time.monotonic() - self._at > size / _PASSAGES_A_SECOND
        if self.stale and due:
            self._work_out()

    def _work_out(self) -> None:
        state = self._state
        self._seq, self._at = state.seq, time.monotonic()
        self.control = figures.control_rate(state)
        self.search = figures.search_rate(state)
        self.still_failing = figures.finding_rate(state) if state.settings.retest else None
        self.curve = figures.findings_curve(state)
        self.warnings = list(health.warnings(state).values())
