"""Runs the product's search over recorded outcomes, each revealed only once it is picked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sea_tui import isolation
from sea_tui.audit.node import Outcome
from sea_tui.audit.settings import Settings
from sea_tui.search import strategy_for
from sea_tui.search.adaptive.strategy import Adaptive
from sea_tui.search.corpus import Corpus
from sea_tui.search.hints import Hints, lifts
from sea_tui.search.history import History

_UNSEEN = 2000  # rows that the surrogate is scored on


class Skill(NamedTuple):
    """How well predicted error rates tell the misses from the rest."""

    auc: float
    accuracy: float
    majority: float  # the accuracy of always guessing the commoner outcome


class Replayed(NamedTuple):
    picks: list[str]
    error_rate: float
    skill: Skill | None  # of the final surrogate, on rows that were never picked


def hints_from(priors: Sequence[Mapping[str, bool]]) -> Hints:
    """As if each of some other models had been audited on every row that it has an outcome for."""
    asked = Counter(row for outcomes in priors for row in outcomes)
    missed = Counter(row for outcomes in priors for row, miss in outcomes.items() if miss)
    return Hints(lifts(missed, asked, missed.total() / max(1, asked.total())))


def replay(
    corpus: Corpus,
    missed: Mapping[str, bool],
    settings: Settings,
    budget: int,
    hints: Hints | None = None,
) -> Replayed:
    strategy = strategy_for(corpus, settings)
    history = History(1, [], hints=hints or Hints())
    while len(history.visits) < budget and not (batch := strategy.plan(history)).last:
        picks = batch.picks[: budget - len(history.visits)]
        history = history.after(batch, (Outcome(missed[each.passage.id], 1) for each in picks))

    skill = None
    unseen = corpus.sample(_UNSEEN, f"{settings.seed}/unseen", history.picked)
    if isinstance(strategy, Adaptive) and unseen:
        predicted = strategy.predict(history, unseen)
        if predicted is not None:
            skill = skill_of(predicted.tolist(), [missed[each.id] for each in unseen])
    picked = [visit.id for visit in history.visits]
    return Replayed(picked, sum(missed[each] for each in picked) / len(picked), skill)


def longest(corpus: Corpus, missed: Mapping[str, bool], seed: int, budget: int) -> Replayed:
    """A baseline that learns nothing: the longest questions. The seed only breaks ties."""
    rows = sorted(corpus.shuffled(f"{seed}/longest"), key=lambda row: -len(row.text))
    picked = [row.id for row in rows[:budget]]
    return Replayed(picked, sum(missed[each] for each in picked) / len(picked), None)


def skill_of(predicted: Sequence[float], missed: Sequence[bool]) -> Skill | None:
    """None unless both outcomes occur."""
    scores, truth = np.array(predicted), np.array(missed, bool)
    if truth.all() or not truth.any():
        return None
    return Skill(
        isolation.call("sklearn.metrics", "roc_auc_score", truth, scores),
        float(((scores > 0.5) == truth).mean()),
        float(max(truth.mean(), 1 - truth.mean())),
    )
