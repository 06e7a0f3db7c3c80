"""What the list says about each run. A run that has not changed is not read again."""

import contextlib
import threading
from pathlib import Path

import msgspec

from sea_tui import __version__
from sea_tui.analysis.gate import judge
from sea_tui.audit import team
from sea_tui.audit.figures import control_rate, finding_rate, not_reached
from sea_tui.audit.leads.view import leads_of
from sea_tui.audit.rates import Rate
from sea_tui.audit.settings import Caps, Settings
from sea_tui.audit.state import Condition
from sea_tui.errors import SeaError
from sea_tui.store import lock
from sea_tui.store.catalogue import LOG
from sea_tui.store.run import Run
from sea_tui.tui.screens.run.condition import tests_leads

_CACHE = ".summary"  # in the run's folder; disposable


class Summary(msgspec.Struct, frozen=True):
    settings: Settings
    caps: Caps
    condition: Condition
    reason: str
    updated_at: float
    usd: float
    unpriced: bool  # so `usd` leaves something out
    calls: int
    passages: int
    questions: int
    findings: int
    pending: int
    rate: Rate | None  # an audit's unbiased error rate, or the share that a retest still fails
    areas: int | None = None  # confirmed; None if it has tested no lead
    standings: dict[str, int] = {}  # of the findings, by what people made of them
    partial: bool = False  # a retest that ended before it had asked everything
    gate: str = ""  # how an ended retest fared at its gate

    @property
    def live(self) -> bool:
        return self.condition in ("running", "paused")


class Unreadable(msgspec.Struct, frozen=True):
    reason: str


class Summaries:
    """Slow for a large run, so for use in a worker."""

    def __init__(self) -> None:
        self._known: dict[Path, tuple[str, Summary | Unreadable]] = {}
        self._following: dict[Path, Run] = {}  # live runs stay open, to read only what is new
        self._guard = threading.Lock()

    def of(self, entry: Path) -> Summary | Unreadable:
        with self._guard:
            stamp = ""
            try:
                alive = lock.is_held(entry)
                stamp = _stamp(entry, alive)
                if entry in self._known and self._known[entry][0] == stamp:
                    return self._known[entry][1]
                found: Summary | Unreadable = _load(entry, stamp) or self._read(entry, alive, stamp)
            except (SeaError, OSError) as error:
                found = Unreadable(str(error))
            self._known[entry] = stamp, found
            return found

    def release(self) -> None:
        with self._guard:
            while self._following:
                self._following.popitem()[1].close()

    def _read(self, entry: Path, alive: bool, stamp: str) -> Summary:
        run = self._following.pop(entry, None) or Run(entry, read_only=True)
        with contextlib.ExitStack() as closing:
            closing.enter_context(run)
            run.sync()
            summary = _summary_of(run, alive)
            if alive:
                self._following[entry] = run
                closing.pop_all()
            else:
                _save(entry, stamp, summary)
        return summary


def summarise(entry: Path) -> Summary | Unreadable:
    """One look at one run."""
    summaries = Summaries()
    try:
        return summaries.of(entry)
    finally:
        summaries.release()


def _summary_of(run: Run, alive: bool) -> Summary:
    state = run.state
    return Summary(
        settings=state.settings,
        partial=not alive and not_reached(state) > 0,
        gate=judge(state).verdict if state.settings.retest and not alive else "",
        caps=state.caps,
        condition=state.condition(alive),
        reason=(state.ended.reason if state.ended else state.paused) or "",
        updated_at=state.updated_at,
        # Calls that a dead engine left open are charged in full.
        usd=state.ledger.usd + (0 if alive else state.ledger.in_flight_usd),
        unpriced=bool(state.ready and state.ready.unpriced),
        calls=state.ledger.testee_calls,
        passages=state.tally.tested,
        questions=state.tally.questions,
        findings=state.tally.findings,
        pending=state.tally.pending,
        standings=team.standings(team.flagged(state)),
        rate=finding_rate(state) if state.settings.retest else control_rate(state),
        areas=sum(each.confirmed for each in leads_of(state)) if tests_leads(state) else None,
    )


def _stamp(entry: Path, alive: bool) -> str:
    """Changes whenever the log does. Readers make an empty WAL, which means nothing."""
    parts: list[object] = [__version__, alive]
    for name in (LOG, f"{LOG}-wal"):
        with contextlib.suppress(FileNotFoundError):
            if (found := (entry / name).stat()).st_size:
                parts += [found.st_size, found.st_mtime_ns]
    return repr(parts)


def _load(entry: Path, stamp: str) -> Summary | None:
    with contextlib.suppress(OSError, msgspec.DecodeError):
        data = (entry / _CACHE).read_bytes()
        saved, summary = msgspec.msgpack.decode(data, type=tuple[str, Summary])
        if saved == stamp:
            return summary
    return None


def _save(entry: Path, stamp: str, summary: Summary) -> None:
    with contextlib.suppress(OSError):
        (entry / _CACHE).write_bytes(msgspec.msgpack.encode((stamp, summary)))
