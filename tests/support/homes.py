"""Runs for the home screen to list, and ways to watch a screen that works in the background."""

import asyncio
import os
import sqlite3
import time
from contextlib import closing

from sea_tui.audit.events import EngineEnded
from sea_tui.store.catalogue import LOG
from sea_tui.store.locations import runs_dir
from tests.support.runs import FINDING, KNOWN, Script
from tests.support.screens import text_of


def ended_run(name, ending="finished", reason="the budget was reached", age=0, **table):
    """A run of two findings in four questions. With no `ending`, its engine has died."""
    script = Script(runs_dir() / name, **table)
    script.passage("opera", FINDING, KNOWN, arm="control", title="Baroque opera", usd=0.01)
    script.passage("venice", FINDING, KNOWN, parents=["opera"], title="Venetian theatres")
    if ending:
        script.record(EngineEnded(ending, reason))
    script.run.close()
    return aged(script.run.folder, age)


def aged(folder, hours):
    """Make a run look as if it was last used `hours` and a half ago."""
    when = time.time() - (hours + 0.5) * 3600
    with closing(sqlite3.connect(folder / LOG)) as database, database:
        database.execute("UPDATE events SET at = ?", (when,))
    os.utime(folder / LOG, (when, when))
    return folder


async def until(pilot, wanted, patience=90):
    """Wait for some text to show, or for a function to hold."""
    deadline = time.monotonic() + patience
    await pilot.pause()
    while not (wanted() if callable(wanted) else wanted in text_of(pilot.app)):
        assert time.monotonic() < deadline, f"never saw {wanted!r} in\n{text_of(pilot.app)}"
        await asyncio.sleep(0.1)
    await pilot.pause()


async def fill(pilot, **values):
    """Put text in the fields with these names, where `__` stands for a dot."""
    for name, value in values.items():
        field = next(w for w in pilot.app.screen.query("*") if w.name == name.replace("__", "."))
        if field.value != str(value):
            field.value = str(value)
            await pilot.pause()
