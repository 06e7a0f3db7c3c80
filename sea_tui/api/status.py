"""A run's state and headline figures, as data and in words."""

import time
from typing import Any

from sea_tui.audit import figures, health
from sea_tui.audit.budget import describe_caps, dollars
from sea_tui.audit.rates import Rate
from sea_tui.audit.state import RunState
from sea_tui.plain import one_line
from sea_tui.store.run import Run


def fields(run: Run, engine_alive: bool) -> dict[str, Any]:
    state = run.state
    return {
        "name": run.name,
        "folder": str(run.folder),
        "started": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(state.started_at)),
        **figures.summary(state, engine_alive),
        "warnings": list(health.warnings(state).values()),
    }


def rows(run: Run, engine_alive: bool) -> list[tuple[str, str]]:
    """The same in words, each with a label."""
    state, tally = run.state, run.state.tally
    told = figures.summary(state, engine_alive)
    spent = f"{told['testee_calls']:,} testee calls, {dollars(told['spent_usd'])}"
    if told["unpriced"]:
        spent += f" (no price known for the {' or '.join(told['unpriced'])})"
    if told["lost_calls"]:
        spent += f"; {told['lost_calls']} calls were cut off"
    if told["lost_usd"]:
        spent += f" and charged {dollars(told['lost_usd'])}"
    rejections = ", ".join(f"{count} {reason}" for reason, count in told["rejections"].items())
    unrephrased = "" if told["rephrased"] else " (cloze: askings differ in option order only)"
    labelled = [
        ("run", f"{run.name}: {told['testee']}, {told['strategy']}, generator {told['generator']}"),
        ("state", told["state"] + (f": {told['reason']}" if told["reason"] else "")),
        ("spent", f"{spent}; budget {describe_caps(state.caps)}"),
        ("tested", f"{tally.tested:,} passages, {tally.questions:,} questions"),
        ("findings", f"{tally.findings:,}{unrephrased}"),
        ("sources", "" if state.settings.retest else f"{tally.sources:,}"),
        ("unscored", f"{tally.unscored:,} askings"),
        ("rejected", rejections),
        ("to review", f"{tally.pending:,}" if tally.pending else ""),
        *_rates(state),
        *(("warning", warning) for warning in health.warnings(state).values()),
    ]
    return [(label, one_line(text)) for label, text in labelled if text]


def _rates(state: RunState) -> list[tuple[str, str]]:
    def told(rate: Rate | None, of: str) -> str:
        if rate is None:
            return ""
        return f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%}) of {rate.count:,.0f} {of}"

    human = ("human pass", told(figures.human_pass_rate(state), "reviewed"))
    if state.settings.retest:
        return [("still fail", told(figures.finding_rate(state), "decided findings")), human]
    return [
        ("error rate", told(figures.control_rate(state), "questions on random passages")),
        ("search rate", told(figures.search_rate(state), "questions; inflated by design")),
        human,
    ]
