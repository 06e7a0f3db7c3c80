from sea_tui.audit import events
from sea_tui.search.history import History, Roll
from sea_tui.search.survey.strategy import Survey
from tests.support.library import Library, Surveying

LIBRARY = Library()


def test_a_roll_follows_passages_that_are_answered_skipped_and_picked_again():
    run = Surveying(LIBRARY, LIBRARY.weak_on(3))
    roll = Roll(run.state)

    def agrees():
        return roll.visits() == History.of(run.state).visits

    run.spend(60)
    assert agrees()
    fresh = (each[0] for each in LIBRARY.documents if each[0].id not in run.state.nodes)
    one, two, three = (events.Pick(next(fresh), "random") for _ in range(3))
    run.record(events.BatchPlanned(run.state.step + 1, (one, two, three)))
    assert agrees()
    run.record(events.PassageSkipped(one.passage.id), events.PassageSkipped(two.passage.id))
    run.record(events.BatchPlanned(run.state.step + 1, (one,)))
    assert agrees()
    assert [each.pick for each in roll.visits()[-2:]] == [three, one]


def test_a_survey_that_has_read_a_miss_plans_as_a_new_one_does_once_it_is_rejected():
    run = Surveying(LIBRARY, LIBRARY.weak_on(3))
    run.spend(400)
    roll, kept = Roll(run.state), Survey(LIBRARY, run.state.settings)
    before = kept.plan(History.of(run.state, roll))
    missed = [id for id, each in run.state.results.items() if "wrong" in each.verdicts()]
    run.record(events.Decided("reject", "ann", tuple(missed)))
    after = kept.plan(History.of(run.state, roll))
    assert after == Survey(LIBRARY, run.state.settings).plan(History.of(run.state))
    assert after != before
