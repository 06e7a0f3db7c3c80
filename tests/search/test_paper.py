from collections import Counter
from dataclasses import replace

import pytest

from sea_tui.audit.dag import ErrorDag
from sea_tui.audit.events import Pick
from sea_tui.audit.node import Outcome
from sea_tui.search.history import History, Visit, active_sources
from sea_tui.search.paper import Paper
from tests.support.corpora import after, clusters, ids, on_a_circle, played, searching

# Nine passages on a circle, and how many of its 10 askings each gets wrong.
CORPUS = on_a_circle(a=0, b=10, c=-11, d=22, e=35, f=-25, g=-40, x=180, y=170)
WRONG = {"a": 8, "b": 6, "c": 2, "d": 10, "e": 8, "f": 0, "g": 0, "x": 5, "y": 0}


def outcome(passage):
    return Outcome(WRONG[passage], 10)


def start():
    return History(2, [Visit(Pick(CORPUS.get(each), "random"), 1, outcome(each)) for each in "ax"])


def edges(batch):
    return {pick.passage.id: "".join(pick.parents) for pick in batch.picks}


def test_the_worked_example_gives_the_papers_sources_edges_pi_and_pruning():
    settings = searching("paper", neighbours=2)
    paper, dag, history = Paper(CORPUS, settings), ErrorDag(settings.search), start()

    def active():
        return "".join(sorted(each.id for each in active_sources(dag, history.visits, {})))

    # x is at ξ, not above it. a has no descendants yet, so it is left alone.
    assert (active(), dag.pi("a")) == ("a", None)
    batch = paper.plan(history)
    assert edges(batch) == {"b": "a", "c": "a"}

    # c is no source, but counts against a: π = (0.6 + 0.2) / 2 < γ.
    history = after(history, batch, outcome)
    assert (active(), dag.pi("a"), dag.standing("a")) == ("b", 0.4, "weak")
    batch = paper.plan(history)
    assert edges(batch) == {"d": "b", "e": "b"}

    # Grandchildren count too, so a recovers: π = (0.6 + 0.2 + 1.0 + 0.8) / 4.
    history = after(history, batch, outcome)
    assert (active(), dag.pi("a"), dag.pi("b")) == ("abde", 0.65, 0.9)
    batch = paper.plan(history)
    assert edges(batch) == {"f": "abde", "g": "abde"}

    # f and g count once each, however many paths lead to them. Every source falls.
    history = after(history, batch, outcome)
    assert active() == ""
    assert [dag.pi(each) for each in "abde"] == pytest.approx([2.6 / 6, 1.8 / 4, 0, 0])
    batch = paper.plan(history)
    assert (edges(batch), batch.picks[0].arm) == ({"y": ""}, "random")

    assert paper.plan(after(history, batch, outcome)).picks == ()


@pytest.mark.parametrize(
    ("prune", "marks", "expected"),
    [
        (False, {}, {"d": "ba", "e": "b", "f": "a"}),
        (True, {"a": "pinned"}, {"d": "ba", "e": "b", "f": "a"}),
        (True, {"a": "pinned", "b": "pruned"}, {"d": "a", "f": "a"}),
    ],
)
def test_pins_prunes_and_the_prune_setting_decide_who_retrieves(prune, marks, expected):
    paper = Paper(CORPUS, searching("paper", neighbours=2, prune=prune))
    history = after(start(), paper.plan(start()), outcome)
    assert edges(paper.plan(replace(history, marks=marks))) == expected


def test_a_source_that_review_demotes_stops_retrieving():
    paper = Paper(CORPUS, searching("paper", neighbours=2))
    assert paper.plan(start()).picks[0].parents == ("a",)
    demoted = History(2, [Visit(visit.pick, visit.step, None) for visit in start().visits])
    assert {pick.arm for pick in paper.plan(demoted).picks} == {"random"}


def test_the_first_batch_is_forty_passages_even_over_the_categories():
    batch = Paper(clusters(categories=True), searching("paper")).plan(History(1, []))
    assert list(Counter(pick.passage.category for pick in batch.picks).values()) == [10] * 4


def test_a_source_keeps_k_untested_neighbours_until_the_corpus_is_used_up():
    paper = Paper(clusters(size=15), searching("paper", neighbours=3, batch=4, prune=False))
    history, batches = played(paper, 20, lambda _: Outcome(1, 1))
    assert len(history.visits) == len(history.picked) == 60
    assert all(ids(batch, "random") == [] for batch in batches[1:])
