"""The figures that take a pass over the whole run."""

import time
from collections.abc import Iterator

from sea_tui.analysis.gate import judge
from sea_tui.audit import figures, health, team
from sea_tui.audit.blind import sight
from sea_tui.audit.leads.view import base_rate, leads_of
from sea_tui.audit.state import RunState

_SMALL = 500  # passages; up to here the figures are always current
_PASSAGES_A_SECOND = 16_000
_LULL = 1.0  # seconds without a key
_PATIENCE = 5.0  # seconds for which keys may put off a step


class Digest:
    """In a long run they are worked out one at a time and less often, so that no key waits."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        self.as_of = -1  # the event up to which all are worked out
        self._at = self._busy_until = 0.0
        self._decided = -1  # the decisions that `leads` take in
        self._steps = self._work_out()
        self._catch_up()

    @property
    def stale(self) -> bool:
        return self.as_of != self._state.seq

    def update(self) -> None:
        size = len(self._state.nodes)
        if size <= _SMALL:
            self._catch_up()
        elif self._decided != self._decisions():  # a person must see at once what they did
            self._look_at_leads()
            self._look_at_reviews()
        elif self.stale and self._due(size):
            self._at = next(self._steps)

    def give_way(self) -> None:
        """The person is pressing keys."""
        self._busy_until = time.monotonic() + _LULL

    def _due(self, size: int) -> bool:
        now = time.monotonic()
        return now - self._at > (_PATIENCE if now < self._busy_until else size / _PASSAGES_A_SECOND)

    def _catch_up(self) -> None:
        while self.stale:
            self._at = next(self._steps)

    def _decisions(self) -> int:
        """Grows with every decision, and every undoing of one."""
        return sum(1 + (each.undone_by is not None) for each in self._state.decisions.values())

    def _look_at_leads(self) -> None:
        state, leads = self._state, leads_of(self._state)
        self._decided = self._decisions()
        self.leads = {lead.id: lead for lead in leads}
        self.bases = {signal: base_rate(state, signal) for signal in {at.signal for at in leads}}

    def _look_at_reviews(self) -> None:
        self.standings = team.standings(team.flagged(self._state))
        self.valid = team.valid_share(self._state)

    def _work_out(self) -> Iterator[float]:
        state = self._state
        while True:
            seq = state.seq
            self._look_at_leads()
            if state.inquiry.design:
                yield time.monotonic()
            self._look_at_reviews()
            self.curve = figures.findings_curve(state)
            yield time.monotonic()
            self.search = figures.search_rate(state)
            self.still_failing = figures.finding_rate(state) if state.settings.retest else None
            yield time.monotonic()
            self.declined = figures.decline_rate(state)
            self.invented = figures.invention_rate(state) if state.tally.unanswerable else None
            self.control = figures.control_rate(state)
            self.sight = sight(state)
            self.warnings = list(health.warnings(state).values())
            self.gate = judge(state) if state.settings.retest and state.ended else None
            self.warnings += (
                [f"the gate failed: {e}" for e in self.gate.failures] if self.gate else []
            )
            self.as_of = seq
            yield time.monotonic()
