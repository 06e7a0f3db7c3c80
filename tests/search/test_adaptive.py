from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from sea_tui.audit.node import Outcome
from sea_tui.audit.settings import ModelSettings, Settings
from sea_tui.audit.strategies import SELF_SUFFICIENT
from sea_tui.audit.values import Passage
from sea_tui.search import strategy_for
from sea_tui.search.adaptive.strategy import Adaptive
from sea_tui.search.history import History, Visit
from sea_tui.search.uniform import control_seed
from tests.support.corpora import clusters, ids, played, searching

CORPUS = clusters()


def adaptive(corpus=CORPUS, **search):
    return Adaptive(corpus, searching("adaptive", **search))


def hard_share(picked):
    return np.mean([each.startswith("hard") for each in picked])


def test_the_search_gathers_where_the_errors_are_and_says_why():
    history, batches = played(adaptive(), 4)
    assert hard_share(ids(batches[-1], "search")) > 0.9
    linked = [pick for pick in batches[-1].picks if pick.parents]
    sources = {visit.id for visit in history.visits if visit.outcome.rate > 0.5}
    assert linked
    assert all(set(pick.parents) <= sources for pick in linked)
    assert all(pick.score > 0.5 and "predicted error" in pick.reason for pick in linked)


def test_right_answers_alone_push_the_search_elsewhere():
    _, batches = played(adaptive(), 4, lambda each: Outcome(2 * each.startswith("hard"), 5))
    assert not any(pick.parents for batch in batches for pick in batch.picks)
    assert hard_share(ids(batches[-1], "search")) > 0.9


def test_a_plan_ignores_the_outcomes_of_the_step_in_flight():
    history, _ = played(adaptive(), 4)
    unfinished = [Visit(v.pick, v.step, None) if v.step == 4 else v for v in history.visits]
    assert adaptive().plan(replace(history, visits=unfinished)) == adaptive().plan(history)


@pytest.mark.parametrize("name", SELF_SUFFICIENT)
def test_a_resumed_strategy_picks_what_an_unbroken_one_would(name):
    settings = searching(name, batch=30)
    unbroken = strategy_for(CORPUS, settings)
    history, _ = played(unbroken, 7)
    assert strategy_for(CORPUS, settings).plan(history) == unbroken.plan(history)


def test_seeds_differ():
    assert ids(adaptive(seed=1).plan(History(1, []))) != ids(adaptive().plan(History(1, [])))


def test_the_lag_grows_only_above_sixteen_connections():
    def lag(concurrency):
        return Adaptive(CORPUS, Settings(testee=ModelSettings(concurrency=concurrency))).lag

    assert lag(1) == lag(16) < lag(32) < lag(128)


@pytest.mark.parametrize("name", SELF_SUFFICIENT)
@pytest.mark.parametrize("size", [1, 17])
def test_every_passage_is_picked_once_and_then_the_corpus_has_run_out(name, size):
    corpus = clusters(size)
    history, batches = played(strategy_for(corpus, searching(name)), 8)
    assert len(history.visits) == len(history.picked) == len(corpus)
    assert batches[-1].picks == ()


def test_the_search_cannot_deplete_the_control_arm():
    settings = searching("adaptive", control=0.25)
    _, batches = played(Adaptive(CORPUS, settings), 10)
    sample = [each for batch in batches for each in (*ids(batch, "control"), *batch.adopted)]
    uniform = [each.id for each in islice(CORPUS.shuffled(control_seed(settings)), 50)]
    assert sorted(sample) == sorted(uniform)
    assert any(batch.adopted for batch in batches)
    assert all(len(batch.picks) == 20 for batch in batches)


@pytest.mark.parametrize(("share", "drawn"), [(0, 0), (0.025, 2), (0.1, 8), (1, 80)])
def test_the_control_arm_gets_its_share(share, drawn):
    assert played(adaptive(control=share), 4)[0].control_drawn == drawn


def test_pruning_the_sources_sends_the_search_away_from_them():
    history, _ = played(adaptive(), 4)
    marks = {each: "pruned" for each in history.picked if each.startswith("hard")}
    assert hard_share(ids(adaptive().plan(replace(history, marks=marks)), "search")) == 0


def test_findings_that_await_review_steer_nothing():
    _, batches = played(adaptive(), 4, lambda _: Outcome(0, 5, provisional=True))
    assert ids(batches[-1], "search") == []


def test_a_batch_is_not_spent_on_one_document():
    corpus = clusters()
    corpus._passages = [
        Passage(p.id, "", p.text, "one" if p.id[:6] in ("hard-1", "hard-2", "hard-3") else p.id)
        for p in corpus._passages
    ]
    _, batches = played(adaptive(corpus, control=0), 4)
    assert sum(pick.passage.document == "one" for pick in batches[-1].picks) <= 2
