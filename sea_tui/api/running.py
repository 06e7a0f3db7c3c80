"""Audits, retests and resumes that run in the caller's own process."""

from typing import TYPE_CHECKING, Unpack

from sea_tui import console
from sea_tui.api import jobs
from sea_tui.api.jobs import Job
from sea_tui.api.run import Run
from sea_tui.api.settings import Budget, Flags, Function, ModelFlags
from sea_tui.audit.events import EngineEnded
from sea_tui.audit.settings import RetestMode
from sea_tui.store.locations import AnyPath

if TYPE_CHECKING:
    from sea_tui.models.estimate import Estimate


class RetestFlags(ModelFlags, total=False):
    mode: RetestMode
    fail_above: float | None


def run_audit(*, run: AnyPath | None = None, progress: bool = True, **flags: Unpack[Flags]) -> Run:
    """Audit a model until the budget is reached, and give the run.

    The keywords are the flags of `sea audit`, such as `kb`, `testee`, `generator`, `budget`,
    `strategy`, `review` and `seed`. `testee` may be a function from a prompt to a reply,
    `config` is a file or a dict, and `run` is the folder to keep the run in.
    """
    return _finish(jobs.audit(run=run, **flags), progress)


async def run_audit_async(
    *, run: AnyPath | None = None, progress: bool = True, **flags: Unpack[Flags]
) -> Run:
    """`run_audit` on the caller's event loop, where an async testee is awaited too."""
    return await _finish_async(jobs.audit(run=run, **flags), progress)


def run_retest(
    source: AnyPath,
    /,
    *,
    run: AnyPath | None = None,
    progress: bool = True,
    **flags: Unpack[RetestFlags],
) -> Run:
    """Ask the findings of `source` again, as a new run. Takes the flags of `sea retest`."""
    return _finish(jobs.retest(source, run=run, **flags), progress)


async def run_retest_async(
    source: AnyPath,
    /,
    *,
    run: AnyPath | None = None,
    progress: bool = True,
    **flags: Unpack[RetestFlags],
) -> Run:
    """`run_retest` on the caller's event loop."""
    return await _finish_async(jobs.retest(source, run=run, **flags), progress)


def resume_run(
    run: AnyPath, *, budget: Budget | None = None, progress: bool = True, **functions: Function
) -> Run:
    """Continue a run. `budget` is its new total. Hand in again any function that it was given."""
    return _finish(jobs.resume(run, budget=budget, **functions), progress)


async def resume_run_async(
    run: AnyPath, *, budget: Budget | None = None, progress: bool = True, **functions: Function
) -> Run:
    """`resume_run` on the caller's event loop."""
    return await _finish_async(jobs.resume(run, budget=budget, **functions), progress)


def estimate_audit(**flags: Unpack[Flags]) -> "Estimate":
    """What `--dry-run` shows: who would receive text, at what price, and the budget's reach."""
    return jobs.audit(**flags).estimate()


def _finish(job: Job, progress: bool) -> Run:
    return _concluded(job, job.run_here(console.say if progress else console.keep_quiet))


async def _finish_async(job: Job, progress: bool) -> Run:
    say = console.say if progress else console.keep_quiet
    return _concluded(job, await job.run_on_this_loop(say))


def _concluded(job: Job, ended: EngineEnded) -> Run:
    job.raise_if_it_never_began(ended)
    if jobs.interrupted(ended):
        raise KeyboardInterrupt(f"stopped; continue with sea_tui.resume_run({str(job.folder)!r})")
    job.raise_if_it_failed(ended)
    return Run(job.folder)
