"""A run's headline figures, the same on the screen, in `sea status` and in reports."""

from collections import Counter
from typing import Any, NamedTuple

from sea_tui.audit import team
from sea_tui.audit.blind import Sight, sight
from sea_tui.audit.control import fair_rate
from sea_tui.audit.mix import mix
from sea_tui.audit.rates import Rate, clustered, wilson
from sea_tui.audit.state import RunState
from sea_tui.wording import counted


class Point(NamedTuple):
    findings: int
    calls: int
    usd: float


def control_rate(state: RunState) -> Rate | None:
    """The one unbiased error rate: first askings missed, on the uniform sample."""
    return fair_rate(state, (node for node in state.nodes.values() if node.control), "wrong")


def decline_rate(state: RunState) -> Rate | None:
    """Open questions on the uniform sample that were declined, although the answer is there."""
    if state.settings.questions.ask != "open":
        return None
    return fair_rate(state, (node for node in state.nodes.values() if node.control), "declined")


def invention_rate(state: RunState) -> Rate | None:
    """Unanswerable questions that were answered all the same, at the first asking."""
    tallies = (node.tally for node in state.nodes.values())
    return clustered((tally.invented, tally.unanswerable) for tally in tallies)


def search_rate(state: RunState) -> Rate | None:
    """First askings missed outside the control arm. Inflated by design."""
    tallies = (node.tally for node in state.nodes.values() if node.pick.arm != "control")
    return clustered((tally.first_wrong, tally.first_scored) for tally in tallies)


def finding_rate(state: RunState) -> Rate | None:
    """Findings among decided questions. For a retest, the share that still fails."""
    tallies = (node.tally for node in state.nodes.values())
    return clustered((tally.findings, tally.findings + tally.known) for tally in tallies)


def not_reached(state: RunState) -> int:
    """A retest's questions that still lack an answer. If it has ended with any, it is partial."""
    waiting = state.todo if state.settings.retest else ()
    return sum(state.results[each].status == "undecided" for each in waiting)


def held_misses(state: RunState) -> str:
    """Why a survey has fewer findings than misses. Empty if it has not."""
    if not (held := state.tally.held):
        return ""
    return (
        f"{counted(held, 'more question')} missed once and not asked again, so not among the "
        "findings: a survey spends those calls on finding areas. The adaptive strategy asks "
        "every miss again"
    )


def pass_rate(state: RunState) -> float | None:
    """The share of written questions that the validity checks and the checker let through."""
    tally = state.tally
    current = tally.questions - tally.outdated
    return 1 - tally.invalid / current if current else None


def human_pass_rate(state: RunState, *, spot_checks: bool = False) -> Rate | None:
    """Approvals among reviewed questions, or only among those drawn at random."""
    approved, refused = state.tally.approved, state.tally.refused
    if spot_checks:
        drawn = (each for each in state.results.values() if team.spot_checked(state, each))
        reviews = Counter(each.review for each in drawn)
        approved, refused = reviews["approved"], reviews["rejected"]
    return wilson(approved, approved + refused) if approved + refused else None


def rejections(state: RunState) -> Counter[str]:
    current = (each for each in state.results.values() if not each.question.outdated)
    return Counter(each.reason for each in current if each.reason)


def findings_curve(state: RunState) -> list[Point]:
    """The spend at which each finding that still stands was made, from zero up to now."""
    made = sorted((each.calls_at, each.usd_at) for each in state.findings())
    points = [Point(count, calls, usd) for count, (calls, usd) in enumerate(made, 1)]
    return [
        Point(0, 0, 0.0),
        *points,
        Point(len(made), state.ledger.testee_calls, state.ledger.usd),
    ]


def seconds_left(state: RunState) -> float | None:
    """Until the first cap is reached, at the pace since the engine last started."""
    stint, ledger, caps = state.stint, state.ledger, state.caps
    elapsed = state.updated_at - stint.at
    paces = [
        (ledger.calls_left(caps), ledger.testee_calls - stint.calls),
        (ledger.usd_left(caps), ledger.usd - stint.usd),
    ]
    times = [left / used * elapsed for left, used in paces if used > 0 and left != float("inf")]
    return max(0.0, min(times)) if times and elapsed > 2 else None


