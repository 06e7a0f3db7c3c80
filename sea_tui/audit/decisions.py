"""Turns what a person wants into a valid decision, for the screen and `sea ctl` alike."""

from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from msgspec.structs import replace

from sea_tui.audit.budget import describe_caps
from sea_tui.audit.events import Decided, Ruling, Undone
from sea_tui.audit.leads.view import leads_of
from sea_tui.audit.question import Question
from sea_tui.audit.result import CANNOT_TELL
from sea_tui.audit.settings import Caps
from sea_tui.audit.state import RunState
from sea_tui.audit.team import verdicts_on
from sea_tui.audit.values import LETTERS, Draft
from sea_tui.errors import BadInput
from sea_tui.wording import counted

FUNDED = 50
MOST_FUNDED = 100_000
LONGEST_NAME = 120


class Clash(BadInput):
    """A colleague has changed the same part of a question."""


def _resolve(known: Mapping[str, object], given: str, kind: str) -> str:
    """An id, from itself or from a prefix that only it has."""
    if given in known:
        return given
    matches = [each for each in known if each.startswith(given)] if len(given) >= 4 else []
    if len(matches) != 1:
        problem = f"more than one {kind} starts with" if matches else f"this run has no {kind}"
        raise BadInput(f"{problem} {given!r}; `sea export RUN --format jsonl` lists the ids")
    return matches[0]


def _require_askable(draft: Draft, question: Question) -> None:
    options = {option.strip().casefold() for option in draft.options} - {""}
    if not draft.stem.strip():
        raise BadInput("a question cannot be empty")
    if draft.ask == "open":
        if len(options) != len(draft.options):
            raise BadInput("the answer cannot be empty, nor one of the wrong answers")
    else:
        wanted = 4 if question.flaw else len(question.original.options)
        if len(draft.options) != wanted or len(options) != wanted:
            count = "four" if wanted == 4 else wanted
            raise BadInput(f"a question needs {count} different options; edit it first")
    if draft.options and not draft.answer:
        raise BadInput(f"the key must be a letter from A to {LETTERS[len(draft.options) - 1]}")


def review(
    state: RunState,
    who: str,
    action: Literal["approve", "reject"],
    ids: Sequence[str],
    reason: str = "",
    *,
    spot_check: bool = False,
    settle: bool = False,
) -> Decided:
    """One person's verdict, kept beside the others'. With `settle`, it decides between them."""
    targets = tuple(dict.fromkeys(_resolve(state.results, each, "question") for each in ids))
    if action == "approve":
        for target in targets:
            _require_askable(state.results[target].draft, state.results[target].question)
    scope: Literal["own", "final"] = "final" if settle else "own"
    if settle and not all(verdicts_on(state, each) for each in targets):
        raise BadInput("nobody has given a verdict on that question, so there is nothing to settle")
    wanted = state.settings.review.reviewers
    return Decided(action, who, targets, reason, spot_check=spot_check, scope=scope, wanted=wanted)


def review_passage(
    state: RunState, who: str, action: Literal["approve", "reject"], passage: str, reason: str = ""
) -> Decided:
    """One decision on all of a passage's questions. It leaves alone those that are rejected
    already, and those that anyone has judged one by one."""
    node = state.nodes[_resolve(state.nodes, passage, "passage")]
    ids = [
        each.id
        for each in state.results_of(node)
        if each.status != "rejected" and not _judged(state, each.id)
    ]
    if not ids:
        raise BadInput(f"the passage has no question left to {action}")
    return replace(review(state, who, action, ids, reason), scope="passage")


def _judged(state: RunState, question: str) -> bool:
    return any(each.event.scope != "passage" for each in verdicts_on(state, question))


def edit(
    state: RunState,
    who: str,
    question: str,
    *,
    stem: str | None = None,
    options: Sequence[str] | None = None,
    key: int | None = None,
    answer: str | None = None,
    seen: Draft | None = None,
) -> Decided:
    """A new key rescores the askings so far. New wording sets them aside, and is asked afresh.

    `seen` is the question as the person had it before them. What they left as it was keeps any
    change that a colleague has made since.
    """
    target = _resolve(state.results, question, "question")
    now = state.results[target].draft
    before = seen or now
    draft = replace(
        before,
        stem=before.stem if stem is None else stem.strip(),
        options=before.options if options is None else tuple(each.strip() for each in options),
        key=before.key if key is None else key,
    )
    if answer is not None:
        draft = _with_answer(draft, answer.strip())
    draft = _merged(before, draft, now)
    _require_askable(draft, state.results[target].question)
    if draft == now:
        raise BadInput("that changes nothing in the question")
    return Decided("edit", who, (target,), draft=draft)


def _merged(seen: Draft, mine: Draft, theirs: Draft) -> Draft:
    """A key is a place among the options, so the two change together or not at all."""
    clashes = []
    for part, fields in (("wording", ("stem",)), ("answer", ("options", "key", "aliases"))):
        was, wanted, now = ({f: getattr(each, f) for f in fields} for each in (seen, mine, theirs))
        if wanted == was:
            mine = replace(mine, **now)
        elif now not in (was, wanted):
            told = theirs.stem if part == "wording" else theirs.answer
            clashes.append(f"the {part} (now “{told}”)")
    if clashes:
        raise Clash(
            f"a colleague has changed {' and '.join(clashes)} since you opened the question"
        )
    return mine


