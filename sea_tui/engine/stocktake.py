"""Takes stock of the base as an engine starts: what is in scope, and what has changed."""

from collections.abc import Sequence
from typing import NamedTuple

from sea_tui.audit import listing
from sea_tui.audit.events import Event, EvidenceChecked, PassageSkipped, Scoped
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Draft, Passage
from sea_tui.engine import unanswerable
from sea_tui.knowledge import evidence
from sea_tui.knowledge.base import KnowledgeBase


class _Held(NamedTuple):
    id: str
    passage: Passage
    draft: Draft


class Stocktake:
    """It copies what it needs of the state, so `events` can run on another thread."""

    def __init__(self, state: RunState) -> None:
        self._stamp = state.scope.stamp if state.scope else None
        questions = [result.question for result in state.results.values()]
        self._outdated = {each.id for each in questions if each.outdated}
        self._held = [
            _Held(each.id, state.nodes[each.passage].pick.passage, each.draft)
            for each in questions
            if each.grounded and each.draft.evidence and (each.vouched or not each.flaw)
        ]
        self._waiting = [each for each in state.unwritten if not state.nodes[each].pick.drafts]

    def events(self, base: KnowledgeBase, scope: KnowledgeBase | None) -> list[Event]:
        """A retest has no `scope`."""
        stamp = base.stamp
        if stamp == self._stamp:
            return []
        gone = _gone(base, self._held)
        events: list[Event] = [] if set(gone) == self._outdated else [EvidenceChecked(gone)]
        if scope is not None:
            events.append(_scoped(scope, stamp))
            events += [PassageSkipped(each) for each in self._waiting if scope.get(each) is None]
        return events


def _scoped(scope: KnowledgeBase, stamp: str) -> Scoped:
    documents = scope.manifest.documents
    packed = listing.pack(scope.pages()) if documents <= listing.MOST_LISTED else b""
    return Scoped(stamp, documents, len(scope), packed)


def _gone(base: KnowledgeBase, held: Sequence[_Held]) -> tuple[str, ...]:
    quotes = evidence.gone(
        base, ((each.passage, each.draft.evidence) for each in held if each.draft.answerable)
    )
    return tuple(
        id
        for id, passage, draft in held
        if (
            (passage, draft.evidence) in quotes
            if draft.answerable
            else unanswerable.may_now_be_answered(base, draft, passage.title)
        )
    )


def ran_out(state: RunState) -> str:
    """Why an audit has ended with budget to spare."""
    reason = "the knowledge base has run out of passages"
    if not state.tally.tested:
        return f"{reason}, and none gave a usable question"
    if state.scope is None:
        return reason
    pages = listing.unpack(state.scope.listing)
    place = listing.finder(pages)
    asked = {
        place(state.passage_of(each))
        for each in state.results.values()
        if each.askings and each.status != "rejected"
    }
    if not pages or not (silent := len(pages) - len(asked - {None})):
        return reason
    return f"{reason}; {silent:,} of {len(pages):,} pages got no question (`sea pages` lists them)"
