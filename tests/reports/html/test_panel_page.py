"""The page that a panel's report opens with."""

from sea_tui.api.analyses import write_report
from tests.support.browsing import text
from tests.support.homes import ended_run
from tests.support.panels import scripted_panel
from tests.support.reported import AWKWARD


def test_a_panels_report_leads_with_its_testees_side_by_side(tmp_path, visit):
    earlier = str(ended_run("earlier"))
    scripted_panel(tmp_path / "trio", area=AWKWARD[0], prior=[earlier])
    page = visit(write_report([tmp_path / "trio"], tmp_path / "report.html").as_uri())
    assert "wise misses fewer than each of the others" in text(page, ".conclusion")
    assert page.locator(".gaps .chip").all_inner_texts() == [*["beyond noise"] * 2, "within noise"]
    areas = text(page, "#panel-areas")
    assert "confirmed in all" in areas and "confirmed in only half" in areas
    assert page.locator("[id$='-compare']").count() == 0  # which would say it again, differently
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]
    assert str(tmp_path) not in page.content()

    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.locator("#panel-areas a").last.click()
    assert page.locator("#panel").is_hidden() and "Glaciers" in text(page, ":focus")
    assert "earlier. Their questions" in text(page, "#run1-method")
