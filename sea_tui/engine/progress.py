"""A headless run's progress, as plain lines fit for a CI log, or as one line in a notebook."""

import time

from sea_tui.audit import health
from sea_tui.audit.budget import dollars
from sea_tui.audit.state import RunState
from sea_tui.console import notebook_line, say
from sea_tui.plain import one_line

_EVERY_SECONDS = 5.0


def progress_line(state: RunState) -> str:
    ledger, caps, tally = state.ledger, state.caps, state.tally
    parts = [f"{ledger.testee_calls:,}" + (f" of {caps.calls:,}" if caps.calls else "") + " calls"]
    if caps.usd is not None:
        parts.append(f"{dollars(ledger.usd)} of {dollars(caps.usd)}")
    elif ledger.usd:
        parts.append(dollars(ledger.usd))
    parts += [
        f"{tally.tested:,} passages",
        f"{tally.findings:,} findings",
        f"{tally.sources:,} sources",
        f"{tally.unscored:,} unscored",
    ]
    if tally.invalid:
        parts.append(f"{tally.invalid:,} questions rejected")
    if tally.pending:
        parts.append(f"{tally.pending:,} to review")
    return ", ".join(parts)


class Progress:
    def __init__(self, name: str = "") -> None:
        """`name` tells apart the runs of a panel."""
        self._name = name and f"{name}: "
        live = notebook_line()
        self._update, self._every = (live, 0.5) if live else (_say, _EVERY_SECONDS)
        self._due = 0.0
        self._line = self._notice = self._batches = ""
        self._warned: set[str] = set()

    def show(self, state: RunState) -> None:
        """Call it often: it prints only what is new."""
        notice = state.paused or (state.activity.text if state.activity else "")
        if notice and notice != self._notice:
            until = state.activity.until if state.activity and not state.paused else None
            wait = f"; waiting {max(0, until - time.time()):.0f} s" if until else ""
            self._update(self._name + notice + wait)
        self._notice = notice
        shipping = state.shipping
        batches = shipping.left_out(state.ledger) if state.ended else shipping.awaited()
        if batches and batches != self._batches:
            (_say if state.ended else self._update)(self._name + batches)
        self._batches = batches
        started = state.tally.tested or state.tally.pending
        if not started or (time.monotonic() < self._due and not state.ended):
            return
        self._due = time.monotonic() + self._every
        if (line := f"step {state.step}: {progress_line(state)}") != self._line:
            self._line = line
            self._update(self._name + line)
        for kind, warning in health.warnings(state).items():
            if kind not in self._warned:
                self._warned.add(kind)
                _say(f"{self._name}warning: {warning}")


def _say(text: str) -> None:
    say(f"{time.strftime('%H:%M:%S')} {one_line(text)}")
