"""Ranks retrieved and random candidates by a surrogate, beside a uniform control arm."""

import math
import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from sea_tui.audit.dag import ErrorDag
from sea_tui.audit.events import BatchPlanned, Pick
from sea_tui.audit.search.corpus import Corpus
from sea_tui.audit.search.history import History, Visit, active_sources
from sea_tui.audit.search.surrogate import Surrogate, describe
from sea_tui.audit.search.uniform import draw_control
from sea_tui.audit.settings import Settings

BATCH = 20
_RETRIEVING = 12
_RANDOM = 600
_REMEMBERED = 1500


class Adaptive:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._corpus, self._settings = corpus, settings
        self._batch = settings.search.batch or BATCH
        concurrency = settings.testee.concurrency
        self.lag = 1 if concurrency <= 16 else math.ceil(3 * concurrency / self._batch)
        self.dag = ErrorDag(settings.search)

    def plan(self, history: History) -> BatchPlanned:
        share = self._settings.search.control * self._batch
        count = math.ceil(share * history.step) - math.ceil(share * (history.step - 1))
        control = draw_control(
            self._corpus, self._settings, history, count, fresh=count >= self._batch
        )
        taken = history.picked | {pick.passage.id for pick in control.picks}
        wanted = self._batch - len(control.picks)
        found = self._search(history, taken, wanted) if wanted > 0 else []
        return BatchPlanned(history.step, (*control.picks, *found), control.adopted)

    def _search(self, history: History, taken: set[str], count: int) -> Sequence[Pick]:
        seed = f"{self._settings.seed}/adaptive/{history.step}"
        settled = history.settled(self.lag)
        known: list[Visit] = [v for v in settled if v.outcome and not v.outcome.provisional]
        sources = active_sources(self.dag, settled, history.marks)
        if not known:
            reason = "drawn evenly over the categories, with no results to go on yet"
            return [
                Pick(p, "random", reason=reason) for p in self._corpus.spread(count, seed, taken)
            ]
        known = known[-_REMEMBERED:]
        surrogate = Surrogate(
            describe(self._corpus, [v.pick.passage for v in known]),
            [v.outcome for v in known if v.outcome],
        )
        retrieving = random.Random(seed).sample(sources, min(len(sources), _RETRIEVING))
        candidates = {p.id: p for p in self._corpus.sample(_RANDOM, seed, taken)}
        parents: dict[str, list[tuple[float, str]]] = {}
        found = self._corpus.neighbours(
            [v.pick.passage for v in retrieving], self._settings.search.neighbours, taken
        )
        for source, near in zip(retrieving, found, strict=True):
            for passage, similarity in near:
                candidates[passage.id] = passage
                parents.setdefault(passage.id, []).append((-similarity, source.id))
        pool = list(candidates.values())
        if not pool:
            return []
        scores = surrogate.predict(describe(self._corpus, pool))
        visits = Counter(v.pick.passage.document for v in history.visits)
        order = np.argsort(-scores + [0.1 * visits[p.document] for p in pool], kind="stable")
        picks = []
        for at in order[:count]:
            score = round(min(1.0, max(0.0, float(scores[at]))), 3)
            linked = tuple(source for _, source in sorted(parents.get(pool[at].id, ())))
            picks.append(Pick(pool[at], "search", linked, score, f"predicted error {score:.0%}"))
        return picks
