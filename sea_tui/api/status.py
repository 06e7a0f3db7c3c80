"""A run's state and headline figures, as data and in words."""

import time
from typing import Any

from sea_tui.analysis import gate
from sea_tui.audit import figures, health, team
from sea_tui.audit.blind import sight
from sea_tui.audit.budget import describe_caps, dollars
from sea_tui.audit.mix import Kind, mix
from sea_tui.audit.rates import Rate
from sea_tui.audit.state import RunState
from sea_tui.plain import one_line
from sea_tui.store.run import Run
from sea_tui.wording import counted


def fields(run: Run, engine_alive: bool) -> dict[str, Any]:
    state = run.state
    return {
        "name": run.name,
        "folder": str(run.folder),
        "started": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(state.started_at)),
        **figures.summary(state, engine_alive),
        "gate": gate.judge(state).fields() if state.settings.retest else None,
        "warnings": list(health.warnings(state).values()),
    }


def rows(run: Run, engine_alive: bool) -> list[tuple[str, str]]:
    """The same in words, each with a label."""
    state, tally = run.state, run.state.tally
    told = figures.counts(state, engine_alive)
    spent = f"{told['testee_calls']:,} testee calls, {dollars(told['spent_usd'])}"
    if told["unpriced"]:
        spent += f" (no price known for the {' or '.join(told['unpriced'])})"
    if told["lost_calls"]:
        spent += f"; {told['lost_calls']} calls were cut off"
    if told["lost_usd"]:
        spent += f" and charged {dollars(told['lost_usd'])}"
    rejections = ", ".join(f"{count} {reason}" for reason, count in told["rejections"].items())
    unrephrased = "" if told["rephrased"] else " (cloze: askings differ in option order only)"
    aside = f"{counted(tally.outdated, 'question')}, whose evidence has gone from the documents"
    labelled = [
        ("run", f"{run.name}: {told['testee']}, {told['strategy']}, generator {told['generator']}"),
        ("state", state_of(told) + (f": {told['reason']}" if told["reason"] else "")),
        ("spent", f"{spent}; budget {describe_caps(state.caps)}"),
        ("batches", batches(state, engine_alive)),
        ("tested", f"{tally.tested:,} passages, {tally.questions:,} questions"),
        ("findings", f"{tally.findings:,}{unrephrased}"),
        ("missed", figures.held_misses(state)),
        ("sources", "" if state.settings.retest else f"{tally.sources:,}"),
        ("unscored", f"{tally.unscored:,} askings"),
        ("declined", f"{tally.declined:,} askings" if tally.declined else ""),
        ("rejected", rejections),
        ("set aside", aside if tally.outdated else ""),
        ("to review", f"{tally.pending:,}" if tally.pending else ""),
        *_rates(state),
        ("picture", seen.words if (seen := sight(state)) else ""),
        *(_gate_rows(state, engine_alive) if state.settings.retest else ()),
        ("kinds", "; ".join(_kind(each) for each in mix(state))),
        *review_rows(state),
        *(("warning", warning) for warning in health.warnings(state).values()),
    ]
    return [(label, one_line(text)) for label, text in labelled if text]


def batches(state: RunState, engine_alive: bool) -> str:
    """What is out at a provider."""
    shipping = state.shipping
    return shipping.awaited(time.time()) if engine_alive else shipping.left_out(state.ledger)


def state_of(told: dict[str, Any]) -> str:
    """From a run's `fields`."""
    return f"{told['state']} (partial)" if told.get("partial") else str(told["state"])


def _gate_rows(state: RunState, engine_alive: bool) -> list[tuple[str, str]]:
    judged = gate.judge(state)
    rows = [("outcome", judged.tally)]
    if judged.passed is not None and not engine_alive:
        rows.append(("gate", "passed" if judged.passed else "FAILED"))
        rows += [("", f"· {each}") for each in (*judged.failures, *judged.remarks)]
    return rows


def _told(rate: Rate | None, of: str) -> str:
    if rate is None:
        return ""
    interval = f" ({rate.low:.1%} to {rate.high:.1%})" * (rate.low < rate.high)
    return f"{rate.value:.1%}{interval} of {rate.count:,.0f} {of}"


def _rates(state: RunState) -> list[tuple[str, str]]:
    invented = ("invents", _told(figures.invention_rate(state), "unanswerable questions"))
    if state.settings.retest:
        wrong = _told(figures.finding_rate(state), "questions that it got right or wrong")
        return [("still fail", wrong), invented]
    return [
        ("error rate", _told(figures.control_rate(state), "questions on random passages")),
        ("declines", _told(figures.decline_rate(state), "questions on random passages")),
        invented,
        ("search rate", _told(figures.search_rate(state), "questions that the search chose")),
    ]


def _kind(kind: Kind) -> str:
    return f"{kind.kind} {kind.share:.0%} of questions, {kind.error.value:.0%} missed"


def review_rows(state: RunState, viewer: str = "") -> list[tuple[str, str]]:
    """How far people have got. Unless it is for a `viewer`, nothing until one of them has begun."""
    people, agreement = team.by_person(state, viewer), team.agreement(state)
    if not people and not viewer:
        return []
    findings = team.flagged(state)
    counts = team.standings(findings)
    if corrected := len(team.corrected(state)):
        counts["corrected"] = corrected
    standings = ", ".join(f"{count:,} {name}" for name, count in counts.items())
    found = counted(len(findings) + corrected, "finding")
    target = f"the target is {team.spot_check_size(state):,}"
    spot_check = _told(figures.human_pass_rate(state, spot_checks=True), "drawn at random passed")
    rows = [
        ("reviewed", f"{standings}, of {found} before review"),
        ("valid share", _told(team.valid_share(state), "reviewed findings")),
        ("human pass", _told(figures.human_pass_rate(state), "reviewed questions")),
        ("spot check", f"{spot_check or 'none yet'}; {target}"),
    ]
    if agreement:
        kappa = (
            "no κ, as nobody's verdicts vary"
            if agreement.kappa is None
            else f"κ {agreement.kappa:.2f}"
        )
        shared = counted(agreement.questions, "shared question")
        rows.append(("agreement", f"{agreement.observed:.0%} on {shared}; {kappa}"))
    for who, counts in people.items():
        done = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
        rows.append(("reviewer", f"{who}: {done}"))
    return [(label, one_line(text)) for label, text in rows if text]
