"""A picked passage's record, and how its questions add up."""

import operator
from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct, field
from msgspec.structs import astuple, replace

from sea_tui.audit.events import Pick, Signal
from sea_tui.audit.result import Result, Verdict
from sea_tui.audit.reviews import Consensus
from sea_tui.audit.rules import Rules

Mark = Literal["pruned", "pinned"]

_EARLY = 100  # picks


class Outcome(NamedTuple):
    """A passage's result: askings, or questions where each is asked once, and how many erred.

    On a probe, a miss is an error until further askings say otherwise.
    While a finding awaits review it is no error, so the outcome is a lower bound: enough to make
    a source, but no evidence against the passage's ancestors. `provisional` counts the errors
    that approval would add.
    """

    errors: int
    trials: int
    provisional: int = 0

    @property
    def rate(self) -> float:
        return self.errors / self.trials


class First(NamedTuple):
    """A passage's answerable questions, by their first scored asking.

    Only misses are sure to be checked, so the checker takes nothing else out. Every sample then
    loses its bad questions alike, however much of it was looked at.
    """

    right: int = 0
    wrong: int = 0
    declined: int = 0

    @classmethod
    def of(cls, verdicts: list[str]) -> "First":
        return cls(*map(verdicts.count, cls._fields))

    def score(self, signal: Signal) -> tuple[int, int]:
        """Hits, and what they are out of. To decline is neither an error nor a success."""
        if signal == "errors":
            return self.wrong, self.right + self.wrong
        return self.declined, sum(self)


class Tally(Struct, array_like=True, gc=False):
    """Counts for one passage, or summed over a run."""

    questions: int = 0
    findings: int = 0
    known: int = 0
    rejected: int = 0  # by the checks or by a person
    invalid: int = 0  # by the checks
    outdated: int = 0  # among the questions, and in no other count
    right: int = 0  # askings of questions that are not rejected
    wrong: int = 0
    unscored: int = 0
    declined: int = 0  # askings; one may also count as unscored, or as right if unanswerable
    first_scored: int = 0  # answerable questions with a scored asking
    first_wrong: int = 0
    first_declined: int = 0
    unanswerable: int = 0  # with a scored asking
    invented: int = 0  # of those, answered at the first
    pending: int = 0  # questions that await review
    approved: int = 0  # by people who read the question itself
    refused: int = 0
    due: int = 0  # askings sure to be needed
    tested: int = 0  # passages
    sources: int = 0
    held: int = 0  # a probe's misses that wait to be asked again

    def replaced(self, old: "Tally", new: "Tally") -> "Tally":
        return Tally(
            *map(operator.add, astuple(self), map(operator.sub, astuple(new), astuple(old)))
        )


class Node(Struct, omit_defaults=True, gc=False):
    pick: Pick
    step: int
    position: int  # in the order of picking
    control: bool = False  # in the uniform sample, whichever arm picked it first
    written: bool = False
    write_tries: int = 0
    note: str = ""  # why it has no questions
    questions: list[str] = []
    usd: float = 0.0
    question_usd: float = 0.0  # the part of `usd` that wrote, checked and rephrased
    calls: int = 0  # to the testee
    tally: Tally = field(default_factory=Tally)
    busy: bool = True  # the engine has work to do on it
    outcome: Outcome | None = None  # None until all its questions are through
    first: First | None = None  # None until its first askings are in, and their misses checked
    unreviewed: First | None = None  # what `first` was before people changed it, if they did
    pursued: bool = False

    @property
    def held(self) -> bool:
        """Whether a miss on it waits to be asked again."""
        return self.pick.questions > 0 and not self.pick.eager and not self.pursued

    @property
    def in_blind_sample(self) -> bool:
        """Half of the first pictures that are drawn at random, and a tenth of the later ones."""
        drawn = self.pick.passage.picture is not None and self.pick.arm in ("control", "random")
        return drawn and self.position % (2 if self.position <= _EARLY else 10) == 0

    @property
    def id(self) -> str:
        return self.pick.passage.id

    @property
    def title(self) -> str:
        return self.pick.passage.title

    @property
    def tested(self) -> bool:
        return self.tally.tested > 0

    @property
    def is_source(self) -> bool:
        return self.tally.sources > 0


