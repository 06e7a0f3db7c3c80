"""Audits, retests and resumes that run in the caller's own process."""

from typing import TYPE_CHECKING, Literal, Unpack, overload

from sea_tui import console
from sea_tui.api import jobs
from sea_tui.api.jobs import Job
from sea_tui.api.reasking import ask_again
from sea_tui.api.retesting import RetestFlags
from sea_tui.api.run import Run
from sea_tui.api.settings import Budget, Flags, Function, table_of
from sea_tui.store.locations import AnyPath

if TYPE_CHECKING:
    from sea_tui.models.estimate import Estimate


@overload
def run_audit(
    *, run: AnyPath | None = None, progress: bool = True, **flags: Unpack[Flags]
) -> Run: ...
@overload
def run_audit(
    *, dry_run: bool, run: AnyPath | None = None, progress: bool = True, **flags: Unpack[Flags]
) -> "Run | Estimate": ...
def run_audit(
    *,
    dry_run: bool = False,
    run: AnyPath | None = None,
    progress: bool = True,
    **flags: Unpack[Flags],
) -> "Run | Estimate":
    """Audit a model until the budget is reached, and give the run.

    The keywords are the flags of `sea audit`, such as `kb`, `testee`, `generator`, `budget`,
    `strategy`, `review` and `seed`. `testee` may be a function from a prompt to a reply,
    `config` is a file or a dict, and `run` is the folder to keep the run in. With
    `dry_run` it gives only who would receive text, at what price, and the budget's reach.
    """
    job = jobs.audit(run=run, **flags)
    return job.estimate() if dry_run else _finish(job, progress)


async def run_audit_async(
    *, run: AnyPath | None = None, progress: bool = True, **flags: Unpack[Flags]
) -> Run:
    """`run_audit` on the caller's event loop, where an async testee is awaited too."""
    return await _finish_async(jobs.audit(run=run, **flags), progress)


@overload
def run_retest(
    source: AnyPath,
    /,
    *,
    run: AnyPath | None = None,
    progress: bool = True,
    **flags: Unpack[RetestFlags],
) -> Run: ...
@overload
def run_retest(
    source: AnyPath, /, *, dry_run: bool, run: AnyPath | None = None, **flags: Unpack[RetestFlags]
) -> "Run | Estimate": ...
def run_retest(
    source: AnyPath,
    /,
    *,
    dry_run: bool = False,
    run: AnyPath | None = None,
    progress: bool = True,
    **flags: Unpack[RetestFlags],
) -> "Run | Estimate":
    """Ask a run's findings again, or a file's questions, as a new run.

    It takes the flags of `sea retest`, and raises `GateFailed` if it has a gate and fails it.
    """
    job = _retest(source, run, flags)
    return job.estimate() if dry_run else _finish(job, progress)


async def run_retest_async(
    source: AnyPath,
    /,
    *,
    run: AnyPath | None = None,
    progress: bool = True,
    **flags: Unpack[RetestFlags],
) -> Run:
    """`run_retest` on the caller's event loop."""
    return await _finish_async(_retest(source, run, flags), progress)


def resume_run(
    run: AnyPath,
    *,
    budget: Budget | None = None,
    reworded: bool = False,
    progress: bool = True,
    **functions: Function,
) -> Run:
    """Continue a run. `budget` is its new total. Hand in again any function that it was given.

    With `reworded`, only the questions that people reworded are asked, for the calls they need.
    """
    return _finish(_resume(run, budget, reworded, functions), progress)


async def resume_run_async(
    run: AnyPath,
    *,
    budget: Budget | None = None,
    reworded: bool = False,
    progress: bool = True,
    **functions: Function,
) -> Run:
    """`resume_run` on the caller's event loop."""
    return await _finish_async(_resume(run, budget, reworded, functions), progress)


def _retest(source: AnyPath, run: AnyPath | None, flags: RetestFlags) -> Job:
    """A run that this process made still knows the functions that were its testee and judge."""
    table = table_of({"config": flags.get("config")})
    known = source.functions if isinstance(source, Run) else {}
    roles: tuple[Literal["testee", "judge"], ...] = ("testee", "judge")
    for role in roles:
        if "model" not in table.get(role, {}) and flags.get(role) is None:
            flags[role] = known.get(role)
    return jobs.retest(source, run=run, **flags)


def _resume(
    run: AnyPath, budget: Budget | None, reworded: bool, functions: dict[str, Function]
) -> Job:
    known = run.functions.items() if isinstance(run, Run) else ()
    resume = ask_again if reworded else jobs.resume
    return resume(run, budget=budget, **{str(role): each for role, each in known} | functions)


def _finish(job: Job, progress: bool) -> Run:
    ended = job.run_here(console.say if progress else console.keep_quiet)
    return Run(job.conclude(ended), job.functions)


async def _finish_async(job: Job, progress: bool) -> Run:
    ended = await job.run_on_this_loop(console.say if progress else console.keep_quiet)
    return Run(job.conclude(ended), job.functions)
