"""The order in which a reviewer meets questions."""

import random
from collections.abc import Callable, Iterable, Sequence

from sea_tui.audit.result import Result
from sea_tui.audit.state import RunState
from sea_tui.plain import one_line


class Queue:
    """The questions met so far, which can be walked in both directions, and a source of more.

    `at` equals `len(met)` when the source has run dry. A live run may fill it again.
    """

    def __init__(
        self,
        state: RunState,
        name: str,
        pool: Callable[[], Iterable[str]],
        rng: random.Random | None = None,
    ) -> None:
        self._state, self._pool, self._rng = state, pool, rng
        self.name = name
        self.met: list[str] = []
        self.drawn: set[str] = set()  # those that came from the pool
        self.at = 0

    @property
    def is_random(self) -> bool:
        return self._rng is not None

    @property
    def last_seen(self) -> str:
        return self.met[min(self.at, len(self.met) - 1)]

    def current(self) -> Result | None:
        if self.at == len(self.met) and not self._draw():
            return None
        return self._state.results[self.met[self.at]]

    def step(self, by: int) -> None:
        self.at = max(0, min(self.at + by, len(self.met)))

    def move_on(self) -> None:
        """To the next question that nobody has judged."""
        self.step(1)
        while self.at < len(self.met) and _judged(self._state.results[self.met[self.at]]):
            self.at += 1

    def go_to(self, result: str) -> None:
        if result in self.met:
            self.at = self.met.index(result)
        else:
            self.met.insert(self.at, result)

    def skipped(self) -> int:
        return sum(not _judged(self._state.results[each]) for each in self.drawn)

    def _draw(self) -> bool:
        met, questions = set(self.met), self._state.results
        fresh = (each for each in self._pool() if each not in met)
        if self._rng:
            choices = list(fresh)
            choice = self._rng.choice(choices) if choices else None
        else:
            choice = next(fresh, None)
            if choice and self.met:  # finish a passage while it is fresh in the mind
                siblings = self._state.nodes[questions[self.met[-1]].passage].questions
                choice = next((e for e in siblings if e not in met and self._waits(e)), choice)
        if choice:
            self.met.append(choice)
            self.drawn.add(choice)
        return choice is not None

    def _waits(self, result: str) -> bool:
        return result in self._state.pending


def _judged(result: Result) -> bool:
    return result.review in ("approved", "rejected")


def waiting(state: RunState) -> Queue:
    """What the engine waits for or, where it waits for nobody, the findings not yet judged."""
    if state.rules.review != "off":
        return Queue(state, "Review", lambda: state.pending)
    every = state.results.values()
    return Queue(
        state,
        "Review findings",
        lambda: (each.id for each in every if each.status == "finding" and not each.review),
    )


def sample(state: RunState, who: str) -> Queue:
    """A uniform draw from the questions that passed the checks and that nobody has judged."""
    every = state.results.values()
    return Queue(
        state,
        "Spot check",
        lambda: (each.id for each in every if each.status != "rejected" and not _judged(each)),
        random.Random(f"{state.settings.seed} {who} {len(state.decisions)}"),
    )


def of(state: RunState, area: str, questions: Sequence[str]) -> Queue:
    """Those of an area's `questions` that nobody has judged."""
    return Queue(
        state,
        f"Review {one_line(area[:40])}",
        lambda: (each for each in questions if not _judged(state.results[each])),
    )


def listed(state: RunState, questions: Sequence[str], first: str) -> Queue:
    queue = Queue(state, "Question", tuple)
    queue.met = list(questions)
    queue.go_to(first)
    return queue