def _counted(result: Result, verdicts: list[Verdict]) -> list[Verdict]:
    """What the question adds to a `First`."""
    first = verdicts[:1]
    rejected = first != ["right"] and result.question.review == "rejected"
    invalid = first == ["wrong"] and result.question.objection
    return first if result.draft.answerable and not rejected and not invalid else []


def counted_first(result: Result) -> list[Verdict]:
    """The same, for a question that still stands, however much of its passage is through."""
    return [] if result.question.outdated else _counted(result, result.verdicts())


def _before_review(result: Result) -> list[Verdict] | None:
    """The same, without the rejection, edit or regrading that followed it, if one did."""
    question = result.question
    if not (question.edited or question.review == "rejected" or result.overruled):
        return None
    original = replace(question, edited=None, revision=0, consensus=Consensus())
    untouched = Result(original, result.trials)
    return _counted(untouched, verdicts) if (verdicts := untouched.verdicts()) else None


def _weeded_unasked(result: Result, rules: Rules) -> bool:
    """Whether a person rejected or reworded it before it was asked, as for another run's miss.

    No fresh sample has had such weeding, so the base's counts it as the miss that it may have been.
    """
    question = result.question
    touched = question.review == "rejected" or question.revision
    askable = question.original.answerable and not question.flaw
    return bool(touched and askable and 0 not in result.trials and rules.review != "all")


def add_up(node: Node, results: Iterable[Result], rules: Rules, threshold: float) -> None:
    """Set the node's tally, outcome and whether it is busy."""
    tally = Tally()
    errors = trials = provisional = 0
    needs = set()
    reviewed = weeded = False
    firsts: list[str] = []
    unreviewed: list[str] = []
    for result in results:
        if result.question.outdated:
            tally.questions += 1
            tally.outdated += 1
            tally.tested |= bool(result.trials)
            continue
        verdicts = result.verdicts()
        standing, original = _counted(result, verdicts), _before_review(result)
        firsts += standing
        reviewed |= original is not None
        if _weeded_unasked(result, rules):
            original, weeded = ["wrong"], True
        unreviewed += standing if original is None else original
        tally.questions += 1
        tally.tested |= any(trial.askings for trial in result.trials.values())
        tally.unscored += len(result.askings) - len(verdicts)
        tally.declined += sum(map(result.declined, result.askings))
        tally.pending += result.review == "pending"
        if result.question.consensus.looked_at:
            tally.approved += result.review == "approved"
            tally.refused += result.review == "rejected"
        if result.status == "rejected":
            tally.rejected += 1
            tally.invalid += bool(result.reason)
            continue
        needs.add("" if result.doubting else result.need)
        right, wrong, first = verdicts.count("right"), verdicts.count("wrong"), verdicts[:1]
        finding, known = result.status == "finding", result.status == "known"
        tally.due += result.due
        tally.findings += finding
        tally.known += known
        tally.wrong += wrong
        tally.right += right
        if result.draft.answerable:
            tally.first_scored += len(first)
            tally.first_wrong += first == ["wrong"]
            tally.first_declined += first == ["declined"]
        else:
            tally.unanswerable += len(first)
            tally.invented += first == ["wrong"]
        if finding or known:
            by_question = rules.asking == "once"
            trials += 1 if by_question else right + wrong
            missed = int(finding) if by_question else wrong
            if result.review == "pending":
                provisional += missed
            else:
                errors += missed
        elif node.pick.questions and first == ["wrong"]:  # not asked again, or not yet
            errors, trials = errors + 1, trials + 1
            tally.held += node.held and not result.need
    node.busy = not node.written or bool(needs - {"", "approval"})
    settled = node.pursued or not node.busy
    # An edit makes work again. Were the passage in flight anew, its whole sample would stop there.
    node.first = First.of(firsts) if settled or reviewed else None
    node.unreviewed = First.of(unreviewed) if reviewed or (weeded and settled) else None
    through = trials and settled and "approval" not in needs
    node.outcome = Outcome(errors, trials, provisional) if through else None
    tally.sources = int(node.outcome is not None and node.outcome.rate > threshold)
    node.tally = tally
