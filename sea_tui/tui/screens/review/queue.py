"""The order in which a reviewer meets questions, shared out with whoever else is reviewing."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal

from sea_tui.audit import team
from sea_tui.audit.result import Result
from sea_tui.plain import one_line
from sea_tui.tui.screens.run.watch import Watch

Kind = Literal["waiting", "shuffled", "spot check", "disputes", "listed"]
Pool = Callable[[], Iterable[Result]]


class Queue:
    """The questions met so far, which can be walked in both directions, and a source of more.

    `at` equals `len(met)` when the source has run dry. A live run may fill it again.
    """

    def __init__(self, watched: Watch, name: str, kind: Kind, pool: Pool) -> None:
        self._watched, self._state, self._pool = watched, watched.state, pool
        self.name, self.kind = name, kind
        self.met: list[str] = []
        self.drawn: set[str] = set()  # those that came from the pool
        self.at = 0
        self._left: tuple[int, list[Result]] = -1, []  # and the event up to which that holds

    @property
    def last_seen(self) -> str:
        return self.met[min(self.at, len(self.met) - 1)]

    def current(self) -> Result | None:
        """The question to show, which colleagues are then not given."""
        found = self.at < len(self.met) or self._draw()
        result = self._state.results[self.met[self.at]] if found else None
        wanted = result and result.id in self.drawn and self._needs_me(result)
        self._watched.claim(result if wanted else None)
        return result

    def step(self, by: int) -> None:
        self.at = max(0, min(self.at + by, len(self.met)))

    def move_on(self) -> None:
        """To the next question that needs this person, and that no colleague has taken."""
        self.step(1)
        for each in map(self._state.results.__getitem__, self.met[self.at :]):
            if self._needs_me(each) and self._watched.is_free(each):
                return
            self.at += 1

    def go_to(self, result: str) -> None:
        if result in self.met:
            self.at = self.met.index(result)
        else:
            self.met.insert(self.at, result)

    def left(self) -> list[Result]:
        """All that this person could still judge, whoever is looking at them now."""
        if self._left[0] != self._state.seq:
            self._left = self._state.seq, list(filter(self._needs_me, self._pool()))
        return self._left[1]

    def to_come(self) -> list[Result]:
        """Those of them not met yet, in order."""
        met = set(self.met)
        fresh = [each for each in self.left() if each.id not in met]
        if self.kind in ("shuffled", "spot check"):
            fresh = team.shuffled(self._state, fresh, self.kind)
        # To put any first would spoil a random sample.
        return fresh if self.kind == "spot check" else team.in_turn(fresh)

    def skipped(self) -> int:
        return sum(self._needs_me(self._state.results[each]) for each in self.drawn)

    def _needs_me(self, result: Result) -> bool:
        if self.kind == "disputes":
            return result.question.consensus.standing == "disputed"
        return team.awaits(self._state, result, self._watched.who)

    def _draw(self) -> bool:
        watch, fresh = self._watched, self.to_come()
        if self.kind == "waiting" and self.met:  # finish a passage while it is fresh in the mind
            passage = self._state.results[self.met[-1]].passage
            fresh.sort(key=lambda each: each.passage != passage)
        for each in filter(watch.is_free, fresh):
            watch.claim(each)  # which reads the log, where another's claim or verdict may be first
            if watch.is_free(each) and self._needs_me(each):
                self.met.append(each.id)
                self.drawn.add(each.id)
                return True
        return False


def waiting(watched: Watch) -> Queue:
    """What the engine waits for or, where it waits for nobody, the findings."""
    state = watched.state
    if state.rules.review == "off":
        return Queue(watched, "Review findings", "shuffled", state.findings)
    return Queue(watched, "Review", "waiting", lambda: (state.results[e] for e in state.pending))


def sample(watched: Watch) -> Queue:
    """A uniform draw from the questions that passed the checks."""
    every = watched.state.results.values()
    return Queue(
        watched, "Spot check", "spot check", lambda: (e for e in every if e.status != "rejected")
    )


def of(watched: Watch, name: str, pool: Pool) -> Queue:
    return Queue(watched, f"Review {one_line(name[:40])}", "shuffled", pool)


def doubtful(watched: Watch) -> Queue:
    """The keys that a panel casts doubt on."""
    pool = partial(team.doubtful, watched.state, watched.who)
    return Queue(watched, "Doubtful keys", "waiting", pool)


def disputes(watched: Watch, pool: Pool | None = None) -> Queue:
    return Queue(watched, "Disputes", "disputes", pool or watched.state.results.values)


def listed(watched: Watch, questions: Sequence[str], first: str) -> Queue:
    queue = Queue(watched, "Question", "listed", tuple)
    queue.met = list(questions)
    queue.go_to(first)
    return queue
