import os
import time
from types import SimpleNamespace

import pytest

from sea_tui.audit import events
from sea_tui.store import lock, log
from tests.support.runs import FINDING, KNOWN, Script


@pytest.fixture(autouse=True)
def steady(monkeypatch):
    """The same person, clock and terminal on every machine."""
    with monkeypatch.context() as zone:
        zone.setenv("TZ", "UTC")
        time.tzset()
        monkeypatch.setenv("SEA_USER", "tester")
        monkeypatch.setattr(log, "time", SimpleNamespace(time=lambda: 1_700_000_000.0))
        for name in ("NO_COLOR", "TMUX"):
            monkeypatch.delenv(name, raising=False)
        yield
    time.tzset()


class LiveScript(Script):
    """Holds the engine's lock until `die`."""

    def __init__(self, folder, **table):
        super().__init__(folder, **{"kb": "/bases/wiki", "budget": {"usd": 5.0}} | table)
        self.folder = self.run.folder
        self._lock = lock.acquire(self.folder)

    def die(self):
        if self._lock is not None:
            os.close(self._lock)
        self._lock = None

    def end(self, ending, reason):
        self.record(events.EngineEnded(ending, reason))
        self.die()

    def now(self):
        """The state, with whatever viewers have decided."""
        self.run.sync()
        return self.state


@pytest.fixture
def new_run(tmp_path):
    scripts = []

    def make(**table):
        scripts.append(LiveScript(tmp_path / f"run{len(scripts) or ''}", **table))
        return scripts[-1]

    yield make
    for script in scripts:
        script.die()
        script.run.close()


@pytest.fixture
def opera(new_run):
    """Makes a small audit, in which `grimani` has two parents."""

    def make(**table):
        script = new_run(**table)
        script.record(events.EngineReady("", 1200))
        for id, title, verdicts, parents, arm in [
            ("opera", "Baroque opera", [FINDING, FINDING, KNOWN], [], None),
            ("tides", "Tides", [KNOWN, "u"], [], "control"),
            ("castrato", "Castrato", [FINDING], [], "control"),
            ("venice", "Venetian theatres", [FINDING, "wrww"], ["opera"], None),
            ("lute", "Lute", [KNOWN], ["opera"], None),
            ("grimani", "Teatro Grimani", [FINDING, "w"], ["venice", "castrato"], None),
        ]:
            step = 1 + len(parents)
            script.passage(
                id, *verdicts, title=title, parents=parents, arm=arm, step=step, usd=0.04
            )
        return script

    return make
