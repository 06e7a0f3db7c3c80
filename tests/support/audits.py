"""Runs the real engine against a loopback endpoint, in a thread that a test can talk to."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from sea_tui.audit.events import Decided
from sea_tui.engine import preflight
from sea_tui.engine.process import engine_here
from sea_tui.store.run import Run
from tests.support.runs import with_adaptive


def new_audit(folder, base, server, *, llm=True, **table):
    """`table` holds config keys; those of `testee` and `generator` go over the server's."""
    table["testee"] = server.table(**table.get("testee", {}))
    if llm:
        table["generator"] = server.table(**table.get("generator", {}))
    table["budget"] = {"usd": 50.0} | table.get("budget", {"calls": 100})
    settings = preflight.resolve({"kb": str(base), **with_adaptive(table)})
    preflight.check(settings)
    return Run.create(settings, folder)


def run_headless(run, caps=None, quiet=False):
    """Run an engine in this process, and give the event with which it ends."""
    with engine_here(run, caps, quiet=quiet) as engine:
        return engine.serve_and_wait()


def audited(folder, base, server, **table):
    """The state of an audit that has ended."""
    with new_audit(folder, base, server, **table) as run:
        run_headless(run, quiet=True)
        return run.state


def wait_for(run, condition, patience=90):
    """Sync `run` until `condition(state)` holds."""
    deadline = time.monotonic() + patience
    while run.sync() and not condition(run.state):
        assert time.monotonic() < deadline, f"still waiting; ended: {run.state.ended}"
        time.sleep(0.02)
    return run.state


@contextmanager
def under_way(run):
    """Yields a second handle on the run while its engine works, and stops the engine after."""
    with ThreadPoolExecutor(1) as pool, Run(run.folder) as watcher:
        engine = pool.submit(run_headless, run, quiet=True)
        try:
            wait_for(watcher, lambda state: state.ready or state.ended or engine.done())
            yield watcher
        finally:
            if not engine.done():
                watcher.record(Decided("stop", "test"))
            engine.result()
            watcher.sync()
