from sea_tui.reports.html import gallery
from tests.support.pictured import file_of, pictured_run

WIDTHS = "images => images.map(each => each.naturalWidth)"


def test_each_finding_has_its_picture_and_both_rates_are_given(view, tmp_path):
    page = view(pictured_run(tmp_path / "run"))
    page.wait_for_load_state()
    assert page.locator(".finding img").evaluate_all(WIDTHS) == [192] * 3
    assert "right with the picture, and without" in page.locator(".sight").inner_text()
    rows = page.locator("table.mistakes tbody tr").all_inner_texts()
    assert "green <b>pear</b>\tyellow lemon\t1\t1" in rows and len(rows) == 3
    assert "Pages to fix" not in page.locator("main").inner_text()


def test_pictures_beyond_the_allowance_or_lost_are_left_out(view, tmp_path, monkeypatch):
    script = pictured_run(tmp_path / "run")
    file_of(script, "red").unlink()
    assert view(script).get_by_text("The picture is not in this report.").count() == 1
    monkeypatch.setattr(gallery, "_ALLOWANCE", 100)
    assert view(script).locator("img").count() == 0


def test_a_gallery_holds_an_areas_misses_with_what_each_was_taken_for(tmp_path):
    run = pictured_run(tmp_path / "run").run
    shown = gallery.gallery(run, ["p-red", "p-blue", "p-yellow"], gallery.Album())
    assert sorted((each["id"], each["mistake"]) for each in shown) == [
        ("blue", "yellow lemon"),
        ("red", "yellow lemon"),
    ]


def test_a_label_is_ranked_by_all_its_misses_whatever_it_was_taken_for(tmp_path, monkeypatch):
    state = pictured_run(tmp_path / "run").run.state
    red, blue = state.results["red"], state.results["blue"]
    monkeypatch.setattr(gallery, "_scored", lambda *_: [blue, blue, red, red, red])
    said = iter("aaxyz")
    monkeypatch.setattr(gallery, "usual_mistake", lambda _: next(said))
    rows = [(each["mistake"], each["count"]) for each in gallery.mistakes(state, ())]
    assert rows == [("x, y and others", 3), ("a", 2)]
