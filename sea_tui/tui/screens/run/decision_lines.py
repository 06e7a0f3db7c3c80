"""People's decisions, in words."""

import time

from textual.content import Content

from sea_tui.audit.budget import describe_caps
from sea_tui.audit.events import Decided
from sea_tui.audit.state import Decision, RunState
from sea_tui.audit.team import is_secret
from sea_tui.plain import one_line
from sea_tui.tui.widgets.lines import MUTED, safe_line
from sea_tui.wording import counted

_DONE = {
    "approve": "approved", "reject": "rejected", "edit": "edited", "prune": "pruned",
    "restore": "restored", "pin": "pinned", "unpin": "unpinned", "steer": "steered to",
    "budget": "set the budget to", "pause": "paused", "resume": "resumed", "stop": "asked to stop",
    "rename": "renamed", "dismiss": "dismissed", "fund": "sent more budget to",
    "grade": "regraded a reply to", "confirm": "asked to confirm", "reask": "asked again",
}  # fmt: skip


def verb(state: RunState, decision: Decided, viewer: str = "") -> str:
    """What was done, as far as `viewer` may know it."""
    if viewer and is_secret(state, decision, viewer):
        return "judged"
    if decision.scope == "final":
        return f"settled and {_DONE[decision.action]}"
    return _DONE[decision.action]


def deed(state: RunState, decision: Decided, viewer: str = "", *, capital: bool = False) -> str:
    """What was done, and to what."""
    targets = decision.targets
    if decision.caps:
        subject = describe_caps(decision.caps)
    elif not targets:
        subject = _quoted(decision.text) if decision.text else "the audit"
        subject = "the leads" if decision.action == "confirm" else subject
    elif trail := state.inquiry.trails.get(targets[0]):
        subject = _quoted(trail.renamed or trail.name)
    elif targets[0] in state.results:
        stem = state.results[targets[0]].draft.stem
        subject = _quoted(stem) if len(targets) == 1 else counted(len(targets), "question")
    else:
        node = state.nodes.get(targets[0])
        subject = _quoted(node.title) if node else "a passage"
        if len(targets) > 1:
            subject += f" and {len(targets) - 1:,} below it"
    done = "stopping" if decision.action == "stop" and capital else verb(state, decision, viewer)
    return f"{done.capitalize() if capital else done} {subject}"


def signed(
    state: RunState, decision: Decision, viewer: str = "", *, whole: bool = False
) -> Content:
    """Who, when and why. The `whole` of it also says to what."""
    event = decision.event
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(decision.at))
    what = deed(state, event, viewer) if whole else verb(state, event, viewer).removesuffix(" to")
    what += " with its passage" * (event.scope == "passage" and not whole)
    line = safe_line(f"{what} by {event.who}").append_text(f", {when}", MUTED)
    if viewer and is_secret(state, event, viewer):
        return line.append_text(" (hidden until you give your verdict)", MUTED)
    return line + safe_line(f": {event.text}") if event.text and event.targets else line


def _quoted(text: str) -> str:
    return f"“{Content(one_line(text[:200])).truncate(32, ellipsis=True).plain}”"
