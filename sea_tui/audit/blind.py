"""Whether the picture matters: a sample of questions is also asked without it."""

from typing import NamedTuple

from sea_tui.audit.events import Asking
from sea_tui.audit.rates import Rate, clustered
from sea_tui.audit.result import CANNOT_TELL, Result
from sea_tui.audit.state import RunState

_TELLING = 20  # questions


class Sight(NamedTuple):
    """The shares of right answers, to the same prompts with and without the picture."""

    seeing: Rate
    blind: Rate
    chance: float  # of guessing right

    @property
    def words(self) -> str:
        guessing = f" (guessing gives {self.chance:.0%})" if self.chance else ""
        return (
            f"{self.seeing.value:.0%} right with the picture and {self.blind.value:.0%} without"
            f"{guessing}, on {self.seeing.count:,.0f} drawn at random"
        )

    @property
    def doubt(self) -> str | None:
        if self.seeing.count < _TELLING:
            return None
        if self.blind.value >= self.seeing.low:
            return (
                f"the picture hardly matters: {self.words}; check with `sea doctor` that the "
                "testee's endpoint does not drop it, and that the questions need it"
            )
        if self.blind.low > self.chance + 0.15:
            return f"many questions can be answered without the picture: {self.words}"
        return None


def sight(state: RunState) -> Sight | None:
    """None for a run on text, and until a question has been asked both ways."""
    if not state.settings.questions.pictures:
        return None
    seeing: list[tuple[int, int]] = []
    blind: list[tuple[int, int]] = []
    chances: list[float] = []
    for node in (each for each in state.nodes.values() if each.in_blind_sample):
        asked = [(each, pair) for each in state.results_of(node) if (pair := _both_ways(each))]
        for counts, way in ((seeing, 0), (blind, 1)):
            counts.append((sum(_right(each, pair[way]) for each, pair in asked), len(asked)))
        chances += [1 / len(pair[1].order) if pair[1].order else 0.0 for _, pair in asked]
    with_it, without = clustered(seeing), clustered(blind)
    return Sight(with_it, without, sum(chances) / len(chances)) if with_it and without else None


def _both_ways(result: Result) -> tuple[Asking, Asking] | None:
    """A call that failed says nothing. To answer that no picture came is not to be right."""
    blind = result.blind
    if not blind or result.status == "rejected" or blind.note not in ("", "declined", CANNOT_TELL):
        return None
    return next(((each, blind) for each in result.askings if each.number == blind.number), None)


def _right(result: Result, asking: Asking) -> bool:
    """By sea's own grader both ways, since no judge is paid to read a blind reply."""
    return asking.pick == result.draft.key or asking.grade == "right"
