"""Addresses, Back, the keyboard, small screens and paper."""

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browsing import focused, status, text
from tests.support.runs import FINDING, Script

PAGES = ["run0-findings?open=opera2-0", "run2", "run3", "run4-map?passage=1", "run5"]


def test_a_search_and_its_filters_survive_sending_and_reloading(shown, visit):
    page = shown()
    page.get_by_role("searchbox").fill("opera, venice")
    page.get_by_role("combobox", name="Show").select_option("verified")
    page.get_by_role("combobox", name="Area or lead").select_option("1")
    wanted = status(page)
    assert wanted.startswith("Findings verified by people: 3 of 3, matching “opera, venice”, in")
    page.reload()
    for each in (page, visit(page.url)):
        assert status(each) == wanted
        expect(each.get_by_role("searchbox")).to_have_value("opera, venice")
        expect(each.get_by_role("combobox", name="Show")).to_have_value("verified")
        expect(each.get_by_role("searchbox")).to_be_in_viewport()


def test_every_finding_has_a_link_and_an_opened_one_is_in_the_address(shown, visit):
    page = shown("run0-findings")
    page.get_by_role("link", name="Next").click()
    last = page.locator("#run0 .finding").last
    link, title = last.locator("h3 a").evaluate("link => [link.href, link.text]")
    last.locator("summary").click()
    for address in (link, page.url):
        opened = visit(address).locator(".finding:has(details[open])")
        expect(opened.locator("h3")).to_have_text(title)
        expect(opened.locator("h3")).to_be_in_viewport()


def test_an_address_that_makes_no_sense_shows_the_plain_list(shown):
    page = shown("run0-findings?area=99&show=x&passage=length&from=-4&open=gone")
    assert status(page) == "Findings: 23 · question gone is not among them"


@pytest.mark.parametrize("reload", [False, True])
@pytest.mark.parametrize("start", ["#run0-area2", "#run0-map", "#run0-dag"])
def test_back_returns_to_where_one_was(shown, start, reload):
    page = shown()
    if "area" not in start:
        page.locator(f"{start} circle.failed").last.click(force=True)
    link = page.locator(start).get_by_role("link", name="See its")
    link.scroll_into_view_if_needed()
    where = link.bounding_box()["y"]
    link.click()
    assert " of 23" in status(page) and focused(page) == "Findings"
    if reload:
        page.reload()
        assert " of 23" in status(page)
    page.go_back()
    expect(link).to_be_focused()
    assert link.bounding_box()["y"] == pytest.approx(where, abs=2)
    assert status(page) == "Findings: 23"


def test_back_from_another_runs_page_returns_to_the_finding(shown):
    page = shown("run0-findings?open=volcano1-0")
    link = page.locator("#run0 .versions").get_by_role("link", name="tuned")
    link.click()
    assert text(page, "h1").startswith("other on")
    page.go_back()
    expect(link).to_be_in_viewport()


def test_the_keyboard_reaches_every_dot_and_focus_follows_each_jump(shown):
    page = shown()
    page.get_by_role("link", name="The search").press("Enter")
    assert focused(page) == "The search"
    page.keyboard.press("Tab")
    seen = set()
    for _ in range(24):
        page.keyboard.press("PageDown")
        seen.add(focused(page))
    assert len(seen) == 24
    moves = set()
    for key in ("ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"):
        page.keyboard.press(key)
        moves.add(focused(page))
    assert len(moves) > 1 and focused(page).startswith(text(page, ".map .panel h4"))
    page.locator("#run0-dag").get_by_role("link", name="Opera 1").press("Enter")
    assert focused(page) == "Opera 1, 2 findings"
    assert "Reached from Opera 0" in text(page, ".dag .panel")
    assert page.locator("#run0 .edges.chosen").get_attribute("d").count("M") == 3
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert focused(page) == "Findings" and "2 of 23, on one passage of Opera 1" in status(page)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_an_accessibility_checker_finds_nothing(shown, scheme, width):
    page = shown()
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.evaluate("document.querySelectorAll('.fold').forEach(each => each.open = true)")
    for anchor in PAGES:
        page.evaluate("anchor => location.hash = anchor", anchor)
        found = Axe().run(page)
        assert not found.violations_count, found.generate_report()


def test_on_a_phone_nothing_is_off_the_screen_or_too_small_to_read(shown):
    page = shown()
    page.set_viewport_size({"width": 390, "height": 800})
    page.evaluate("document.querySelectorAll('.fold').forEach(each => each.open = true)")
    faults = """() => [...document.querySelectorAll("body *")].filter(each => {
        const box = each.getBoundingClientRect();
        const off = (box.right > 390 || box.left < 0) && !each.closest(".canvas");
        return box.width && (off || each.matches("svg text") && box.height < 11);
    }).map(each => each.outerHTML.slice(0, 80))"""
    for anchor in PAGES:
        page.evaluate("anchor => location.hash = anchor", anchor)
        assert page.evaluate(faults) == []


def printed(page):
    sheets = pypdfium2.PdfDocument(page.pdf())
    return " ".join(" ".join(each.get_textpage().get_text_bounded() for each in sheets).split())


def test_print_has_every_match_and_says_which_filters_apply(shown):
    page = shown("run0-findings?q=venice")
    paper = printed(page)
    assert paper.count("wrong in 3 of 3 askings") == 23 and "All 23 are printed" in paper
    assert "matching “venice”" in paper and "also has pages for tuned, book" in paper
    assert page.locator("#run0 .finding").count() == 20


def test_print_says_what_it_leaves_out_of_a_long_list(tmp_path, view):
    script = Script(tmp_path / "run")
    script.passage("a", *[FINDING] * 1001)
    page = view(script)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator(".finding").count() == 1000
    assert "first 1,000 of these 1,001 are printed" in page.locator(".printed").text_content()
