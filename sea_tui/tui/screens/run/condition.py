"""A run's condition, and what its watcher must not miss."""

import time
from collections.abc import Mapping

from textual.content import Content

from sea_tui.audit.budget import dollars
from sea_tui.audit.rates import Rate
from sea_tui.audit.state import RunState
from sea_tui.tui.screens.run.watch import Watch
from sea_tui.tui.widgets.lines import BAD, WARNING, safe
from sea_tui.wording import counted, duration


def interval(rate: Rate) -> str:
    return f"{rate.value:.0%}" + f" ({rate.low * 100:.0f}–{rate.high:.0%})" * (rate.low < rate.high)


def reviewed(standings: Mapping[str, int]) -> str:
    """What people made of some findings; nothing until they have begun."""
    if sum(standings.values()) == standings.get("unreviewed", 0):
        return ""
    now = (name for name in ("verified", "disputed", "unreviewed") if standings[name])
    rejected = f"{standings['rejected']:,} rejected" * bool(standings["rejected"])
    return "; ".join(filter(None, [", ".join(f"{standings[e]:,} {e}" for e in now), rejected]))


def tests_leads(state: RunState) -> bool:
    """Whether its leads are in its log. Any other run has only clusters of findings."""
    surveys = state.settings.search.method.surveys and not state.settings.retest
    return surveys or state.inquiry.design is not None or bool(state.inquiry.trails)


def activity(watch: Watch) -> str:
    """What the engine is waiting for, so that a wait never looks like a hang."""
    state = watch.state
    if not watch.alive:
        return ""
    if state.stopping:
        return "stopping, once the calls in flight are back"
    text, until = (state.activity.text, state.activity.until) if state.activity else ("", None)
    if (left := (until or 0) - time.time()) > 0:
        return f"{duration(left)} · {text}"
    return state.shipping.awaited(time.time()) or text


def halt(watch: Watch, resume_key: str = "", budget_key: str = "") -> Content | None:
    """Why the run is not going on, in full, and the key that gets it going."""
    state = watch.state
    if watch.trouble:
        return safe(watch.trouble, BAD)
    reason, remedy, style = state.ended.reason if state.ended else "", f"{resume_key} resumes", ""
    match watch.condition:
        case "running":
            return None
        case "paused":
            reason, style = (state.paused or "").removeprefix("paused "), WARNING
            reason = reason if reason.startswith("by ") else f"itself: {reason}"
            text = f"Paused {reason}"
        case "interrupted":
            text, style = "Interrupted: the engine died; nothing recorded is lost", BAD
        case "failed":
            text, style = f"Failed: {reason}", BAD
        case "stopped":
            text = reason.capitalize() if reason.startswith("stopped") else f"Stopped: {reason}"
        case "finished":
            reason = reason.replace("the budget is reached: all", "all")
            text, remedy = f"Finished: {reason}", f"{budget_key} raises the budget"
    line = safe(text.rstrip(":. "), style)
    return (
        line.append_text(f" · {remedy}", "bold") if resume_key and not watch.run.read_only else line
    )


def cautions(watch: Watch) -> list[str]:
    """What is amiss with its money or its folder."""
    state = watch.state
    ledger, notes = state.ledger, []
    if watch.run.folder != watch.first_folder:
        notes.append(f"the run's folder was renamed, and is now {watch.run.folder}")
    if state.shipping.out and not watch.alive:
        notes.append(state.shipping.left_out(ledger))
    orphans = ledger.orphans(watch.alive)
    if lost := ledger.lost_calls + len(orphans):
        usd = ledger.lost_usd + sum(call.usd for call in orphans)
        charge = f", {dollars(usd)}" if usd else ""
        notes.append(f"{counted(lost, 'call')} cut off by a crash, and charged in full{charge}")
    if state.ready and state.ready.unpriced:
        roles = " or the ".join(state.ready.unpriced)
        notes.append(f"no price is known for the {roles}, so its cost is not counted")
    if ledger.overshoot_usd > 1e-9:
        notes.append(f"an endpoint billed {dollars(ledger.overshoot_usd)} more than was reserved")
    return notes
