"""People's decisions, in words."""

import time

from textual.content import Content

from sea_tui.audit.budget import describe_caps
from sea_tui.audit.events import Decided
from sea_tui.audit.state import Decision, RunState
from sea_tui.plain import one_line
from sea_tui.tui.widgets.lines import MUTED, safe_line
from sea_tui.wording import counted

_DONE = {
    "approve": "approved", "reject": "rejected", "edit": "edited", "prune": "pruned",
    "restore": "restored", "pin": "pinned", "unpin": "unpinned", "steer": "steered to",
    "budget": "set the budget to", "pause": "paused", "resume": "resumed", "stop": "asked to stop",
    "rename": "renamed", "dismiss": "dismissed", "fund": "sent more budget to",
    "grade": "regraded a reply to", "confirm": "asked to confirm",
}  # fmt: skip


def deed(state: RunState, decision: Decided, *, capital: bool = False) -> str:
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
    verb = _DONE[decision.action]
    if decision.action == "stop":
        verb = "stopping" if capital else verb
    return f"{verb.capitalize() if capital else verb} {subject}"


def signed(decision: Decision, what: str | None = None) -> Content:
    """Who, when and why."""
    event = decision.event
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(decision.at))
    line = safe_line(
        f"{what or _DONE[event.action].removesuffix(' to')} by {event.who}"
    ).append_text(f", {when}", MUTED)
    return line + safe_line(f": {event.text}") if event.text and event.targets else line


def _quoted(text: str) -> str:
    return f"“{Content(one_line(text[:200])).truncate(32, ellipsis=True).plain}”"
