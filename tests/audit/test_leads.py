import random

import pytest

from sea_tui.audit import decisions, events, figures
from sea_tui.audit.leads import outlook
from sea_tui.audit.leads.evidence import ALPHA, Sample, p_value, stake
from sea_tui.audit.leads.view import base_rate, branch, findings_of, leads_of
from sea_tui.audit.node import First
from sea_tui.audit.values import Passage
from sea_tui.errors import BadInput
from tests.support.leads import Surveyed

BASE = "rrrrrrrrrw" * 15


@pytest.fixture
def run(tmp_path):
    run = Surveyed(tmp_path / "run")
    run.base(BASE)
    run.lead("a1", "Volcanoes", "www")
    return run


def only(run):
    (lead,) = leads_of(run.state)
    return lead


def test_a_lead_is_confirmed_only_by_questions_drawn_after_its_region_was_fixed(run):
    run.lead("a1", "Volcanoes", "w" * 20)
    assert (only(run).standing, only(run).p_value) == ("gathering", None)
    run.test("a1", "wwr")
    assert only(run).standing == "testing"
    run.test("a1", "wwwr" * 4)
    lead = only(run)
    assert (lead.standing, lead.documents, lead.fresh.count) == ("confirmed", 100, 19)
    assert lead.fresh.low > base_rate(run.state).high
    assert outlook.conclusion(run.state, [lead]).startswith("1 weak area confirmed")


def test_evidence_stops_at_the_first_passage_still_in_flight(run):
    ids = run.test("a1", "w-" + "w" * 12)
    assert only(run).fresh.count == 1
    run.ask(f"{ids[1]}-0", "r")
    assert only(run).confirmed


def test_a_miss_waits_until_it_is_pursued(run):
    ids = run.test("a1", "wr")
    assert not run.state.todo and not run.state.busy and run.state.nodes[ids[0]].is_source
    run.record(events.BatchPlanned(2, (), pursued=ids))
    assert list(run.state.todo) == [f"{ids[0]}-0"]
    run.ask(f"{ids[0]}-0", "ww")
    assert [each.passage for each in findings_of(run.state, only(run))] == [ids[0]]
    assert branch(run.state, only(run))[0].id == only(run).source


def test_rejections_and_key_fixes_take_a_confirmation_back(run):
    questions = [f"{each}-0" for each in run.test("a1", "w" * 10)]
    assert only(run).confirmed
    run.record(decisions.review(run.state, "ann", "reject", questions[:7]))
    assert (only(run).standing, only(run).fresh.count) == ("testing", 3)
    run.record(decisions.undo(run.state, "ann"))
    assert only(run).confirmed
    for each in questions[:5]:
        run.record(decisions.edit(run.state, "ann", each, key=1))
    assert (only(run).standing, only(run).fresh.value) == ("testing", 0.5)


@pytest.mark.parametrize("weeding", ["reject", "rekey"])
def test_weeding_the_bases_misses_confirms_no_lead_that_is_like_the_base(tmp_path, weeding):
    run = Surveyed(tmp_path / "run")
    misses = [f"{each}-0" for each in run.base("wr" * 60)[::2]]
    run.lead("a1", "Volcanoes")
    run.test("a1", "wr" * 25)
    if weeding == "reject":
        run.record(decisions.review(run.state, "ann", "reject", misses[5:]))
    for each in misses[5:] * (weeding == "rekey"):
        run.record(decisions.edit(run.state, "ann", each, key=1))
    assert base_rate(run.state).value == 0.5 and not only(run).confirmed


def test_rewording_one_early_question_leaves_the_samples_whole(run):
    drawn = run.test("a1", "w" * 14)
    for each in (run.state.inquiry.base[9], drawn[0]):
        run.record(decisions.edit(run.state, "ann", f"{each}-0", stem="Where did it first open?"))
        assert run.state.nodes[each].busy
    assert only(run).confirmed
    assert (base_rate(run.state).count, only(run).fresh.count) == (len(BASE), 13)


def test_a_pick_that_was_skipped_and_drawn_again_counts_once(run):
    drawn = run.test("a1", "wr")
    run.step("a1", drawn=drawn[:1])
    assert only(run).fresh.count == 2


