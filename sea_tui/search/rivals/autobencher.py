"""AutoBencher, the first of the paper's comparators."""

import asyncio
from collections import Counter

from sea_tui.audit.events import Pick
from sea_tui.search.history import History
from sea_tui.search.paper import BATCH
from sea_tui.search.rivals import prompts
from sea_tui.search.rivals.rival import Rival
from sea_tui.search.topics import untested_about

_TOPICS = 5  # a round
_TOPICS_SHOWN = 100
_TOPIC = "retrieved for the generator's topic: "


class AutoBencher(Rival):
    """Li et al. 2024: the generator reads the accuracy by topic, and proposes harder topics."""

    _wanted = "readable topic"

    async def _round(self, history: History, key: str) -> list[Pick] | None:
        seed = f"{self._settings.seed}/topics/{key}"
        if not await asyncio.to_thread(self._kb.sample, 1, seed, history.picked):
            return []
        titles = [each.title for each in await asyncio.to_thread(self._kb.spread, 20, seed)]
        prompt = prompts.topics_prompt(titles, _accuracy_by_topic(history), _TOPICS)
        topics = prompts.read_topics(await self._consult(f"topics/{key}", prompt))[:_TOPICS]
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
