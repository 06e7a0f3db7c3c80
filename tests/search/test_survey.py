import random
from collections import Counter
from itertools import islice

import pytest
from msgspec.structs import replace

from sea_tui.audit import decisions, events
from sea_tui.audit.leads import outlook
from sea_tui.audit.leads.view import base_rate, findings_of, leads_of
from sea_tui.audit.settings import QuestionSettings
from sea_tui.search.survey import frame
from sea_tui.search.survey.strategy import Survey
from tests.support.corpora import searching
from tests.support.library import Library, Surveying

LIBRARY = Library()


def subjects_of(run, area):
    passages = (run.state.passage_of(each) for each in findings_of(run.state, area))
    return Counter(map(run.library.subject, passages))


@pytest.fixture
def run():
    run = Surveying(Library(4000), LIBRARY.weak_on(3))
    run.spend(400)
    return run


def test_each_weak_subject_becomes_one_area_with_findings():
    library = Library(3000, 30)
    run = Surveying(library, library.weak_on(3, 11, 16))
    run.spend(1000)
    areas = run.areas()
    assert sorted(subjects_of(run, each).most_common(1)[0][0] for each in areas) == [3, 11, 16]
    for area in areas:
        assert 50 <= area.documents <= 260  # a subject has 100
        assert area.fresh.low > base_rate(run.state).value
        assert len(findings_of(run.state, area)) >= 4


def test_a_regions_sample_is_fresh_and_has_one_passage_a_document(run):
    (area,) = run.areas()
    order = [node.pick.passage.document for node in run.state.nodes.values()]
    for part in area.parts:
        nodes = [run.state.nodes[each] for each in part.sample]
        assert all(order.index(node.pick.passage.document) == node.position - 1 for node in nodes)
        assert all(node.pick.questions == 1 and node.pick.parents for node in nodes)


def null_worlds():
    chance = random.Random(0)
    own = [chance.random() < 0.3 for _ in range(1200)]
    length = [chance.choice((1, 1, 12)) for _ in range(1200)]
    return {
        "even": (LIBRARY, lambda passage: 0.1),
        "even and hard": (LIBRARY, lambda passage: 0.8),
        "by document": (LIBRARY, lambda passage: own[int(passage.document)]),
        "by length": (
            Library(lengths=length.__getitem__),
            lambda passage: 0.7 if length[int(passage.document)] == 1 else 0.05,
        ),
    }


@pytest.mark.parametrize("world", null_worlds())
def test_no_area_is_confirmed_where_no_subject_is_weak(world):
    for seed in range(2):
        run = Surveying(*null_worlds()[world], seed)
        run.spend(700)
        assert not run.areas()
        assert run.state.tally.findings >= 15


def test_the_base_is_sampled_by_document_and_the_search_drains_nothing_from_it():
    library, lacks = null_worlds()["by length"]
    run = Surveying(library, lacks)
    run.spend(900)
    rate = base_rate(run.state)
    assert rate.low < 0.75 * (0.7 * 2 + 0.05) / 3 < rate.high
    assert set(run.state.inquiry.base) == {n.id for n in run.state.nodes.values() if n.control}
    assert any(run.state.nodes[each].pick.arm == "search" for each in run.state.inquiry.base)


def test_after_another_strategy_the_base_is_sampled_from_the_documents_that_a_region_can_be():
    run = Surveying(LIBRARY, lambda passage: 0.1)
    run.state.settings = searching("random", 0, questions=1)
    asked = [events.Pick(each[-1], "random") for each in LIBRARY.documents[1:300:3]]
    run.record(events.BatchPlanned(1, tuple(asked)))
    run.resume()
    sampled = {each.passage.document for each in run.spend(100)}
    assert len(sampled) > 60 and sampled.isdisjoint(each.passage.document for each in asked)


def test_a_testee_that_guesses_everywhere_gets_findings_and_no_areas():
    run = Surveying(LIBRARY, lambda passage: 1.0)
    run.spend(700)
    assert outlook.near_chance(run.state) and not run.areas()
    assert run.state.tally.findings > 100


