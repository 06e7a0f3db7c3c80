import pytest

from sea_tui.audit import events, health
from tests.support.runs import FINDING, KNOWN

LLM = {"generator": {"model": "openai:writer"}}


def warned(made):
    return set(health.warnings(made.state)) - {"letter"}  # a script always shows one order


def test_a_healthy_run_has_no_warning(script):
    made = script()
    for n in range(130):
        made.passage(f"p{n}", FINDING, KNOWN, KNOWN)
    assert warned(made) == set()


def test_a_testee_that_always_picks_one_letter_is_named(script):
    made = script()
    made.passage("p", *[FINDING] * 15)
    assert "B in 100%" in health.warnings(made.state)["letter"]


def test_chance_is_judged_on_blind_picks_alone(script):
    made = script()
    for n in range(10):
        made.passage(f"found{n}", FINDING, FINDING, FINDING, KNOWN, arm="search")
    assert warned(made) == set()
    for n in range(10):
        made.passage(f"blind{n}", FINDING, FINDING, FINDING, KNOWN, arm="control")
    assert warned(made) == {"chance"}


@pytest.mark.parametrize(("strategy", "warnings"), [("adaptive", {"plateau"}), ("survey", set())])
def test_only_a_search_for_findings_can_reach_a_plateau(script, strategy, warnings):
    made = script(search={"strategy": strategy})
    for n in range(130):
        made.passage(f"p{n}", FINDING if n < 40 else KNOWN, KNOWN)
    assert warned(made) == warnings


def test_a_search_inside_one_document_has_collapsed(script):
    made = script()
    for n in range(40):
        made.passage(f"p{n}", KNOWN, title="Opera" if n % 4 else None)
    assert "“Opera”" in health.warnings(made.state)["collapse"]


def test_a_falling_pass_rate_names_its_main_reason(script):
    made = script(**LLM)
    for n in range(60):
        made.passage(f"p{n}", *[KNOWN] * 5)
        if n > 50:
            made.record(*(events.Checked(f"p{n}-{k}", 1) for k in range(4)))
    assert "checker disputes the key" in health.warnings(made.state)["pass rate"]


@pytest.mark.parametrize(
    ("settings", "written", "patience"), [({}, False, 20), ({}, True, 500), (LLM, True, 20)]
)
def test_only_cloze_that_has_written_a_question_may_go_long_without_one(
    script, settings, written, patience
):
    made = script(**settings)
    if written:
        made.passage("first", KNOWN)
    for n in range(patience - 1):
        made.passage(f"p{n}")
    assert health.barren(made.state) is None
    made.passage("last")
    assert f"{patience} passages in a row" in health.barren(made.state)


def test_mostly_unscored_replies_are_a_fault_until_a_person_resumes(script):
    made = script()
    made.passage("p", *["uuu"] * 6, *[KNOWN] * 5)
    assert "(cut off): raise max_tokens" in health.unreadable(made.state)
    made.record(events.Decided("resume", "me"))
    assert health.unreadable(made.state) is None
