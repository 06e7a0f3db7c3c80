"""What people's verdicts on one question add up to. Every verdict is kept."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sea_tui.audit.events import Decided

# `unseen` was approved only with the rest of its passage; `partial` awaits another reviewer.
Standing = Literal["unreviewed", "partial", "disputed", "verified", "unseen", "rejected"]


class Consensus(NamedTuple):
    standing: Standing = "unreviewed"
    decision: int | None = None  # the verdict that speaks for the rest, once there is an outcome
    voters: tuple[str, ...] = ()  # who judged this very question, and not just its passage
    wanted: int = 1
    looked_at: bool = False  # it has an outcome, and from people who read this very question


def consensus(verdicts: Iterable[tuple[int, Decided]]) -> Consensus:
    """`verdicts` are the approvals and rejections in force, oldest first, with their ids.

    A person's latest replaces their earlier one. A settlement stands until it is settled anew.
    A verdict on a whole passage gives way to any on the question itself. Nothing is in dispute
    until all the verdicts are in, since that would tell the last reviewer what the others said.
    """
    votes: dict[str, tuple[int, Decided]] = {}
    settled: tuple[int, Decided] | None = None
    wanted = 1
    for id, event in verdicts:
        wanted = max(wanted, event.wanted)
        if event.scope == "":  # stored when the last verdict was the only one
            votes.clear()
        if event.scope == "final" or (settled and settled[1].who == event.who):
            settled = id, event
        votes.pop(event.who, None)
        votes[event.who] = id, event
    if not votes:
        return Consensus()
    seen = [vote for vote in votes.values() if vote[1].scope != "passage"]
    counted = [settled] if settled else seen or list(votes.values())
    id, latest = counted[-1]
    voters = tuple(event.who for _, event in seen)
    split = len({event.action for _, event in counted}) > 1
    if split and len(counted) >= wanted:
        return Consensus("disputed", None, voters, wanted)
    alike = sum(each.action == latest.action for _, each in votes.values())
    if split or (not settled and alike < wanted):
        return Consensus("partial", None, voters, wanted)
    looked_at = bool(settled) or len(seen) >= wanted
    approved: Standing = "verified" if looked_at else "unseen"
    standing = approved if latest.action == "approve" else "rejected"
    return Consensus(standing, id, voters, wanted, looked_at)
