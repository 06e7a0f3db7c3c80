"""What the report claims: on its first screen, of areas and leads, and of the method."""

import os
import re

import pytest

from sea_tui.audit import events
from sea_tui.audit.values import Draft, Passage
from sea_tui.store import lock
from tests.support.browsing import status, text
from tests.support.leads import Surveyed
from tests.support.reported import add_question
from tests.support.runs import FINDING, KNOWN, OPTIONS, Script


def test_the_first_screen_says_where_how_sure_and_what_to_do(shown):
    page = shown("run4")
    assert "1 weak area confirmed" in text(page, ".where")
    assert re.search(r"Norway, GDP 75% \(\d+-\d+%\) wrong", text(page, ".where"))
    assert "Glaciers" not in text(page, ".where")
    assert "Start with “Norway, GDP”" in text(page, ".steps")
    assert "sea retest survey --area 1" in text(page, ".steps")
    assert text(page, ".control").startswith("10%") and "unbiased" in text(page, ".control")
    box = page.locator("main:visible .figures").bounding_box()
    assert box["y"] + box["height"] <= 800


def test_a_confirmed_area_stands_apart_from_leads_with_its_evidence(shown):
    page = shown("run4-areas")
    (area,) = page.locator("#run4 .weak .card").all()
    for words in ("of 20 fresh\n75%", "base rate\n10%", "120 of 5,000", "Naples"):
        assert words in area.inner_text()
    page.locator("#run4 .leads summary").click()
    assert "Glaciers being tested" in text(page, ".leads")
    assert "Dropped for want of evidence: 1 lead" in text(page, ".leads")
    assert "weak area" not in text(page, ".leads").lower()
    page.get_by_role("combobox", name="Area or lead").select_option(label="Lead 2: Glaciers")
    assert "lead: Glaciers" in text(page, ".finding") and "weak" not in text(page, ".finding")


def test_groups_of_findings_are_leads_and_never_weak_areas(shown):
    page = shown()
    assert "No weak area is confirmed" in text(page, ".where")
    assert "could have been missed" in text(page, ".where")
    assert "sea areas audit --confirm" in text(page, ".steps")
    said = page.locator("#run0").inner_text().replace("No weak area is confirmed", "")
    assert re.findall(r"(?i).*weak area.*", said) == ["Confirmed weak areas"]


def test_where_nothing_is_confirmed_it_says_what_could_have_been_missed(tmp_path, view):
    script = Surveyed(tmp_path / "run")
    script.base("rrrrrrrrrw" * 4)
    assert "This budget could have missed one that covers" in text(view(script), ".where")


def test_a_model_that_guesses_is_not_sent_to_have_its_leads_tested(tmp_path, view):
    script = Script(tmp_path / "run", search={"strategy": "random"})
    script.passage("a", *[FINDING] * 24, *[KNOWN] * 8, arm="control")
    page = view(script)
    assert "near chance" in text(page, ".caveats")
    assert text(page, ".steps li").startswith("Do not rely on its memory.")


def test_the_table_of_leads_sorts(shown):
    page = shown("run0-areas")
    page.locator("#run0 .leads summary").click()
    for order in ("opera", "volcano"):
        page.locator("#run0 .leads").get_by_role("button", name="Findings").click()
        assert order in text(page, ".leads tbody tr").lower()


def test_each_kind_of_fact_has_its_share_and_error_rate(shown):
    page = shown("run5")
    assert "Unanswerable 1 33% 1 100%" in text(page, ".kinds")
    assert "Number 1 33% 1 100%" in text(page, ".kinds")


def test_open_questions_have_decline_and_invention_rates(shown):
    page = shown("run5")
    assert text(page, ".declines").startswith("50%") and text(page, ".control").startswith("50%")
    assert text(page, ".inventions").startswith("100%")
    assert "Let it say “I don't know”. It answered 100%" in text(page, ".steps")
    assert "open questions" in text(page, ".lead") and "Guessing" not in text(page, "header")