def test_misses_that_wait_are_counted_and_explained(run):
    assert run.state.tally.held == 18
    assert figures.held_misses(run.state).startswith("18 more questions missed once")
    run.pursue(list(run.state.nodes))
    assert (run.state.tally.findings, figures.held_misses(run.state)) == (18, "")


def test_new_ground_counts_only_on_its_own_evidence(run):
    run.test("a1", "w" * 12)
    run.lead("a2", "Lava", extends="a1")
    run.test("a2", "rwr", documents=300)
    assert (only(run).documents, only(run).fresh.value) == (100, 1)
    run.test("a2", "w" * 17)
    assert (only(run).documents, only(run).fresh.value) == (400, pytest.approx(0.925))


def test_each_decision_on_a_lead_can_be_undone(run):
    run.test("a1", "w" * 12)
    before = only(run)
    run.record(decisions.rename(run.state, "ann", "volcanoes", " Fire  mountains"))
    run.record(decisions.dismiss(run.state, "ann", "a1"))
    assert (only(run).name, only(run).standing) == ("Fire mountains", "dismissed")
    run.record(decisions.fund(run.state, "ann", "a1", 30))
    assert (only(run).waiting, only(run).standing) == (30, "confirmed")
    for _ in range(3):
        run.record(decisions.undo(run.state, "ann"))
    assert only(run) == before
    with pytest.raises(BadInput, match="no area or lead 'a9'"):
        decisions.dismiss(run.state, "ann", "a9")


def test_a_run_that_confirms_nothing_says_what_it_could_have_missed(run):
    small, large = outlook.blind_spots(run.state)
    assert small.rate is None and 0.3 < large.rate < 0.8
    assert "could have missed" in outlook.conclusion(run.state, leads_of(run.state))


def test_more_could_have_been_missed_where_most_passages_give_no_question(run):
    run.record(events.BatchPlanned(1, (), design=events.Design("passage", 700, 80, 1)))
    before = outlook.blind_spots(run.state)[1].rate
    barren = [events.Pick(Passage(f"b{n}", "Code", "x = 1", "doc"), "control") for n in range(450)]
    ids = tuple(each.passage.id for each in barren)
    run.record(events.BatchPlanned(1, tuple(barren), surveyed=ids))
    run.record(*(events.QuestionsWritten(each) for each in ids))
    assert outlook.blind_spots(run.state)[1].rate > before + 0.2


@pytest.mark.parametrize(
    ("base", "said"),
    [
        ("wwwr" * 15, "near chance everywhere"),
        ("wwwwwwwrrr" * 3, "could have missed"),  # 70%, but perhaps 55%
        ("w" * 60, "more than the 75% that guessing would"),
        ("rr", "too few random questions"),
    ],
)
def test_a_testee_is_told_that_it_guesses_only_if_it_does(tmp_path, base, said):
    run = Surveyed(tmp_path / "run")
    run.base(base)
    assert said in outlook.conclusion(run.state, [])


def test_a_decline_is_neither_an_error_nor_a_success():
    firsts = [First(right=1), First(wrong=1), First(declined=1), First(declined=1), First()]
    assert Sample.of(firsts, "errors").rate().value == 0.5
    assert Sample.of(firsts, "errors").size == 2
    assert Sample.of(firsts, "declines").size == 4


def test_the_stakes_of_all_regions_and_the_base_come_to_one():
    assert 0.79 < sum(map(stake, range(1, 100_000))) <= 0.8


@pytest.mark.parametrize("rate", [0.05, 0.3, 0.6])
def test_looking_often_at_many_regions_of_an_even_base_rarely_confirms_one(rate):
    chance = random.Random(1)

    def draw(count):
        missed = (chance.random() < rate for _ in range(count))
        return [First(not each, each) for each in missed]

    def confirms_any():
        base = Sample.of(draw(60), "errors")
        return any(
            p_value(Sample.of(region[:size], "errors"), base, test) <= ALPHA
            for test, region in enumerate((draw(40) for _ in range(6)), 1)
            for size in (5, 10, 20, 40)
        )

    assert sum(confirms_any() for _ in range(40)) <= 2
