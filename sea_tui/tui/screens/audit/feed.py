"""Which questions the stream lists, and in what order."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.tui.shell.messages import Subset

VERDICTS: dict[str, Callable[[Result], bool]] = {
    "all": lambda _: True,
    "findings": lambda result: result.status == "finding",
    "to review": lambda result: result.review == "pending",
    "known": lambda result: result.status == "known",
    "undecided": lambda result: result.status == "undecided",
    "unscored": lambda result: len(result.verdicts()) < len(result.askings),
    "rejected": lambda result: result.status == "rejected",
    "approved": lambda result: result.review == "approved",
    "missed at least once": lambda each: each.status != "rejected" and "wrong" in each.verdicts(),
    "declined": lambda result: (
        result.draft.answerable and any(map(result.declined, result.askings))
    ),
    "invented": lambda result: not result.draft.answerable and "wrong" in result.verdicts(),
    "unverified findings": lambda result: (
        result.status == "finding" and result.question.consensus.standing != "verified"
    ),
    "disputed": lambda result: result.question.consensus.standing == "disputed",
}


@dataclass(frozen=True)
class Filter:
    verdict: str = "all"
    passage: str = ""
    text: str = ""  # every word of it must occur
    area: str = ""  # a lead's id
    subset: Subset | None = None


class Feed:
    """Questions appear once there is something to say of them, the latest asked last."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        self.filter = Filter()
        self.ground: frozenset[str] = frozenset()  # the passages of the filter's area
        # Each question's place is the count of calls at which it was last asked.
        places, place = {}, 0
        for result in state.results.values():
            if _has_news(result):
                place = places[result.id] = result.calls_at or place
        self._all = dict.fromkeys(sorted(places, key=places.__getitem__))
        self._places = places
        self._matching = self._all.copy()

    def rows(self) -> list[str]:
        return list(self._matching)

    def pool(self) -> Callable[[], list[Result]]:
        """What the filter lets through at any later time, as the run goes on."""
        every, matches = self._state.results.values(), self._matcher()
        rejected_too = self.filter.verdict == "rejected"
        return lambda: [
            each
            for each in every
            if _has_news(each) and matches(each) and (rejected_too or each.status != "rejected")
        ]

    def apply(self, wanted: Filter) -> None:
        self.filter = wanted
        questions, matches = self._state.results, self._matcher()
        self._matching = {each: None for each in self._all if matches(questions[each])}

    def update(self, touched: Iterable[str]) -> list[str]:
        """Take in changed questions. Gives those that match now and did not before."""
        questions = [self._state.results[each] for each in touched]
        matches, arrivals = self._matcher(), []
        for result in sorted(questions, key=lambda each: (each.calls_at, each.id)):
            id, listed = result.id, result.id in self._matching
            if id not in self._all and not _has_news(result):
                continue
            if result.calls_at > self._places.get(id, -1):
                self._places[id] = result.calls_at
                self._all.pop(id, None)
                self._matching.pop(id, None)
            self._all[id] = None
            if matches(result):
                self._matching[id] = None
                arrivals += [id] * (not listed)
            else:
                self._matching.pop(id, None)
        return arrivals

    def _matcher(self) -> Callable[[Result], bool]:
        state, passage = self._state, self.filter.passage
        area, ground, subset = self.filter.area, self.ground, self.filter.subset
        has_verdict, words = VERDICTS[self.filter.verdict], self.filter.text.casefold().split()

        def matches(result: Result) -> bool:
            if (passage and result.passage != passage) or not has_verdict(result):
                return False
            if (area and result.passage not in ground) or (
                subset and not subset.has(state, result)
            ):
                return False
            if not words:
                return True
            draft, title = result.draft, state.nodes[result.passage].title
            text = " ".join((draft.stem, title, result.reason, result.id, *draft.options))
            text += " ".join(["", *(each.reply for each in result.askings if not each.order)])
            return all(map(text.casefold().__contains__, words))

        return matches


def _has_news(result: Result) -> bool:
    return bool(result.trials or result.review or result.reason)
