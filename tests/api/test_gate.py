import csv
import re
from xml.etree import ElementTree

import pytest

import sea_tui
from tests.support.reported import AWKWARD, topical_run

DECLINE = "I don't know."


@pytest.fixture
def questions(tmp_path):
    """Forty open questions in two folders. The answer to number N is N hundred."""
    with (tmp_path / "set.csv").open("w", newline="") as file:
        rows = [(f"What is limit {n}?", 100 * n, f"{'ab'[n > 30]}/page.md") for n in range(1, 41)]
        csv.writer(file).writerows([("question", "answer", "origin"), *rows])
    return tmp_path / "set.csv"


def bot(wrong=(), declines=(), mumbles=()):
    def answer(prompt):
        number = int(re.search(r"limit (\d+)", prompt)[1])
        if number in declines or number in mumbles:
            return DECLINE if number in declines else ""
        return "It is 7." if number in wrong else f"It is {100 * number}."

    return answer


def retest(source, testee, **flags):
    return sea_tui.run_retest(source, testee=testee, progress=False, **flags)


def failure(source, testee, **flags):
    with pytest.raises(sea_tui.GateFailed) as caught:
        retest(source, testee, **flags)
    return str(caught.value), sea_tui.open_run(caught.value.folder)


def test_a_file_is_asked_row_by_row_with_no_topic_line(tmp_path):
    path, prompts = tmp_path / "mixed.csv", set()
    path.write_text(
        "question,answer,wrong,answerable\nWhich port?,8080,,\nWhich day?,Friday,Monday,\n"
        "What does turbo cost?,,,no\n"
    )

    def testee(prompt):
        prompts.add(prompt.partition("\n")[0])
        return "8080" if "port" in prompt else "Friday" if "day" in prompt else DECLINE

    run = retest(path, testee, fail_above=0)
    assert prompts == {"Which port?", "Question: Which day?", "What does turbo cost?"}
    assert (run.status()["known"], run.status()["gate"]["passed"]) == (3, True)


def test_a_file_needs_a_testee_to_be_named(questions):
    with pytest.raises(sea_tui.BadInput, match="--testee"):
        sea_tui.run_retest(questions)


def test_a_budget_that_cuts_it_short_cannot_pass_and_shows_as_partial(questions, sea):
    said, run = failure(questions, bot(), fail_above="90%", budget="60calls")
    assert re.search(r"partial: 2\d of 40 not reached", said)
    assert run.status()["partial"]
    for command in (["runs"], ["status", run], ["compare", run]):
        assert "(partial)" in sea(*command).out
    assert not sea_tui.resume_run(run, budget="200calls", testee=bot(), progress=False).status()[
        "partial"
    ]


def test_declined_and_unscored_questions_count_against_the_testee(questions):
    testee = bot(wrong=[1], declines=[2, 3], mumbles=[4])
    said, _ = failure(questions, testee, fail_above=0.09)
    assert "10.0% of the 40 questions fail (1 wrong, 2 declined, 1 unscored)" in said
    assert retest(questions, testee, fail_above=0.1).status()["gate"]["passed"]


def test_declining_a_choice_is_named_as_such(script):
    made = script()
    for number in range(4):
        made.passage(f"p{number}", "www", title=f"Topic {number}")
    said, _ = failure(
        made.run.folder, lambda p: DECLINE if "Topic 1" in p else "Venice", fail_above=0.05
    )
    assert "(1 declined)" in said


def test_mending_the_findings_does_not_hide_breaking_what_was_known(questions):
    before = retest(questions, bot(wrong=range(1, 33)))
    swapped = bot(wrong=range(33, 41))
    assert retest(before, swapped, fail_above=0.25).status()["questions"] == 32
    assert "questions that were known" in failure(before, swapped, all=True, fail_above=0.25)[0]
    assert "a regression" in failure(before, swapped, baseline=before)[0]


@pytest.mark.parametrize("name", ["", "baseline.jsonl", "baseline.csv"])
def test_a_baseline_passes_the_same_testee_and_names_the_folder_that_broke(questions, name):
    baseline = retest(questions, bot(wrong=range(1, 9)))
    if name:
        baseline.export(questions.with_name(name))
        baseline = questions.with_name(name)
    assert retest(questions, bot(wrong=range(1, 9)), baseline=baseline).status()["gate"]["passed"]
    said, _ = failure(questions, bot(range(1, 9), declines=range(31, 41)), baseline=baseline)
    assert "in b/: of 10 questions, 10 did worse" in said


def test_a_break_too_small_to_tell_from_noise_passes_with_a_warning(questions, sea):
    baseline = retest(questions, bot())
    run = retest(questions, bot(wrong=[31], declines=[32]), baseline=baseline)
    gate = run.status()["gate"]
    (warning,) = (each for each in gate["remarks"] if each.startswith("warning"))
    assert gate["passed"]
    assert "2 questions went from always right to never" in warning
    assert f"{run.questions(findings_only=True)[0]['id']} (b/page.md)" in warning
    assert "warning: 2 questions" in sea("status", run).out


def test_a_judge_that_is_a_function_needs_no_price(questions):
    def judge(prompt):
        return re.search(r"([A-D])\. It gives the true answer", prompt)[1]

    status = retest(questions, bot(wrong=[1]), judge=judge, budget="200calls").status()
    assert (status["known"], status["judge_calls"]) == (40, 1)


def test_a_baseline_with_nothing_to_compare_is_refused_before_any_call(questions, script):
    other = script()
    other.passage("p", "www")
    for baseline, said in ((questions, "holds no results"), (other.run.folder, "none of these")):
        with pytest.raises(sea_tui.BadInput, match=said):
            retest(questions, pytest.fail, baseline=baseline)


def test_only_approved_findings_are_asked_if_so_wished(questions):
    before = retest(questions, bot(wrong=[1, 2, 3]))
    chosen = before.questions(findings_only=True)[0]["id"]
    before.approve(chosen)
    assert [row["id"] for row in retest(before, bot(), approved_only=True).questions()] == [chosen]


def test_junit_is_written_when_the_gate_fails_whatever_the_replies_hold(questions, tmp_path):
    def testee(prompt):
        reply = bot(wrong=[1], mumbles=[2])(prompt)
        return reply + " ]]> @team " + " ".join(AWKWARD) if reply == "It is 7." else reply

    files = {"junit": tmp_path / "ci" / "junit.xml", "summary": tmp_path / "summary.md"}
    _, run = failure(questions, testee, fail_above=0, **files)
    suite = ElementTree.parse(files["junit"]).find("testsuite")
    assert suite.get("tests") == str(len(suite.findall("testcase"))) == "40"
    assert int(suite.get("failures")) + int(suite.get("errors")) == 2
    assert any("]]> @team" in each.text for each in suite.findall("testcase/*"))
    summary = files["summary"].read_text()
    assert summary.startswith("### sea: gate failed")
    assert "@team" not in re.sub("`[^`]*`", "", summary)
    run.export(tmp_path / "again.xml", format="junit")
    assert (tmp_path / "again.xml").read_text() == files["junit"].read_text()


def test_one_area_is_asked_by_its_rank_or_name(tmp_path):
    with topical_run(tmp_path / "topics").run as source:
        area = sea_tui.open_run(source.folder).areas()[0]
    for wanted in (1, area["name"].upper()):
        asked = retest(source.folder, lambda prompt: "Venice", area=wanted).questions()
        assert sorted(row["id"] for row in asked) == sorted(area["question_ids"].split(", "))
    with pytest.raises(sea_tui.BadInput, match="no area '9'"):
        retest(source.folder, pytest.fail, area=9)
