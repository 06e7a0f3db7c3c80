"""The control rate, in simulated runs whose true rate is known."""

import random

import pytest

from sea_tui.audit import events, figures
from sea_tui.audit.fold import begin, fold
from sea_tui.audit.mix import mix
from sea_tui.audit.settings import ModelSettings, SearchSettings, Settings
from sea_tui.audit.values import Draft, Passage

TRUE_RATE = 0.3
DRAFT = Draft("Where?", ("Venice", "Naples", "Lyon", "Ghent"), 0, "In Venice.")


def simulated(seed, judged_by, bad_missed, *, bad=0.2, sampled=0.25, passages=100):
    """A share of the questions is `bad`, and the testee misses those at the rate `bad_missed`."""
    chance = random.Random(seed)
    checker = ModelSettings("openai:checker") if judged_by == "checker" else None
    settings = Settings(checker=checker, search=SearchSettings("adaptive"))
    log = []
    for passage in map(str, range(passages)):
        pick = events.Pick(Passage(passage, "", ""), "control")
        ids = {f"{passage}-{n}": chance.random() < sampled for n in range(3)}
        written = (events.Written(id, DRAFT, sampled=drawn) for id, drawn in ids.items())
        log += [events.BatchPlanned(1, (pick,)), events.QuestionsWritten(passage, tuple(written))]
        for id, drawn in ids.items():
            is_bad = chance.random() < bad
            missed = chance.random() < (bad_missed if is_bad else TRUE_RATE)
            for number in range(3 if missed else 1):
                log.append(events.Asked(id, events.Asking(number, (0, 1, 2, 3), "", int(missed))))
            if (missed or drawn) and checker:
                log.append(events.Checked(id, -1 if is_bad else 0))
            elif missed or drawn:
                action = "reject" if is_bad else "approve"
                log.append(events.Decided(action, "reviewer", (id,), spot_check=drawn))
    state = begin((1, 0.0, events.RunStarted("", settings)))
    fold(state, ((seq, 0.0, event) for seq, event in enumerate(log, 2)))
    return state


@pytest.mark.parametrize("judged_by", ["checker", "people"])
@pytest.mark.parametrize("bad_missed", [TRUE_RATE, 1.0])
def test_throwing_out_bad_misses_does_not_bias_the_rate(judged_by, bad_missed):
    rates = [figures.control_rate(simulated(seed, judged_by, bad_missed)) for seed in range(60)]
    assert sum(rate.value for rate in rates) / 60 == pytest.approx(TRUE_RATE, abs=0.015)
    assert sum(rate.low <= TRUE_RATE <= rate.high for rate in rates) >= 55
    assert max(rate.high - rate.low for rate in rates) < 0.17


@pytest.mark.parametrize("judged_by", ["checker", "people"])
@pytest.mark.parametrize("bad_missed", [TRUE_RATE, 1.0])
def test_the_interval_covers_when_no_right_answer_was_looked_at(judged_by, bad_missed):
    runs = (simulated(seed, judged_by, bad_missed, sampled=0) for seed in range(40))
    assert sum(each.low <= TRUE_RATE <= each.high for each in map(figures.control_rate, runs)) >= 37


def test_with_no_bad_question_nothing_is_corrected():
    state = simulated(0, "checker", 0, bad=0)
    assert figures.control_rate(state).value == state.tally.first_wrong / state.tally.first_scored


def test_each_kind_of_fact_has_its_share_and_its_rate(script):
    run = script()
    answers = {"a": "1914", "b": "March 1820", "c": "250 MB", "d": "Ada Lovelace"}
    written = [events.Written(id, Draft("?", (text, "x"), 0, "")) for id, text in answers.items()]
    run.passage("first")
    run.record(events.BatchPlanned(1, (events.Pick(Passage("p", "", ""), "control"),)))
    run.record(events.QuestionsWritten("p", tuple(written)))
    for id, verdicts in zip(answers, ["www", "r", "r", "www"], strict=True):
        run.ask(id, verdicts)
    assert [
        (each.kind, each.share, each.findings, each.error.value) for each in mix(run.state)
    ] == [
        ("date", 0.5, 1, 0.5),
        ("name", 0.25, 1, 1.0),
        ("number", 0.25, 0, 0.0),
    ]