def _with_answer(draft: Draft, answer: str) -> Draft:
    if answer == draft.answer:
        return draft
    if answer in draft.options:
        return replace(draft, key=draft.options.index(answer), aliases=())
    options = (*draft.options[: draft.key], answer, *draft.options[draft.key + 1 :])
    return replace(draft, options=options, aliases=())


def grade(
    state: RunState, who: str, question: str, ruling: Ruling, asking: int | None = None
) -> Decided:
    """Overrule the grader or the judge on a free reply, and so on any that is the same.

    `asking` counts from 1, as the screen and the export list them. Without it, the first is meant.
    """
    result = state.results[_resolve(state.results, question, "question")]
    if ruling not in get_args(Ruling):
        raise BadInput(f"a grade is one of {', '.join(get_args(Ruling))}, not {ruling!r}")
    place = 1 if asking is None else asking
    if not 1 <= place <= len(result.askings):
        raise BadInput(f"the question has {counted(len(result.askings), 'asking')}, not {place}")
    chosen = result.askings[place - 1]
    if chosen.order:
        raise BadInput("that asking offered options; correct the question's key instead")
    if not chosen.grade and chosen.note != CANNOT_TELL:
        raise BadInput(f"that asking has no whole reply to grade ({chosen.note})")
    if ruling == "right" and not result.draft.answerable:
        ruling = "declined"
    return Decided("grade", who, (result.id,), ruling, asking=chosen.number)


def mark(
    state: RunState,
    who: str,
    action: Literal["prune", "restore", "pin", "unpin"],
    passage: str,
    *,
    branch: bool = False,
) -> Decided:
    """`branch` takes in every descendant, including those still being tested.

    A question's id stands for its passage.
    """
    asked = state.results.get(passage)
    root = asked.passage if asked else _resolve(state.nodes, passage, "passage")
    targets = {root: None}
    if branch:
        for node in state.nodes.values():  # parents come first
            if node.written and any(parent in targets for parent in node.pick.parents):
                targets[node.id] = None
    elif action == "restore" and root not in state.marks and state.dag.is_weak(root):
        action = "pin"  # π pruned it, and would do so again at once
    return Decided(action, who, tuple(targets))


def budget(state: RunState, who: str, caps: Caps) -> Decided:
    if caps.usd is not None and state.ready and state.ready.unpriced:
        raise BadInput(
            f"the {state.ready.unpriced[0]} has no known price, so dollars cannot be capped; "
            "cap calls, or set its price in the run's config.toml and resume"
        )
    return Decided("budget", who, caps=caps)


def steer(state: RunState, who: str, topic: str) -> Decided:
    if not topic.strip():
        raise BadInput("name a topic to send the audit to")
    if state.settings.retest:
        raise BadInput("a retest asks fixed questions, so it cannot be steered")
    return Decided("steer", who, text=topic.strip())


def _lead(state: RunState, given: str) -> str:
    """A lead's id, from that or from its name."""
    leads = leads_of(state)
    wanted = given.strip().casefold()
    found = [each.id for each in leads if each.id == wanted] or [
        each.id for each in leads if each.name.casefold() == wanted
    ]
    if len(found) != 1:
        problem = "more than one area or lead is named" if found else "this run has no area or lead"
        raise BadInput(f"{problem} {given!r}; `sea areas RUN` lists the ids")
    return found[0]


def rename(state: RunState, who: str, lead: str, name: str) -> Decided:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise BadInput(f"give the area a name of 1 to {LONGEST_NAME} characters")
    return Decided("rename", who, (_lead(state, lead),), name)


def dismiss(state: RunState, who: str, lead: str, reason: str = "") -> Decided:
    """It is no longer claimed, and nothing more is spent on its ground. Its findings stand."""
    target = _lead(state, lead)
    if state.inquiry.trails[target].dismissed:
        raise BadInput("it is dismissed already; undo that, or send it more budget")
    return Decided("dismiss", who, (target,), reason)


def fund(state: RunState, who: str, lead: str, questions: int = FUNDED) -> Decided:
    """Put the run's next `questions` there, even if it was dropped or dismissed. No cap rises."""
    if not 0 < questions <= MOST_FUNDED:
        raise BadInput(f"send 1 to {MOST_FUNDED:,} questions")
    return Decided("fund", who, (_lead(state, lead),), questions=questions)


def undo(state: RunState, who: str, *, own: bool = False) -> Undone:
    """Cancel the latest decision in force or, with `own`, the latest that `who` made."""
    for decision in reversed(state.decisions.values()):
        here = decision.undone_by is None and not decision.event.origin
        if here and (not own or decision.event.who == who):
            return Undone(decision.id, who)
    raise BadInput("there is no decision to undo")


def describe(decision: Decided) -> str:
    if decision.caps:
        return f"budget {describe_caps(decision.caps)}"
    more = f" and {len(decision.targets) - 1} more" if len(decision.targets) > 1 else ""
    subject = decision.targets[0] + more if decision.targets else decision.text
    settling = "settle: " if decision.scope == "final" else ""
    return f"{settling}{decision.action} {subject}".strip()
