"""Testing the leads of a run that has ended, whatever its strategy, on fresh questions."""

from pathlib import Path

from sea_tui.api import jobs
from sea_tui.api.settings import Budget, Function, caps_of
from sea_tui.audit.events import BatchPlanned, Decided, LeadStep
from sea_tui.audit.settings import Caps
from sea_tui.audit.state import RunState
from sea_tui.console import keep_quiet
from sea_tui.errors import BadInput
from sea_tui.store.locations import AnyPath
from sea_tui.store.run import Run

_AMPLE = 20_000  # calls, where only dollars are given and the run has a cap on calls too


def confirm(run: AnyPath, /, *, budget: Budget | None, **passed: Function) -> jobs.Job:
    """`budget` is on top of what the run has spent. It ends early once every lead is tested."""
    extra = caps_of(budget)
    if extra is None:
        raise BadInput("--confirm asks new questions, so it needs --budget, such as 500calls")
    with Run.open(run, read_only=True) as ended:
        state = ended.state
    if state.settings.retest:
        raise BadInput("a retest has no search of its own; confirm the leads of the audit")
    job = jobs.resume(ended.folder, budget=_raised(state, extra), **passed)
    return job.only_to(lambda now, who: [_clusters_as_leads(now), Decided("confirm", who)])


def start(run: AnyPath, budget: Budget) -> Path:
    """Detach `confirm`. It clusters the findings first, so a screen runs it through `apart`."""
    return confirm(run, budget=budget).detach()


def _raised(state: RunState, extra: Caps) -> Caps:
    """A cap on dollars never rises unless dollars are given."""
    calls = _AMPLE if extra.calls is None and state.caps.calls is not None else extra.calls
    return Caps(
        None if extra.usd is None else state.ledger.usd + extra.usd,
        None if calls is None else state.ledger.testee_calls + calls,
    )


def _clusters_as_leads(state: RunState) -> BatchPlanned:
    from sea_tui.analysis import atlas
    from sea_tui.analysis.areas import find_areas

    untested = (
        each for each in find_areas(state, atlas.survey(state, keep_quiet)) if not each.lead
    )
    steps = (
        LeadStep(
            f"a{number}",
            source=area.findings[0].passage,
            name=area.name,
            members=tuple(node.id for node in area.nodes),
        )
        for number, area in enumerate(untested, len(state.inquiry.trails) + 1)
    )
    return BatchPlanned(state.step, (), leads=tuple(steps))
