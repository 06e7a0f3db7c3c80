"""A prior guides the search, and is evidence of nothing."""

import random
from dataclasses import replace

import pytest

from sea_tui.audit import decisions
from sea_tui.bench.replay import hints_from, replay
from sea_tui.search import hints
from sea_tui.search.adaptive.strategy import Adaptive
from sea_tui.search.history import History
from sea_tui.search.uniform import control_members
from tests.support.corpora import clusters, played, searching
from tests.support.library import Library, Surveying

LIBRARY = Library(4000, 40)


def surveyed(lacks, calls, prior=None, seed=0):
    run = Surveying(LIBRARY, lacks, seed)
    run.hints = hints.read([prior.state] if prior else [])
    run.spend(calls)
    return run


@pytest.fixture(scope="module")
def prior():
    run = surveyed(LIBRARY.weak_on(3, 11), 900)
    assert len(run.areas()) == 2
    return run


def test_a_priors_areas_are_tried_first_and_confirmed_on_passages_that_it_never_saw(prior):
    run = surveyed(LIBRARY.weak_on(3, 11), 400, prior)
    first = [node.pick for node in run.state.nodes.values() if node.step == 1 and node.pick.guided]
    assert first and {LIBRARY.subject(each.passage) for each in first} <= {3, 11}
    assert len(run.areas()) == 2 > len(surveyed(LIBRARY.weak_on(3, 11), 250).areas())
    for part in (part for area in run.areas() for part in area.parts):
        for pick in (run.state.nodes[each].pick for each in part.sample):
            unseen = {p.id for p in LIBRARY.passages_of(int(pick.passage.document))}
            unseen -= prior.state.nodes.keys()
            assert pick.reuse == "peers" and (pick.passage.id in unseen or not unseen)


def test_the_base_is_sampled_as_it_would_be_without_the_prior(prior):
    guided, alone = (surveyed(lambda _: 0.1, 300, each, seed=1).state for each in (prior, None))
    shortest = min(len(guided.inquiry.base), len(alone.inquiry.base))
    assert guided.inquiry.base[:shortest] == alone.inquiry.base[:shortest]
    assert any(node.pick.reuse == "any" for node in guided.nodes.values())
    assert all(node.pick.reuse != "any" for node in guided.nodes.values() if node.control)
    assert not surveyed(lambda _: 0.1, 600, prior).areas()


def test_missing_the_very_same_scattered_questions_as_a_prior_confirms_nothing():
    def lacks(passage):
        return float(random.Random(passage.id).random() < 0.3)

    assert not surveyed(lacks, 700, surveyed(lacks, 700)).areas()


def test_a_dismissed_area_guides_nothing():
    run = surveyed(LIBRARY.weak_on(3), 700)
    (area,) = run.areas()
    assert [each.name for each in hints.read([run.state]).areas] == [area.name]
    run.record(decisions.dismiss(run.state, "reviewer", area.id, ""))
    left = hints.read([run.state])
    assert not left.areas and left.lift.keys().isdisjoint(area.passages)


def test_adaptive_gains_by_an_apt_prior_and_sees_through_a_misleading_one():
    corpus, chance = clusters(300), random.Random(0)
    rates = {each.id: 0.7 if "hard" in each.id else 0.2 for each in corpus.shuffled("all")}
    missed = {id: chance.random() < rate for id, rate in rates.items()}
    unrelated = {id: chance.random() < 0.3 and "hard" not in id for id in missed}
    apt, misled = (
        replay(corpus, missed, searching("adaptive", control=0), 160, hints_from([each])).picks
        for each in (missed, unrelated)
    )
    assert all(missed[each] for each in apt[40:])
    assert all("hard" in each for each in misled[100:])


def test_adaptive_picks_what_a_peer_is_about_to_buy_only_where_writing_costs_money():
    corpus, settings = clusters(names=("easy", "plain")), searching("adaptive", control=0)
    history, _ = played(Adaptive(corpus, settings), 2)
    coming = corpus.sample(10, "a peer's", history.picked)

    def taken(costly):
        guide = hints.Hints(coming=coming, saves_writing=costly)
        picks = Adaptive(corpus, settings).plan(replace(history, hints=guide)).picks
        return [each.reuse for each in picks if each.passage in coming]

    assert taken(True) == ["blind"] * 10
    assert len(taken(False)) < 6


def test_adaptive_picks_no_peers_passage_that_its_own_base_lacks():
    corpus, settings = clusters(names=("easy", "plain")), searching("adaptive", control=0)
    history, _ = played(Adaptive(corpus, settings), 2)
    guide = hints.Hints(coming=clusters(names=("gone",)).sample(10, ""), saves_writing=True)
    picks = Adaptive(corpus, settings).plan(replace(history, hints=guide)).picks
    assert picks and all(corpus.get(each.passage.id) for each in picks)


def test_no_passage_that_the_control_arm_may_adopt_takes_a_question_chosen_for_its_miss():
    corpus, settings = clusters(), searching("adaptive", control=0.3)
    guide = hints_from([{each.id: True for each in corpus.shuffled("all")}])
    picks = Adaptive(corpus, settings).plan(History(1, [], hints=guide)).picks
    members = control_members(corpus, settings)
    reuses = {(each.passage.id in members, each.reuse) for each in picks if each.guided}
    assert reuses == {(True, "blind"), (False, "any")}


def test_a_survey_prefers_probes_that_are_paid_for_and_draws_its_samples_as_ever(prior):
    def borrowed(costly):
        run = Surveying(LIBRARY, lambda _: 0.2, 0)
        run.hints = replace(hints.read([prior.state]), saves_writing=costly)
        run.spend(500)
        assert not run.areas()
        nodes = run.state.nodes.values()
        probes = [each.id for each in nodes if each.pick.reason.startswith("follows a miss")]
        return run.state.inquiry.base[:100], sum(map(prior.state.nodes.__contains__, probes))

    (sample, thrifty), (same, careless) = borrowed(True), borrowed(False)
    assert sample == same and thrifty > 2 * careless
