import pytest

from sea_tui.audit import decisions, events
from sea_tui.audit.rules import option_order

LLM = {"generator": {"model": "openai:writer"}}
PAPER = {"search": {"strategy": "paper"}}


def question_after(script, verdicts, **table):
    made = script(**table)
    made.passage("p", verdicts)
    return made, made.state.results["p-0"]


@pytest.mark.parametrize(
    ("verdicts", "status", "due"),
    [
        ("", "undecided", 1),
        ("r", "known", 0),
        ("u", "undecided", 1),
        ("ur", "known", 0),
        ("w", "undecided", 2),
        ("wwr", "undecided", 1),
        ("www", "finding", 0),
        ("wrrr", "known", 0),
        ("wrrww", "finding", 0),
        ("uuu", "undecided", 0),
        ("wwuuu", "undecided", 0),
    ],
)
def test_adaptive_asks_once_and_confirms_only_misses(script, verdicts, status, due):
    _, question = question_after(script, verdicts)
    assert (question.status, question.due) == (status, due)


@pytest.mark.parametrize(
    ("verdicts", "status", "due"),
    [("r", "undecided", 4), ("www", "finding", 2), ("rrwww", "finding", 0), ("wwrrr", "known", 0)],
)
def test_paper_asks_all_five(script, verdicts, status, due):
    _, question = question_after(script, verdicts, **PAPER)
    assert (question.status, question.due) == (status, due)


def test_with_an_llm_a_miss_is_checked_then_rephrased_then_confirmed(script):
    made, question = question_after(script, "w", **LLM)
    assert question.need == "check"
    made.record(events.Checked("p-0", 0))
    assert question.need == "rephrase"
    made.record(events.Rephrased("p-0", ("Where was it opened?", "Where did it open?")))
    assert question.need == "ask"
    made.ask("p-0", "ww")
    assert (question.status, question.need) == ("finding", "")


@pytest.mark.parametrize(
    ("checks", "status"),
    [([], "undecided"), ([0], "finding"), ([1], "rejected"), ([-1], "rejected"),
     ([None, 0], "finding"), ([None] * 3, "undecided")],
)  # fmt: skip
def test_three_misses_are_a_finding_only_once_the_checker_agrees(script, checks, status):
    made, question = question_after(script, "wwwww", **LLM, **PAPER)
    made.record(*(events.Checked("p-0", pick) for pick in checks))
    assert question.status == status
    assert made.state.tally.sources == (status == "finding")


def test_a_person_can_overrule_the_checker(script):
    made, question = question_after(script, "www", **LLM)
    made.record(events.Checked("p-0", 2))
    made.record(decisions.review(made.state, "me", "approve", ["p-0"]))
    assert question.status == "finding"


def test_each_asking_shows_another_order_and_the_key_favours_no_letter():
    firsts = [option_order(str(seed), 4, 0).index(0) for seed in range(2000)]
    assert all(440 < firsts.count(position) < 560 for position in range(4))
    assert len({option_order("seed", 4, number) for number in range(5)}) == 5
