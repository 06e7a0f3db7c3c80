"""Starts an engine on a run. Light enough for the screen to import."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from msgspec.structs import replace

from sea_tui import __version__
from sea_tui.audit.budget import with_caps
from sea_tui.audit.events import Decided, EngineStarted, Event, Reconfigured
from sea_tui.audit.settings import Caps, Settings, models_of
from sea_tui.engine import preflight
from sea_tui.errors import BadInput
from sea_tui.models.registry import Functions
from sea_tui.store import catalogue, config, lock
from sea_tui.store.run import CONFIG, ENGINE_OUTPUT, Run, whoami


@contextmanager
def claim(
    run: Run,
    caps: Caps | None = None,
    settings: Settings | None = None,
    functions: Functions | None = None,
) -> Iterator[list[int]]:
    """Hold the run for a new engine, with a new budget if given. Gives the locks' descriptors.

    `settings`, checked already, stand in for the run's config file. This folds in new events
    without reporting them, so a viewer passes a `Run` of its own.
    """
    run.log.verify()
    with lock.holding(run.folder) as descriptors:
        run.sync()
        state = run.state
        if settings is None:
            catalogue.register(run.folder)  # it may have been moved, and must not spend unlisted
            settings = edited_settings(run)
            preflight.check(settings, with_caps(state.caps, caps or Caps()), functions=functions)
        events: list[Event] = [EngineStarted(__version__)]
        if settings != state.settings:
            events.append(Reconfigured(settings))
        if caps:
            events.append(Decided("budget", whoami(), caps=caps))
        run.record(*events)
        yield descriptors


def spawn(run: Run, caps: Caps | None = None) -> None:
    """Start an engine in a process of its own, which outlives this one and its terminal."""
    spawn_together([run], caps)


def spawn_together(runs: Sequence[Run], caps: Caps | None = None) -> None:
    """One process for the runs of a panel. `caps` are each one's."""
    with ExitStack() as stack:
        held = [stack.enter_context(claim(run, caps)) for run in runs]
        output = stack.enter_context((runs[0].folder / ENGINE_OUTPUT).open("ab"))
        arguments = (
            part
            for run, descriptors in zip(runs, held, strict=True)
            for part in (run.folder, ",".join(map(str, descriptors)))
        )
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "sea_tui.engine", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[each for descriptors in held for each in descriptors],
            start_new_session=True,
        )
        for descriptors in held:
            while descriptors:  # the engine's now, so they are closed here without being unlocked
                os.close(descriptors.pop())
    threading.Thread(target=process.wait, daemon=True).start()


def edited_settings(run: Run) -> Settings:
    """The run's settings with any edits to its config file, where they keep it the same audit."""
    path, before = run.folder / CONFIG, run.state.settings
    if not path.is_file() or not path.stat().st_size:
        return before
    table = config.read(path)
    if table == config.to_table(before):
        return before
    after = config.to_settings(table)
    mended = replace(
        before,
        kb=after.kb,
        testee=after.testee,
        generator=after.generator,
        checker=after.checker,
        judge=after.judge,
        review=replace(after.review, mode=before.review.mode),
    )
    if mended != after or _models_used(run, after) != _models_used(run, before):
        raise BadInput(
            f"{path} now describes another audit. A resume accepts a moved kb and changes to how "
            "the same models are called; change the budget with --budget"
        )
    _require_the_same_endpoints(run, mended)
    return mended


def _require_the_same_endpoints(run: Run, after: Settings) -> None:
    """While a batch is out, since only its own endpoint can give its replies."""
    was, now = models_of(run.state.settings), models_of(after)
    for role in (each.news.role for each in run.state.shipping.out.values()):
        if (was[role].model, was[role].base_url) != (now[role].model, now[role].base_url):
            raise BadInput(
                f"the {role} has a batch out at {was[role].base_url}; restore model and base_url "
                f"under [{role}] until it is collected, or write it off with `sea ctl RUN abandon`"
            )


def _models_used(run: Run, settings: Settings) -> dict[str, str | None]:
    """Each role's model. One that has never answered may still be corrected."""
    spend = run.state.ledger.roles
    return {
        role: model.model if spend[role].calls > spend[role].faults else None
        for role, model in models_of(settings).items()
    }