def test_pages_are_ranked_and_lead_to_their_questions(tmp_path, view):
    script = Script(tmp_path / "run")
    for name, verdicts in (("guides/fine.md", [KNOWN]), ("guides/a&b.md#top", [FINDING] * 2)):
        passage = Passage(name, "A guide", "It is so.", name, origin=name)
        written = [events.Written(f"{name}{n}", Draft("Where?", OPTIONS, 0, "")) for n in (0, 1)]
        script.record(
            events.BatchPlanned(1, (events.Pick(passage, "control"),)),
            events.QuestionsWritten(name, tuple(written)),
        )
        for question, verdict in zip(written, verdicts, strict=False):
            script.ask(question.id, verdict)
    page = view(script)
    assert text(page, "#run0-pages tbody") == "guides/a&b.md A guide 2 0 2 2"
    page.get_by_role("link", name="guides/a&b.md").click()
    assert status(page).endswith("2 of 2, on guides/a&b.md")


def test_a_paper_audit_keeps_the_word_random_for_the_sample_that_it_lacks(tmp_path, view):
    script = Script(tmp_path / "run", search={"strategy": "paper"})
    script.passage("a", "wwwww", "wwwww", arm="random")
    script.passage("b", "wwwww", "rrrrr", parents=["a"], step=2)
    page = view(script)
    assert "Not measured" in text(page, ".control") and "no random sample" in text(page, ".caveats")
    assert text(page, ".key") == "2 at a starting point 1 by the search"
    assert text(page, ".findings .big") == "3 of 4 questions"
    assert not re.search("random(?! sample)", page.locator("main").inner_text())
    assert text(page, "tr:has-text('Pruning')").endswith("is below 50%.")


@pytest.mark.parametrize(
    ("sampled", "sought", "caption"),
    [(16, 0, "Lower than"), (1, 20, "Higher by design"), (8, 8, "Within the random sample's")],
)
def test_the_caption_of_the_searchs_rate_fits_it(tmp_path, view, sampled, sought, caption):
    script = Script(tmp_path / "run", search={"strategy": "adaptive"})
    for arm, misses in (("control", sampled), ("search", sought)):
        verdicts = [FINDING] * misses + [KNOWN] * (20 - misses)
        for number in range(4):
            script.passage(f"{arm}{number}", *verdicts[number::4], arm=arm)
    page = view(script)
    assert caption in text(page, ".biased")
    assert "even at its upper 95% bound" in text(page, ".facts")


def test_a_strategy_without_sources_states_no_pruning_rule(tmp_path, view):
    script = Script(tmp_path / "run", search={"strategy": "random"})
    script.passage("a", "wwwww", arm="control")
    assert "prun" not in view(script).locator("main").inner_text().lower()


def test_the_charts_map_and_dag_show_every_step_passage_and_link(shown):
    run = shown().locator("#run0")
    assert run.locator("[aria-label='Findings per step'] g").count() == 8
    assert run.locator(".curve").count() == 2  # against calls and against dollars
    assert (run.locator(".map circle").count(), run.locator(".map .failed").count()) == (24, 16)
    assert run.locator(".dag .edges").first.get_attribute("d").count("M") == 7


def test_a_live_run_without_a_random_sample_or_grounding_says_so(tmp_path, view):
    script = Script(tmp_path / "run", search={"strategy": "acd"}, generator={"model": "hf:writer"})
    add_question(script, "loose", "Who?", OPTIONS, FINDING, grounded=False)
    held = lock.acquire(script.run.folder)
    header = text(view(script), "header")
    os.close(held)
    for words in ("still going", "no random sample", "Not measured", "Ungrounded: 1 finding"):
        assert words in header
    assert "made up from its own knowledge" in header and "cloze" not in header


def test_runs_that_are_empty_or_found_nothing_have_a_report(tmp_path, view):
    script = Script(tmp_path / "run")
    assert "No results yet" in text(view(script), "h1")
    script.passage("a", KNOWN, "uu")
    script.record(events.EngineEnded("finished", "the base ran out"))
    assert text(view(script), ".findings .big") == "0 of 1 question"
