"""The paper's two comparators. Each asks the generator where to look next."""

import asyncio
import random
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from itertools import count, islice
from typing import TypeVar

import numpy as np

from sea_tui.audit.events import BatchPlanned, Pick
from sea_tui.audit.state import RunState
from sea_tui.audit.values import Passage, Prompt
from sea_tui.errors import SeaError
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.questions import rivals
from sea_tui.search.corpus import Vectors
from sea_tui.search.history import History, Visit
from sea_tui.search.paper import BATCH

# A budgeted call to the generator, made once for each key. It gives "" if the call failed.
Consult = Callable[[str, Prompt], Awaitable[str]]

_Result = TypeVar("_Result")

_MOST_TRIES = 3
_TOPICS = 5  # a round
_TOPICS_SHOWN = 100
_TOPIC = "retrieved for the generator's topic: "
_TASKS = 10  # a round
_NEIGHBOURS = 5


def untested_about(kb: KnowledgeBase, topic: str, most: int, picked: set[str]) -> list[Passage]:
    """The untested passages nearest to a topic; fewer than `most` only if the base runs out."""
    depth = 2 * most
    while True:
        fresh = (passage for passage, _ in kb.search(topic, depth) if passage.id not in picked)
        found = list(islice(fresh, most))
        if len(found) == most or depth >= len(kb):
            return found
        depth *= 4


class Rival:
    lag = 0
    _wanted: str  # what the generator has to supply

    def __init__(self, state: RunState, kb: KnowledgeBase, consult: Consult) -> None:
        self._state, self._kb, self._consult = state, kb, consult
        self._settings = state.settings

    async def plan(self, history: History) -> BatchPlanned:
        tries = 0
        for attempt in count():
            recorded = len(self._state.consultations)
            picks = await self._round(history, f"{history.step}/{attempt}")
            # A round read back from the log is not counted, so that a resume tries afresh.
            tries += len(self._state.consultations) > recorded
            if picks is not None or tries == _MOST_TRIES:
                break
        if picks is None:
            raise SeaError(
                f"the generator proposed no {self._wanted} in {_MOST_TRIES} tries, and "
                f"{self._settings.search.strategy} cannot go on without one; use a stronger "
                "generator or raise its max_tokens"
            )
        return BatchPlanned(history.step, tuple(picks))

    async def _round(self, history: History, key: str) -> list[Pick] | None:
        """None if the generator's replies were of no use."""
        raise NotImplementedError


class AutoBencher(Rival):
    """Li et al. 2024: the generator reads the accuracy by topic, and proposes harder topics."""

    _wanted = "readable topic"

    async def _round(self, history: History, key: str) -> list[Pick] | None:
        seed = f"{self._settings.seed}/topics/{key}"
        if not await asyncio.to_thread(self._kb.sample, 1, seed, history.picked):
            return []
        titles = [each.title for each in await asyncio.to_thread(self._kb.spread, 20, seed)]
        prompt = rivals.topics_prompt(titles, _accuracy_by_topic(history), _TOPICS)
        topics = rivals.read_topics(await self._consult(f"topics/{key}", prompt))[:_TOPICS]
        picks: list[Pick] = []
        for topic in topics:
            share = -(-(self._settings.search.batch or BATCH) // len(topics))
            picked = history.picked | {pick.passage.id for pick in picks}
            found = await asyncio.to_thread(untested_about, self._kb, topic, share, picked)
            picks += [Pick(each, "search", reason=_TOPIC + topic) for each in found]
        return picks or None


def _accuracy_by_topic(history: History) -> dict[str, float]:
    errors: Counter[str] = Counter()
    trials: Counter[str] = Counter()
    for visit in history.visits:
        counts = visit.pick.reason.startswith(_TOPIC) and history.marks.get(visit.id) != "pruned"
        if visit.outcome and counts:
            topic = visit.pick.reason.removeprefix(_TOPIC)
            errors[topic] += visit.outcome.errors
            trials[topic] += visit.outcome.trials
    return {topic: 1 - errors[topic] / trials[topic] for topic in list(trials)[-_TOPICS_SHOWN:]}


class Acd(Rival):
    """Lu et al. 2025: the generator mutates passed tasks, and keeps those that it judges new."""

    _wanted = "new, readable question"

    def __init__(self, state: RunState, kb: KnowledgeBase, consult: Consult) -> None:
        super().__init__(state, kb, consult)
        self._vectors: dict[str, Vectors] = {}

    async def _round(self, history: History, key: str) -> list[Pick] | None:
        seed, size = f"{self._settings.seed}/tasks/{key}", self._settings.search.batch or _TASKS
        archive = [visit for visit in history.visits if visit.pick.drafts]
        passed, failed = self._sorted(v for v in archive if history.marks.get(v.id) != "pruned")
        rng = random.Random(seed)
        starts = [(each, True) for each in rng.sample(passed, min(len(passed), size))]
        seeds = await asyncio.to_thread(self._kb.spread, size - len(starts), seed)
        starts += [(each.title, False) for each in seeds]
        shown = rng.sample(failed, min(len(failed), _NEIGHBOURS))
        replies = await _all(
            self._consult(f"task/{key}/{number}", rivals.task_prompt(start, mutated, shown))
            for number, (start, mutated) in enumerate(starts)
        )

        proposed: dict[str, Pick] = {}
        for (start, mutated), reply in zip(starts, replies, strict=True):
            if (task := rivals.read_task(reply)) and task[0].id not in history.picked:
                reason = f"{'mutated from' if mutated else 'invented for the topic'} “{start}”"
                proposed[task[0].id] = Pick(task[0], "search", reason=reason, drafts=(task[1],))
        picks = list(proposed.values())
        stems = [pick.drafts[0].stem for pick in (*(visit.pick for visit in archive), *picks)]
        nearest = await asyncio.to_thread(self._nearest_earlier, stems, len(archive))
        verdicts = await _all(
            self._is_new(f"novelty/{key}/{pick.passage.id}", pick.drafts[0].stem, neighbours)
            for pick, neighbours in zip(picks, nearest, strict=True)
        )
        return [pick for pick, new in zip(picks, verdicts, strict=True) if new] or None

    def _sorted(self, archive: Iterable[Visit]) -> tuple[list[str], list[str]]:
        """The questions that the testee passed, and those that it failed."""
        passed: list[str] = []
        failed: list[str] = []
        for visit in archive:
            if visit.outcome:
                missed = visit.outcome.rate > self._settings.search.source_threshold
                (failed if missed else passed).append(visit.pick.drafts[0].stem)
        return passed, failed

    def _nearest_earlier(self, stems: list[str], first: int) -> list[list[str]]:
        """For each stem from `first` on, its nearest among those before it."""
        if new := [each for each in stems if each not in self._vectors]:
            self._vectors.update(zip(new, self._kb.embed_cheaply(new), strict=True))
        vectors = np.array([self._vectors[each] for each in stems])
        return [
            [stems[at] for at in np.argsort(-(vectors[:n] @ vectors[n]))[:_NEIGHBOURS]]
            for n in range(first, len(stems))
        ]

    async def _is_new(self, key: str, stem: str, neighbours: list[str]) -> bool:
        if not neighbours:
            return True
        return rivals.read_novelty(
            await self._consult(key, rivals.novelty_prompt(stem, neighbours))
        )


async def _all(calls: Iterable[Awaitable[_Result]]) -> list[_Result]:
    """Every call ends before any failure is raised, so that none is left running."""
    results = []
    for result in await asyncio.gather(*calls, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results


RIVALS = {"autobencher": AutoBencher, "acd": Acd}
