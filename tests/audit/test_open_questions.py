"""What free replies amount to, by the grader's word, the judge's and a person's."""

import pytest

from sea_tui.audit import decisions, events, figures, health
from sea_tui.audit.result import CANNOT_TELL
from sea_tui.audit.values import Draft, Passage
from sea_tui.errors import BadInput

OPEN = {"questions": {"ask": "open"}, "search": {"strategy": "adaptive"}}
JUDGED = OPEN | {"judge": {"model": "openai:judge"}}
LIMIT = Draft("What is the upload limit?", ("250 MB",), 0, "It is 250 MB.", ask="open")
TRAP = Draft("What does --fast do?", (), 0, "", ask="open")
GRADES = {"r": "right", "w": "wrong", "d": "declined", "?": None}


def replied(run, grades, draft=LIMIT, id="q"):
    """Replies with the same letter have the same text."""
    pick = events.Pick(Passage(f"on-{id}", "Uploads", "It is 250 MB."), "control")
    written = events.QuestionsWritten(f"on-{id}", (events.Written(id, draft),))
    run.record(events.BatchPlanned(1, (pick,)), written)
    for number, letter in enumerate(grades):
        note = CANNOT_TELL if letter == "?" else ""
        asking = events.Asking(number, (), f"reply {letter}", note=note, grade=GRADES[letter])
        run.record(events.Asked(id, asking))
    return run.state.results[id]


@pytest.mark.parametrize(
    ("grades", "status", "due"),
    [
        ("r", "known", 0),
        ("d", "declined", 0),
        ("w", "undecided", 2),
        ("www", "finding", 0),
        ("wddd", "declined", 0),
        ("wdrd", "undecided", 1),
        ("wdrdw", "undecided", 0),
        ("???", "undecided", 0),
    ],
)
def test_a_decline_is_no_error_and_no_success(script, grades, status, due):
    result = replied(script(**OPEN), grades)
    assert (result.status, result.due) == (status, due)


def test_errors_declines_and_inventions_each_have_a_rate(script):
    run = script(**OPEN)
    for number, grades in enumerate(["r", "d", "d", "www"]):
        replied(run, grades, id=str(number))
    statuses = [replied(run, grades, TRAP, grades).status for grades in ("d", "www")]
    told = figures.summary(run.state, engine_alive=False)
    rates = [told[each]["rate"] for each in ("control_error", "decline_rate", "invention_rate")]
    assert (statuses, rates) == (["known", "finding"], [0.25, 0.5, 0.5])
    assert (told["declined"], told["unscored"]) == (3, 0)


def test_declines_never_pause_a_run_but_unreadable_replies_do(script):
    declining, mumbling, judged = script(**OPEN), script(**OPEN), script(**JUDGED)
    for number in range(25):
        replied(declining, "d", id=str(number))
        replied(mumbling, "?", id=str(number))
        replied(judged, "?", id=str(number))
    assert health.unreadable(declining.state) is health.unreadable(judged.state) is None
    assert "[judge]" in health.unreadable(mumbling.state)


@pytest.mark.parametrize(
    ("rulings", "status"),
    [
        (["wrong"], "finding"),
        (["right"], "known"),
        (["declined"], "declined"),
        (["unscored"], "undecided"),
        ([None, "wrong"], "finding"),
        ([None, None], "undecided"),
    ],
)
def test_a_miss_is_a_finding_only_once_the_judge_agrees(script, rulings, status):
    run = script(**JUDGED)
    result = replied(run, "www")
    for ruling in rulings:
        assert (result.status, result.need) == ("undecided", "judge")
        run.record(events.Judged("q", 0, ruling))  # one ruling serves every reply that is the same
    assert (result.status, result.need) == (status, "")


def test_a_person_overrules_the_judge_and_can_undo_it(script):
    run = script(**JUDGED)
    result = replied(run, "www")
    run.record(events.Judged("q", 0, "wrong"), decisions.grade(run.state, "ann", "q", "right", 2))
    assert (result.status, result.review) == ("known", None)
    run.record(decisions.undo(run.state, "ann"))
    assert result.status == "finding"
    with pytest.raises(BadInput, match="3 askings, not 4"):
        decisions.grade(run.state, "ann", "q", "right", 4)


def test_a_new_answer_is_asked_afresh(script):
    run = script(**OPEN)
    result = replied(run, "www")
    run.record(decisions.edit(run.state, "ann", "q", answer="500 MB"))
    assert (result.draft.answer, result.status, result.need) == ("500 MB", "undecided", "ask")
