"""Ranks candidates by a surrogate's predicted error, beside a uniform control arm."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sea_tui.audit.dag import ErrorDag
from sea_tui.audit.events import BatchPlanned, Pick
from sea_tui.audit.node import Outcome
from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Passage
from sea_tui.search.adaptive.candidates import Candidate, Candidates
from sea_tui.search.adaptive.features import Described, Describer
from sea_tui.search.adaptive.surrogate import PRIOR, Surrogate, Weights, fit_weights, hunch
from sea_tui.search.corpus import Corpus, Vectors
from sea_tui.search.hints import Hints
from sea_tui.search.history import History, active_sources
from sea_tui.search.uniform import control_members, draw_control

BATCH = 20

_REMEMBERED = 800  # outcomes that the surrogate learns from; bounds its time and memory
_FITTED = 500  # and those that its weights are fitted to
_REFITS = (0, 75, 150, 300, 600, 1200)  # results at which that is done, since it is slow
_SHORTLIST = 25  # times the batch
_CURIOSITY = 1.0  # standard deviations added to a prediction, at first
_HALF_LIFE = 200  # results in which that halves
_LEAST_CURIOSITY = 0.2
_REVISIT = 0.04  # taken from it for each doubling of the visits to its document
_CROWDING = 0.05  # and for each near twin in the batch
_HINTED = 400  # candidates that other runs have tested
_BOUGHT = 0.4  # added for a passage whose questions are paid for already
_GUIDED = "tested in another run"

Result = tuple[Passage, Outcome]


class Adaptive:
    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self._corpus, self._settings = corpus, settings
        self._batch = settings.search.batch or BATCH
        # Enough steps in flight that the slowest call of the oldest idles no connection.
        concurrency = settings.testee.concurrency
        self.lag = 1 if concurrency <= 16 else math.ceil(3 * concurrency / self._batch)
        self._dag = ErrorDag(settings.search)
        self._candidates = Candidates(corpus, settings)
        self._describer = Describer(corpus)
        self._fitted: tuple[list[Result], Weights] = ([], PRIOR)
        self._hints = Hints()

    def plan(self, history: History) -> BatchPlanned:
        self._hints = history.hints
        share = self._settings.search.control * self._batch
        before, after = (math.ceil(round(share * n, 6)) for n in (history.step - 1, history.step))
        whole = after - before >= self._batch
        control = draw_control(self._corpus, self._settings, history, after - before, fresh=whole)
        if whole:
            return control
        return replace(
            control, picks=tuple(map(self._marked, self._filled(history, control.picks)))
        )

    def predict(self, history: History, passages: Sequence[Passage]) -> Vectors | None:
        """The surrogate's error rates, or None while it has nothing to learn from."""
        self._hints, results = history.hints, self._results(history)
        if not results:
            return None
        surrogate, described = self._learn(results, passages)
        return surrogate.predict(described).clip(0, 1)

    def _marked(self, pick: Pick) -> Pick:
        if pick.arm != "search" or pick.passage.id not in self._hints.lift:
            return pick
        sampled = pick.passage.id in self._control_members
        return replace(pick, guided=True, reuse="blind" if sampled else "any")

    @cached_property
    def _control_members(self) -> set[str]:
        return control_members(self._corpus, self._settings)

    def _filled(self, history: History, control: Sequence[Pick]) -> list[Pick]:
        """The control arm's picks, and the search's for the rest of the batch."""
        taken = history.picked | {pick.passage.id for pick in control}
        count = self._batch - len(control)
        results = self._results(history)
        if not results:
            tips = list(islice(self._hints.best(self._corpus, taken), count // 2))
            taken, count = taken | {each.id for each in tips}, count - len(tips)
            guided = (Pick(each, "search", reason=_GUIDED) for each in tips)
            return [*control, *guided, *self._opening(history.step, taken, count)]
        sources = active_sources(self._dag, history.settled(self.lag), history.marks)
        pool = self._candidates.gather(history.step, sources, history.marks, taken)
        offered = {each.passage.id for each in pool}
        hinted = islice(self._hints.best(self._corpus, taken), _HINTED)
        soon = (self._corpus.get(each.id) for each in self._hints.coming if each.id not in taken)
        coming = {each.id: each for each in islice(filter(None, soon), _HINTED)}
        hinted_or_coming = chain(hinted, coming.values())
        pool += [Candidate(each, []) for each in hinted_or_coming if each.id not in offered]
        if not pool:
            return list(control)
        pruned = [v.pick.passage for v in history.visits if history.marks.get(v.id) == "pruned"]
        scored = [each.passage for each in pool] + [pick.passage for pick in control]
        surrogate, everything = self._learn(results, [*scored, *pruned[-_REMEMBERED:]])
        predicted, of_control = np.split(
            surrogate.predict(everything.rows(slice(len(scored)))), [len(pool)]
        )
        described = everything.rows(slice(len(pool)))
        unwanted = _near(described, everything.rows(slice(len(scored), None)))
        visits = Counter(visit.pick.passage.document for visit in history.visits)
        revisits = np.array([visits[each.passage.document] for each in pool])
        merit = predicted - _REVISIT * np.log2(1 + revisits) - unwanted
        known = np.array([each.passage.id in self._hints.lift for each in pool])
        if self._hints.saves_writing:
            merit += _BOUGHT * (known | [each.passage.id in coming for each in pool])

        best = np.argsort(-merit, kind="stable")[: _SHORTLIST * count]
        shortlist = described.rows(best)
        curiosity = max(_LEAST_CURIOSITY, _CURIOSITY * 0.5 ** (len(results) / _HALF_LIFE))
        order = _diverse(shortlist, merit[best] + curiosity * surrogate.doubt(shortlist), count)
        return [
            # These scores steer nothing; they let the surrogate be judged on a fair sample.
            *(replace(p, score=_score(rate)) for p, rate in zip(control, of_control, strict=True)),
            *(_pick(pool[at], _score(predicted[at]), hinted=bool(known[at])) for at in best[order]),
        ]

    def _opening(self, step: int, taken: set[str], count: int) -> list[Pick]:
        """The first step is blind, so that a wrong hunch is found out."""
        offered = count if step == 1 else 3 * count
        drawn = self._corpus.spread(offered, f"{self._settings.seed}/opening/{step}", taken)
        if not drawn:
            return []
        order = np.argsort(-hunch(self._describer.describe(drawn)), kind="stable")
        reason = "drawn over the categories, with no results to go on yet"
        return [Pick(drawn[at], "random", reason=reason) for at in order[:count]]

    def _results(self, history: History) -> list[Result]:
        """What a person pruned is left out, or it would go on drawing the search."""
        return [
            (visit.pick.passage, visit.outcome)
            for visit in history.settled(self.lag)
            if visit.outcome
            and not visit.outcome.provisional
            and history.marks.get(visit.id) != "pruned"
        ]

    def _learn(
        self, results: list[Result], others: Sequence[Passage]
    ) -> tuple[Surrogate, Described]:
        """A surrogate of `results`, and the description of `others`."""
        reached = max(each for each in _REFITS if each <= len(results))
        sample = _thinned(results[:reached], _FITTED)
        if sample != self._fitted[0]:
            self._fitted = sample, self._fit(sample)
        passages, outcomes = zip(*_thinned(results, _REMEMBERED), strict=True)
        described = self._describer.describe([*passages, *others], self._hints.lift)
        self._describer.keep_only([*passages, *others])
        surrogate = Surrogate(described.rows(slice(len(passages))), outcomes, self._fitted[1])
        return surrogate, described.rows(slice(len(passages), None))

    def _fit(self, sample: list[Result]) -> Weights:
        if not sample:
            return PRIOR
        passages, outcomes = zip(*sample, strict=True)
        return fit_weights(self._describer.describe(passages, self._hints.lift), outcomes)


def _thinned(results: list[Result], most: int) -> list[Result]:
    """The latest results, and a sample of the earlier ones that changes little as they grow."""
    if len(results) <= most:
        return results
    half = most // 2
    earlier = sorted(results[:-half], key=lambda result: result[0].id)  # an id is a hash
    return earlier[:half] + results[-half:]


def _near(candidates: Described, pruned: Described) -> NDArray[np.bool_]:
    """Which candidates share a pruned passage's document or its subject."""
    alike = (candidates.meaning @ pruned.meaning.T > 0.6).any(1)
    return np.asarray(alike | np.isin(candidates.document, pruned.document))


def _diverse(shortlist: Described, merit: Vectors, count: int) -> list[int]:
    """The best in turn, each marking down those that are like it."""
    twins = np.exp((shortlist.meaning @ shortlist.meaning.T - 1) / 0.03)
    twins = np.maximum(twins, shortlist.document[:, None] == shortlist.document)
    order: list[int] = []
    for _ in range(min(count, len(merit))):
        order.append(int(merit.argmax()))
        merit = merit - _CROWDING * twins[order[-1]]
        merit[order[-1]] = -np.inf
    return order


def _score(predicted: float) -> float:
    return round(min(1.0, max(0.0, float(predicted))), 3)


def _pick(candidate: Candidate, score: float, *, hinted: bool) -> Pick:
    parents = [source for _, source in sorted(candidate.parents, key=lambda each: -each[0])]
    origin = "near a source" if parents else "among random candidates"
    if parents and parents[0].title:
        origin = f"near “{parents[0].title}”"
    why = _GUIDED if hinted and not parents else f"found {origin}"
    reason = f"{why}; predicted error {score:.0%}"
    return Pick(candidate.passage, "search", tuple(each.id for each in parents), score, reason)
