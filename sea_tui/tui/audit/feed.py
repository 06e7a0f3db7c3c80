"""Which questions the stream lists, and in what order."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sea_tui.audit.question import Question
from sea_tui.audit.state import RunState

VERDICTS: dict[str, Callable[[Question], bool]] = {
    "all": lambda _: True,
    "findings": lambda question: question.status == "finding",
    "to review": lambda question: question.review == "pending",
    "known": lambda question: question.status == "known",
    "undecided": lambda question: question.status == "undecided",
    "unscored": lambda question: any(each.pick is None for each in question.askings),
    "rejected": lambda question: question.status == "rejected",
    "approved": lambda question: question.review == "approved",
}


@dataclass(frozen=True)
class Filter:
    verdict: str = "all"
    passage: str = ""
    text: str = ""  # every word of it must occur


class Feed:
    """Questions appear once there is something to say of them, the latest asked last."""

    def __init__(self, state: RunState) -> None:
        self._state = state
        self.filter = Filter()
        # Each question's place is the count of calls at which it was last asked.
        places, place = {}, 0
        for question in state.questions.values():
            if _has_news(question):
                place = places[question.id] = question.calls_at or place
        self._all = dict.fromkeys(sorted(places, key=places.__getitem__))
        self._places = places
        self._matching = self._all.copy()

    def rows(self) -> list[str]:
        return list(self._matching)

    def apply(self, wanted: Filter) -> None:
        self.filter = wanted
        questions, matches = self._state.questions, self._matcher()
        self._matching = {each: None for each in self._all if matches(questions[each])}

    def update(self, touched: Iterable[str]) -> list[str]:
        """Take in changed questions. Gives those that match now and did not before."""
        questions = [self._state.questions[each] for each in touched]
        matches, arrivals = self._matcher(), []
        for question in sorted(questions, key=lambda each: (each.calls_at, each.id)):
            id, listed = question.id, question.id in self._matching
            if id not in self._all and not _has_news(question):
                continue
            if question.calls_at > self._places.get(id, -1):
                self._places[id] = question.calls_at
                self._all.pop(id, None)
                self._matching.pop(id, None)
            self._all[id] = None
            if matches(question):
                self._matching[id] = None
                arrivals += [id] * (not listed)
            else:
                self._matching.pop(id, None)
        return arrivals

    def _matcher(self) -> Callable[[Question], bool]:
        state, passage = self._state, self.filter.passage
        has_verdict, words = VERDICTS[self.filter.verdict], self.filter.text.casefold().split()

        def matches(question: Question) -> bool:
            if (passage and question.passage != passage) or not has_verdict(question):
                return False
            if not words:
                return True
            draft, title = question.draft, state.nodes[question.passage].title
            text = " ".join((draft.stem, title, question.reason, question.id, *draft.options))
            return all(map(text.casefold().__contains__, words))

        return matches


def _has_news(question: Question) -> bool:
    return bool(question.trials or question.review or question.reason)
