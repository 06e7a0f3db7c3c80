"""Automated Capability Discovery, the second of the paper's comparators."""

import asyncio
import random
from collections.abc import Awaitable, Iterable
from typing import TypeVar

import numpy as np

from sea_tui.audit.events import Pick
from sea_tui.audit.state import RunState
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.search.corpus import Vectors
from sea_tui.search.history import History, Visit
from sea_tui.search.rivals import prompts
from sea_tui.search.rivals.rival import Consult, Rival

_Result = TypeVar("_Result")

_TASKS = 10  # a round
_NEIGHBOURS = 5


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
            self._consult(f"task/{key}/{number}", prompts.task_prompt(start, mutated, shown))
            for number, (start, mutated) in enumerate(starts)
        )

        proposed: dict[str, Pick] = {}
        for (start, mutated), reply in zip(starts, replies, strict=True):
            if (task := prompts.read_task(reply)) and task[0].id not in history.picked:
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
        return prompts.read_novelty(
            await self._consult(key, prompts.novelty_prompt(stem, neighbours))
        )


async def _all(calls: Iterable[Awaitable[_Result]]) -> list[_Result]:
    """Every call ends before any failure is raised, so that none is left running."""
    results = []
    for result in await asyncio.gather(*calls, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results