@pytest.mark.parametrize("weak", ["shelf2/", "shelf4/4.md"])
def test_in_a_small_base_one_folder_or_page_is_an_area(weak):
    manual = Library(40, 8, lambda n: 12, labelled=True)
    run = Surveying(manual, lambda p: 0.9 if p.origin.startswith(weak) else 0.05, questions=5)
    run.spend(1500)
    (area,) = run.areas()
    assert run.state.inquiry.design.unit == "passage"
    origins = [run.state.passage_of(each).origin for each in findings_of(run.state, area)]
    assert sum(each.startswith(weak) for each in origins) > 0.8 * len(origins)


def test_a_base_that_runs_out_has_every_passage_asked_and_every_miss_pursued():
    small = Library(420, lengths=lambda n: 1 + (n % 10 == 0))
    run = Surveying(small, small.weak_on(0))
    run.spend(10_000)
    assert len(run.state.nodes) == len(small)
    assert not any(node.held and node.first.wrong for node in run.state.nodes.values())


@pytest.mark.parametrize("first_size", [32_768, 128])
def test_a_planner_that_starts_afresh_at_every_step_picks_the_same(monkeypatch, first_size):
    monkeypatch.setitem(frame._FIRST_SIZE, "document", first_size)
    unbroken, broken = (Surveying(LIBRARY, LIBRARY.weak_on(3, 11)) for _ in range(2))
    settings = unbroken.state.settings
    expected = list(islice(unbroken.steps(Survey(LIBRARY, settings), 10_000), 18))
    assert [next(broken.steps(Survey(LIBRARY, settings), 10_000)) for _ in expected] == expected
    assert any(step.region for batch in expected for step in batch.leads)


def test_budget_sent_to_an_area_is_spent_there_next(run):
    (area,) = run.areas()
    run.record(decisions.fund(run.state, "ann", area.id, 40))
    picks = run.spend(150)[:40]
    assert sum(LIBRARY.subject(each.passage) == 3 for each in picks) >= 25
    assert run.areas()[0].waiting == 0


def test_budget_sent_to_a_dropped_lead_has_it_tested(run):
    dropped = next(each for each in leads_of(run.state) if each.standing == "dropped")
    run.record(decisions.fund(run.state, "ann", dropped.id, 10))
    run.spend(150)
    (lead,) = (each for each in leads_of(run.state) if each.id == dropped.id)
    assert lead.fresh and not lead.confirmed and not lead.waiting


def test_nothing_more_is_sought_in_a_dismissed_area(run):
    (area,) = run.areas()
    run.record(decisions.dismiss(run.state, "ann", area.id))
    picks = run.spend(400)
    assert not run.areas()
    assert not any(set(each.parents) & set(area.passages) for each in picks)


def test_a_pruned_source_leads_nowhere_and_a_pinned_one_goes_on():
    run = Surveying(LIBRARY, LIBRARY.weak_on(3))
    parent = next(each.parents[0] for each in run.spend(150) if each.parents)
    run.record(decisions.mark(run.state, "ann", "prune", parent))
    assert not any(parent in each.parents for each in run.spend(100))
    run.record(decisions.mark(run.state, "ann", "pin", parent))
    assert sum(parent in each.parents for each in run.spend(100)) >= 4


def test_declines_have_areas_of_their_own():
    class Declining(Surveying):
        def _asked(self, question):
            result = self.state.results[question]
            shy = LIBRARY.subject(self.state.passage_of(result)) == 5
            grade = "declined" if shy else "right"
            return events.Asked(question, events.Asking(len(result.askings), (), "", grade=grade))

        def _written(self, pick):
            (*written,) = super()._written(pick).questions
            opened = (replace(each, draft=replace(each.draft, ask="open")) for each in written)
            return events.QuestionsWritten(pick.passage.id, tuple(opened))

    run = Declining(LIBRARY, lambda passage: 0)
    run.state.settings = replace(run.state.settings, questions=QuestionSettings(ask="open"))
    run.resume()
    run.spend(400)
    (area,) = run.areas()
    assert (area.signal, list(subjects_of(run, area))) == ("declines", [5])
    assert "a base decline rate of" in outlook.conclusion(run.state, [area])
    assert base_rate(run.state).value == 0 < base_rate(run.state, "declines").value
