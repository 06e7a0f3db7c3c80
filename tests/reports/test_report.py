"""The report, as headless Chromium shows it."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from sea_tui.audit import decisions, events
from sea_tui.store import lock
from tests.support.reported import AWKWARD, add_question, awkward_run, retest
from tests.support.runs import FINDING, KNOWN, OPTIONS, Script


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def view(browser, sea, tmp_path):
    """Opens a report. Any request but for the file itself, and any error, fails the test."""
    out, faults = tmp_path / "report.html", []
    context = browser.new_context(viewport={"width": 1280, "height": 800}, offline=True)

    def view(*scripts):
        sea("report", *(each.run for each in scripts), "--out", out)
        page = context.new_page()
        page.on("request", lambda sent: sent.url == out.as_uri() or faults.append(sent.url))
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(out.as_uri())
        return page

    yield view
    context.close()
    assert not faults


def count(page):
    return page.locator("main:visible [role=status]").inner_text()


def test_the_first_screen_sets_the_unbiased_rate_beside_the_searchs(topical, view):
    page = view(topical)
    cards = [card.inner_text() for card in page.locator("header .figure").all()]
    assert "24" in cards[0] and "confirmed gaps" in cards[0]
    assert cards[1].startswith("17%") and "unbiased" in cards[1]
    assert cards[2].startswith("42%") and "Inflated by design" in cards[2]
    assert "cannot be rephrased" in page.locator(".caveats").inner_text()
    box = page.locator("header").bounding_box()
    assert box["y"] + box["height"] <= 800


def test_the_charts_map_and_dag_show_every_step_passage_and_link(topical, view):
    page = view(topical)
    assert page.locator("[aria-label='Findings per step'] g").count() == 8
    assert page.locator(".curve").count() == 2  # against calls and against dollars
    assert page.locator(".map circle").count() == 24
    assert page.locator(".map circle.failed").count() == 16
    assert page.locator(".dag .edges").first.get_attribute("d").count("M") == 7


def test_a_passage_in_the_dag_leads_to_its_text_and_findings(topical, view):
    page = view(topical)
    page.locator(".dag circle").nth(1).click()
    panel = page.locator(".dag .panel")
    assert "Opera 1" in panel.inner_text() and "Reached from Opera 0" in panel.inner_text()
    assert page.locator(".dag .edges.chosen").get_attribute("d").count("M") == 3
    panel.get_by_text("See its findings").click()
    assert count(page).startswith("2 of 24 findings")


def test_the_list_searches_filters_pages_and_marks_the_evidence(topical, view):
    topical.record(decisions.review(topical.state, "ann", "approve", ["opera3-0"]))
    page = view(topical)
    assert page.locator(".finding").count() == 20
    page.get_by_text("Show more").click()
    assert page.locator(".finding").count() == 24
    page.get_by_role("searchbox").fill("VOLCANO5 venice")
    assert count(page) == "1 of 24 findings"
    page.locator(".finding summary").click()
    assert page.locator("mark").inner_text() == "The theatre of volcano5 opened in Venice."
    page.get_by_text("See its 16 findings").click()
    assert count(page) == "16 of 24 findings"
    page.get_by_label("Kind of finding").select_option("approved")
    assert count(page) == "1 of 24 findings"


def test_the_table_of_areas_sorts(topical, view):
    topical.passage("bees", *[FINDING] * 2, title="Bee", text="Bees gather pollen for honey.")
    page = view(topical)
    page.locator(".all-areas summary").click()
    page.get_by_role("button", name="Error rate").click()
    assert "Bee" in page.locator(".sortable tbody tr").first.inner_text()


def test_markup_in_outside_text_stays_text(tmp_path, view):
    script = awkward_run(tmp_path / "<img src=run>")
    script.passage("twice", FINDING, FINDING, title=AWKWARD[0], text=AWKWARD[0] + "x" * 500)
    script.passage("child", FINDING, title=AWKWARD[0], parents=["twice"])
    script.record(decisions.review(script.state, AWKWARD[0], "reject", ["q3"], AWKWARD[0]))
    page = view(script)
    page.locator(".dag circle").first.click()
    assert AWKWARD[0] in page.locator(".dag .panel").inner_text()
    assert AWKWARD[0] in page.locator(".results").inner_text()
    assert AWKWARD[1] in page.locator(".results").inner_text()
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]
    assert page.locator("script").count() == 2
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_human_review_is_reported_with_its_interval(topical, view):
    state = topical.state
    topical.record(decisions.review(state, "ann", "approve", ["opera0-0", "opera1-0", "opera2-0"]))
    topical.record(decisions.review(state, "bob", "reject", ["opera3-0"], "vague", spot_check=True))
    text = view(topical).locator("#run0-quality").inner_text()
    assert "approved 75% (30-95%) of the 4 questions" in text
    assert "Of the 1 drawn at random, they approved 0%" in text and "vague" in text


def test_a_live_run_without_a_control_arm_or_grounding_says_so(tmp_path, view):
    script = Script(tmp_path / "run", search={"strategy": "acd"}, generator={"model": "hf:writer"})
    add_question(script, "loose", "Who?", OPTIONS, FINDING, grounded=False)
    held = lock.acquire(script.run.folder)
    text = view(script).locator("header").inner_text()
    os.close(held)
    for words in ("still going", "no control arm", "Not measured", "Ungrounded: 1 finding"):
        assert words in text
    assert "made up from its own knowledge" in text and "cloze" not in text


def test_runs_that_are_empty_or_found_nothing_have_a_report(tmp_path, view):
    script = Script(tmp_path / "run")
    assert "No results yet" in view(script).locator("h1").inner_text()
    script.passage("a", KNOWN, "uu")
    script.record(events.EngineEnded("finished", "the base ran out"))
    assert view(script).locator(".findings .big").inner_text() == "0 of 1 question"


def test_a_retest_is_told_on_its_audits_page_or_stands_alone(topical, tmp_path, view):
    other = retest(topical, tmp_path / "other", lambda q: "rrr" if "opera" in q.id else FINDING)
    page = view(topical, other)
    assert page.locator("main").count() == 1
    assert "67%" in page.locator(".matrix").inner_text()
    page.locator("#run0-compare").get_by_role("button", name="8", exact=True).click()
    assert count(page) == "8 of 24 findings"
    assert "also wrong in #2" in page.locator(".finding").first.inner_text()
    header = view(other).locator("header").inner_text()
    assert "33%" in header and "no fair sample" in header and "unbiased" not in header


def test_each_audit_has_a_page_of_its_own(topical, tmp_path, view):
    second = Script(tmp_path / "second", testee={"model": "hf:another"})
    second.passage("a", FINDING)
    page = view(topical, second)
    assert count(page) == "24 findings"
    page.locator(".runs").get_by_text("another").click()
    page.get_by_role("heading", name="What another does not know").wait_for()
    assert count(page) == "1 finding"
    assert "no question in common" in page.locator("#run1-compare").inner_text()


def test_a_report_names_no_header_or_system_prompt(tmp_path, sea):
    testee = {"model": "openai:m", "base_url": "http://127.0.0.1:1/private-path/v1"}
    testee |= {"system_prompt": "private words", "headers": {"X-Team": "private-team"}}
    page = sea("report", Script(tmp_path / "run", testee=testee).run).out
    assert "with a system prompt of its own" in page and "private" not in page