def rate_fields(rate: Rate | None) -> dict[str, Any] | None:
    """A rate as it appears in JSON."""
    if rate is None:
        return None
    return {"rate": rate.value, "interval": [rate.low, rate.high], "count": int(rate.count)}


def _sight_fields(found: Sight | None) -> dict[str, Any] | None:
    if found is None:
        return None
    return {
        "right_with_picture": rate_fields(found.seeing),
        "right_without_picture": rate_fields(found.blind),
        "chance": found.chance,
    }


def review_fields(state: RunState) -> dict[str, Any]:
    """How far people have got. `findings` includes those that they rejected."""
    findings, agreement = team.flagged(state), team.agreement(state)
    spot_checks = human_pass_rate(state, spot_checks=True)
    return {
        "reviewers": state.settings.review.reviewers,
        "findings": team.standings(findings),
        "valid_share": rate_fields(team.valid_share(state)),
        "corrected": len(team.corrected(state)),
        "disputes": len(team.disputes(state)),
        "agreement": agreement._asdict() if agreement else None,
        "people": team.by_person(state),
        "spot_check": {
            "done": int(spot_checks.count) if spot_checks else 0,
            "target": team.spot_check_size(state),
            "passed": rate_fields(spot_checks),
        },
    }


def _generator_calls(state: RunState) -> int:
    """Every call to the generator's model, which by default does the checking too."""
    generator, checker, roles = state.settings.generator, state.settings.checker, state.ledger.roles
    same = checker and (checker.model, checker.base_url) == (generator.model, generator.base_url)
    return roles["generator"].calls + (roles["checker"].calls if same else 0)


def counts(state: RunState, engine_alive: bool) -> dict[str, Any]:
    """The part of `summary` that needs no estimate: what the run is, has spent and has found."""
    ledger, tally, settings = state.ledger, state.tally, state.settings
    orphans = ledger.orphans(engine_alive)
    orphaned_usd = sum(call.usd for call in orphans)
    return {
        "state": state.condition(engine_alive),
        "reason": state.ended.reason if state.ended else state.paused,
        "partial": not engine_alive and not_reached(state) > 0,
        "testee": settings.testee.model,
        "generator": settings.generator.model,
        "strategy": "retest" if settings.retest else settings.search.strategy,
        "rephrased": settings.generator.model != "cloze",
        "budget": {"usd": state.caps.usd, "calls": state.caps.calls},
        "spent_usd": round(ledger.usd + orphaned_usd, 12),
        "reserved_usd": round(ledger.reserved_usd - orphaned_usd, 12),
        "lost_calls": ledger.lost_calls + len(orphans),
        "lost_usd": round(ledger.lost_usd + orphaned_usd, 12),
        "batches": state.shipping.fields(ledger),
        "round_trips": state.shipping.trips,
        "unpriced": list(state.ready.unpriced) if state.ready else [],
        "testee_calls": ledger.testee_calls,
        "generator_calls": _generator_calls(state),
        "checker_calls": ledger.roles["checker"].calls,
        "step": state.step,
        "passages_tested": tally.tested,
        "questions": tally.questions,
        "findings": tally.findings,
        "control_findings": sum(
            node.tally.findings for node in state.nodes.values() if node.pick.arm == "control"
        ),
        "held_misses": tally.held,
        "known": tally.known,
        "rejected": tally.rejected,
        "set_aside": tally.outdated,
        "pending_review": tally.pending,
        "sources": tally.sources,
        "unscored": tally.unscored,
        "declined": tally.declined,
        "judge_calls": ledger.roles["judge"].calls,
        "ask": settings.questions.ask,
        "pass_rate": pass_rate(state),
        "rejections": dict(rejections(state).most_common()),
    }


def summary(state: RunState, engine_alive: bool) -> dict[str, Any]:
    """The fields of `sea status --json`."""
    return {
        **counts(state, engine_alive),
        "control_error": rate_fields(control_rate(state)),
        "search_error": rate_fields(search_rate(state)),
        "decline_rate": rate_fields(decline_rate(state)),
        "invention_rate": rate_fields(invention_rate(state)),
        "picture_check": _sight_fields(sight(state)),
        "kinds": [each._asdict() | {"error": rate_fields(each.error)} for each in mix(state)],
        "review": review_fields(state),
        "human_pass": rate_fields(human_pass_rate(state)),
    }
