"""Notices the method's known failures: faults that must halt a run, and warnings."""

from collections import Counter
from itertools import islice

from sea_tui.audit.blind import sight
from sea_tui.audit.node import Node
from sea_tui.audit.rates import wilson
from sea_tui.audit.settings import CLOZE
from sea_tui.audit.state import RunState
from sea_tui.audit.values import LETTERS

MOST_BARREN = 20
MOST_UNREADABLE_CHECKS = 15
_FREE_PATIENCE = 25
_WINDOW = 40  # askings or passages

_REMEDIES = {
    "cut off": "raise max_tokens under [testee]; a reasoning model may need thousands",
    "empty": "raise max_tokens under [testee]; reasoning may be using all of it",
    "call failed": "check the endpoint with `sea doctor`",
}
_MORE_PROSE = "another generator or a knowledge base with more prose"
_UNREADABLE = "see the replies with `sea export`; a system_prompt that asks for one letter may help"
_UNGRADABLE = "see the replies with `sea export`; a [judge] model can grade what sea alone cannot"


def barren(state: RunState) -> str | None:
    reasons = state.stint.barren
    # Once `cloze` has shown that it suits the base, its barren stretches cost nothing.
    free = state.settings.generator.model == CLOZE and state.tally.questions > state.tally.invalid
    if len(reasons) < MOST_BARREN * (_FREE_PATIENCE if free else 1):
        return None
    pictures = state.settings.questions.pictures
    remedy = "a generator that sees pictures" if pictures else _MORE_PROSE
    return (
        f"{len(reasons)} passages in a row gave no usable question "
        f"(mostly: {Counter(reasons).most_common(1)[0][0]}); "
        f"try {remedy}"
    )


def unreadable(state: RunState, least: int = 20) -> str | None:
    """Why the run should pause, if most recent replies cannot be scored."""
    stint = state.stint
    for role, count in (("checker", stint.unreadable_checks), ("judge", stint.unreadable_rulings)):
        if count >= MOST_UNREADABLE_CHECKS:
            return (
                f"the {role}'s last {count} replies were unreadable, so no miss can become a "
                f"finding; raise max_tokens under [{role}] or check its endpoint"
            )
    recent = state.stint.recent[-_WINDOW:]
    notes = [each.note for each in recent if each.note]
    if len(recent) < least or len(notes) <= len(recent) / 2:
        return None
    cause = Counter(notes).most_common(1)[0][0]
    otherwise = _UNGRADABLE if state.settings.asks_openly else _UNREADABLE
    remedy = next((text for key, text in _REMEDIES.items() if key in cause), otherwise)
    return f"{len(notes)} of the last {len(recent)} replies were unscored ({cause}): {remedy}"


def warnings(state: RunState) -> dict[str, str]:
    """The warnings that hold now, by kind. Cheap enough to call at every frame."""
    tested = (node for node in reversed(state.nodes.values()) if node.outcome)
    latest = list(islice(tested, 3 * _WINDOW))
    found = {"faults": _failing(state), "letter": _stuck(state), "declining": _declining(state)}
    if not state.settings.retest:
        found |= {
            "chance": _near_chance(state),
            "pass rate": _falling_pass_rate(state),
            "plateau": _plateau(state, latest),
            "collapse": _collapse(latest[:_WINDOW]),
            "picture": seen.doubt if (seen := sight(state)) else None,
        }
    return {kind: text for kind, text in found.items() if text}


def _failing(state: RunState) -> str | None:
    """A small budget can go on retries before the engine would give up and name the cause."""
    spend, ended = state.ledger.roles["testee"], state.ended
    if not ended or ended.ending == "failed" or spend.faults <= spend.calls / 2:
        return None
    return f"{spend.faults:,} of {spend.calls:,} testee calls failed; the last: {spend.last_fault}"


def _stuck(state: RunState) -> str | None:
    positions = [each.position for each in state.stint.recent if each.position is not None]
    if len(positions) < _WINDOW:
        return None
    position, count = Counter(positions).most_common(1)[0]
    if count < 0.6 * len(positions):
        return None
    return (
        f"the testee is stuck on one letter: {LETTERS[position]} in {count / len(positions):.0%} "
        "of recent replies, so its misses say little about what it knows"
    )


def _declining(state: RunState) -> str | None:
    declined, calls = state.tally.declined, state.ledger.testee_calls
    if declined < _WINDOW or declined < 0.8 * calls:
        return None
    return (
        f"the testee declines almost everything: {declined:,} of {calls:,} askings; "
        "check that it can reach the documents that it answers from"
    )


def _near_chance(state: RunState) -> str | None:
    if state.settings.asks_openly:
        return None
    # The search lowers accuracy on purpose, so only blind picks can show this.
    blind = (node for node in state.nodes.values() if node.pick.arm in ("control", "random"))
    tallies = [node.tally for node in islice(blind, 5 * _WINDOW)]
    scored = sum(tally.first_scored for tally in tallies)
    right = scored - sum(tally.first_wrong for tally in tallies)
    if scored < 30 or right / scored > 0.36:
        return None
    return (
        f"the testee is near chance: {right / scored:.0%} right on random passages, where "
        "guessing gives 25%, so findings may be guesses rather than gaps"
    )


def _falling_pass_rate(state: RunState) -> str | None:
    current = (each for each in reversed(state.results.values()) if not each.question.outdated)
    recent = list(islice(current, 100))
    if len(recent) < _WINDOW:
        return None
    passed = wilson(sum(not each.reason for each in recent), len(recent))
    overall = 1 - state.tally.invalid / state.tally.questions
    if passed.value >= 0.5 and passed.high >= overall - 0.05:
        return None
    reason = Counter(each.reason for each in recent if each.reason).most_common(1)[0][0]
    return (
        f"the pass rate has fallen to {passed.value:.0%} of recent questions "
        f"({overall:.0%} overall); mostly: {reason}"
    )


def _plateau(state: RunState, latest: list[Node]) -> str | None:
    """A survey lets most misses wait, and asks where it expects none, so it makes few findings."""
    if len(latest) < 3 * _WINDOW or state.settings.search.method.surveys:
        return None
    recent = sum(node.tally.findings for node in latest[: 2 * _WINDOW])
    expected = 2 * _WINDOW * state.tally.findings / state.tally.tested
    if recent and recent >= expected / 3:
        return None
    return (
        f"the search has reached a plateau: {recent} findings in the last {2 * _WINDOW} "
        "passages; steer it to a new topic, or stop"
    )


def _collapse(latest: list[Node]) -> str | None:
    if len(latest) < _WINDOW or latest[0].pick.passage.picture:  # many pictures share a label
        return None
    title, count = Counter(node.title for node in latest).most_common(1)[0]
    if count <= len(latest) / 2:
        return None
    return (
        f"the search has collapsed onto one document: {count} of the last {len(latest)} passages "
        f"are from “{title}”; prune its branch"
    )
