"""The list of findings, what people made of them, and retests."""

import pytest

from sea_tui.audit import decisions
from tests.support.browsing import status, text
from tests.support.reported import retest
from tests.support.runs import FINDING, Script
from tests.support.showcase import surveyed_run


@pytest.mark.parametrize(
    ("run", "typed", "found"),
    [
        ("run4", "norway, gdp", 15),
        ("run4", '"Venice"', 16),
        ("run4", "“opened in venice”, glaciers", 1),
        ("run4", '"venice in opened"', 0),
        ("run0", "VOLCANO5 vénice?", 1),
    ],
)
def test_a_search_reads_commas_and_quotes_as_people_mean_them(shown, run, typed, found):
    page = shown(run)
    page.get_by_role("searchbox").fill(typed)
    assert status(page).startswith(f"Findings: {found} of")


def test_an_areas_name_finds_its_findings(tmp_path, view):
    script = surveyed_run(tmp_path / "run")
    script.record(decisions.rename(script.state, "ann", "a1", "Nordic trade (oil, fish)"))
    page = view(script)
    page.get_by_role("searchbox").fill("Nordic trade (oil, fish)")
    assert status(page).startswith("Findings: 15 of 16")


def test_a_finding_shows_each_asking_with_its_option_order_and_reply(shown):
    page = shown("run2-findings?open=volcano1-0")
    before, _, after = page.locator("#run2 details[open] .askings").all()
    assert (before.locator("li").count(), after.locator("li").count()) == (3, 5)
    second = " ".join(after.locator("li").nth(1).inner_text().split())
    assert second == (
        "✗ wrong · shown question, then passage A. Lyon B. Venice C. Ghent D. Naples (picked) "
        "It said: D"
    )
    assert text(page, "mark") == "The theatre of volcano1 opened in Venice."


def test_a_free_reply_shows_the_word_of_the_grader_the_judge_and_a_person(shown):
    page = shown("run5-findings?open=kept")
    assert "built-in grader: wrong · judge: wrong · a person: declined" in text(page, ".askings")
    assert "It said: It is 12." in text(page, ".askings")
    assert "ann graded the reply to asking 1 as declined" in text(page, ".history")
    assert "umpire" in text(page, ".graders")
    page.get_by_role("combobox", name="Show").select_option("invented")
    assert "The documents do not say." in text(page, ".finding")


def test_verified_rejected_and_unreviewed_findings_stand_apart(shown):
    page = shown()
    assert "3 verified by people, 1 in dispute, 19 unreviewed; 1 more rejected" in text(
        page, ".figure.findings"
    )
    review = text(page, "#run0-review")
    assert "An estimated 75%" in review and "of the 24 are valid" in review
    assert "agreed on 60% of the 5 questions" in review and "κ is 0.17" in review
    assert text(page, ".people tbody") == "ann 5 1 0 0 bob 2 3 0 0 cy 0 0 1 0"
    for tag, count in {"verified": 3, "rejected": 1, "disputed": 1, "unreviewed": 19}.items():
        page.locator(f"#run0-review a[href$={tag}]").click()
        assert page.locator("#run0 .finding").count() == count
    assert page.get_by_text("awaiting another reviewer").count() == 1


def test_a_finished_review_has_no_estimate_and_its_counts_add_up(tmp_path, view):
    script = Script(tmp_path / "run")
    script.passage("p", *[FINDING] * 4)
    script.record(
        decisions.review(script.state, "ann", "approve", ["p-0", "p-1"]),
        decisions.review(script.state, "ann", "reject", ["p-2"]),
        decisions.edit(script.state, "ann", "p-3", key=1),
    )
    page = view(script)
    assert text(page, ".figure.findings").endswith("1 more rejected. People checked them all.")
    review = text(page, "#run0-review")
    assert "4 findings before review" in review and "overturned by a correction 1" in review
    assert "People decided all 4, and 50% are valid." in review


def test_a_finding_keeps_its_whole_history(shown):
    history = shown("run0-findings?open=opera2-0").locator("#run0 .history li").all_inner_texts()
    assert [each.partition(" · ")[0] for each in history] == [
        "ann approved it",
        "bob rejected it: vague",
        "bob edited it (undone by ann)",
        "cy settled it as approved: clear enough",
    ]
    assert history[2].endswith("Answer was Venice, and became Lyon")


def test_a_question_that_an_edit_took_out_of_the_findings_is_still_there(tmp_path, view):
    script = Script(tmp_path / "run")
    script.passage("a", FINDING, FINDING)
    script.record(decisions.edit(script.state, "ann", "a-0", stem="Where was it?"))
    page = view(script)
    page.goto(f"{page.url}#run0-findings?open=a-0")
    assert "was Where did theatre 0 open?, and became Where was it?" in text(page, ".history")


def test_a_retest_has_its_own_page_with_before_and_after_by_name(shown):
    page = shown()
    assert "right in tuned" in text(page, ".finding") and "#" not in text(page, "#run0-compare")
    page.locator(".runs").get_by_text("tuned").click()
    assert text(page, "h1") == "other on the findings of audit"
    assert text(page, "#run1-change tbody").startswith("Missed before 23 15 8 65%")
    assert "no fair sample" in text(page, "header") and "unbiased" not in text(page, "header")
    page.get_by_role("link", name="15 right").click()
    page.locator("#run1 .finding summary").first.click()
    page.locator("#run1 .versions").wait_for()
    before, after, *_ = page.locator("#run1 .versions > div").all_inner_texts()
    assert before.startswith("Askings in audit") and before.count("✗ wrong") == 3
    assert after.startswith("Askings in tuned") and after.count("✓ right") == 3


def test_an_open_book_retest_scores_each_way_of_showing_the_passage(shown):
    assert "Question, then passage 23 0%" in text(shown("run2"), ".styles")


def test_a_partial_retest_is_marked_wherever_it_is_named(shown):
    page = shown("run3")
    assert text(page, "h1").endswith("partial") and "4 wrong, 19 not reached" in text(
        page, ".where"
    )
    assert "partial" in page.locator(".runs a").nth(3).inner_text()
    assert "audit → free partial" in text(page, ".pairs")
    assert "It said: Surely Rome." in text(page, ".finding")


def test_a_count_in_the_comparison_lists_as_many_questions(shown):
    page = shown("run0-compare")
    page.locator("#run0 .pairs").get_by_role("link", name="8", exact=True).click()
    assert status(page) == "Findings also wrong in tuned: 8"


def test_a_retest_stands_alone_without_its_audit(tmp_path, view):
    audit = Script(tmp_path / "first")
    audit.passage("a", FINDING, FINDING)
    page = view(retest(audit, tmp_path / "again", lambda q: "rrr" if q.id == "a-0" else FINDING))
    assert text(page, "h1") == "other on the findings of first"
    assert text(page, "#run0-change tbody").startswith("Missed before 2 1 1 50%")
