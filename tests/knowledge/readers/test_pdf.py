import textwrap
import unicodedata

import pytest
from PIL import Image

from tests.support.documents import new_pdf
from tests.support.reading import read


def story(place, count=6):
    return " ".join(
        f"The mill of {place} number {n} ground the grain of its valley." for n in range(count)
    )


def draw(pdf, lines, x=50, y=100, step=12):
    for number, line in enumerate(lines):
        pdf.text(x, y + step * number, line)


def read_pdf(tmp_path, pdf):
    return read(tmp_path / "report.pdf", bytes(pdf.output()))


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("order", ["by column", "last column first", "by row"])
def test_columns_are_read_in_order_however_they_were_drawn(tmp_path, count, order):
    stories = [story(place) for place in ("Aarau", "Basel", "Chur")[:count]]
    cells = [
        (40 + 530 // count * column, 120 + 12 * row, line)
        for column, text in enumerate(stories)
        for row, line in enumerate(textwrap.wrap(text, 105 // count))
    ]
    keys = {"by column": lambda c: c[0], "last column first": lambda c: -c[0]}
    pdf = new_pdf()
    pdf.add_page()
    for cell in sorted(cells, key=keys.get(order, lambda c: c[1])):
        pdf.text(*cell)
    closing = "All of these mills had closed before the railway reached the last of the valleys."
    pdf.text(40, 400, closing)
    pdf.set_font(size=20)
    pdf.text(120, 70, "The mills of three Swiss towns")
    reading = read_pdf(tmp_path, pdf)
    assert reading.text.split() == " ".join([*stories, closing]).split()
    assert reading.passages[0].title == "The mills of three Swiss towns"


def test_a_sentence_runs_past_footnotes_page_numbers_and_running_heads(tmp_path):
    text = story("Aarau", 45)
    lines = textwrap.wrap(text, 85)
    pdf = new_pdf()
    for number in range(3):
        pdf.add_page()
        pdf.text(50, 40, "Annual report of the Mill Society")
        draw(pdf, lines[11 * number : 11 * (number + 1) if number < 2 else None])
        pdf.text(290, 800, f"Page {number + 1} of 3")
        if number == 0:
            with pdf.local_context(font_size_pt=7):
                pdf.text(50, 740, "The miller kept no accounts.")
    reading = read_pdf(tmp_path, pdf)
    assert reading.text.split() == f"{text} The miller kept no accounts.".split()
    assert reading.passages[0].origin.endswith("report.pdf, pages 1-2")
    assert reading.passages[-1].origin.endswith("3")


def test_hyphens_at_line_ends_are_kept_only_in_compounds(tmp_path):
    pdf = new_pdf()
    pdf.add_page()
    lines = [
        "The leaflet gives all of the infor-",
        "mation that a user of the self-",
        "locking nut needs.",
    ]
    draw(pdf, lines)
    assert read_pdf(tmp_path, pdf).text == (
        "The leaflet gives all of the information that a user of the self-locking nut needs."
    )


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_is_read_in_order(tmp_path, angle):
    pdf = new_pdf()
    pdf.add_page()
    with pdf.rotation(angle, 300, 400):
        draw(pdf, textwrap.wrap(story("Aarau"), 70), 100, 300)
    assert read_pdf(tmp_path, pdf).text.split() == story("Aarau").split()


def test_scanned_pages_are_listed_and_the_others_read(tmp_path):
    pdf = new_pdf()
    pdf.add_page()
    pdf.image(Image.new("L", (40, 40)), w=400)
    pdf.add_page()
    draw(pdf, textwrap.wrap(story("Aarau"), 80))
    reading = read_pdf(tmp_path, pdf)
    assert reading.texts == [story("Aarau")]
    assert reading.passages[0].origin.endswith("page 2")
    assert reading.reasons[0].startswith("page 1: scanned")


@pytest.mark.parametrize(("password", "readable"), [("secret", False), (None, True)])
def test_only_a_password_to_open_stops_the_reading(tmp_path, password, readable):
    pdf = new_pdf()
    pdf.set_encryption(owner_password="owner", user_password=password)
    pdf.add_page()
    draw(pdf, textwrap.wrap(story("Aarau"), 80))
    reading = read_pdf(tmp_path, pdf)
    assert bool(reading.passages) == readable
    assert ("encrypted" in reading.error) != readable


@pytest.mark.parametrize(
    ("stated", "title"), [("Swiss mills", "Swiss mills"), ("Microsoft Word - v2.doc", "report")]
)
def test_a_title_that_a_program_made_up_is_not_used(tmp_path, stated, title):
    pdf = new_pdf()
    pdf.set_title(stated)
    pdf.add_page()
    draw(pdf, textwrap.wrap(story("Aarau"), 80))
    assert read_pdf(tmp_path, pdf).passages[0].title == title


def written(*parts):
    """A page with one line, each part of which has its own settings."""
    pdf = new_pdf()
    pdf.add_page()
    pdf.set_xy(50, 100)
    for text, settings in parts:
        with pdf.local_context(**settings):
            pdf.write(12, text)
    return pdf


@pytest.mark.parametrize(
    ("text", "settings", "shown"),
    [
        ("-3", {"char_vpos": "SUP"}, "⁻³"),
        ("2", {"char_vpos": "SUB"}, "₂"),
        ("99", {"font_style": "S"}, ""),
        ("99", {"font_style": "U"}, "99"),
        ("99", {"text_color": (255, 255, 255)}, ""),
        ("99", {"text_mode": "INVISIBLE"}, ""),
        ("m", {"font_family": "symbol"}, "μ"),
    ],
)
def test_type_is_read_for_what_it_shows(tmp_path, text, settings, shown):
    pdf = written(("The mirror is true to 10", {}), (text, settings), (" parts in all.", {}))
    found = unicodedata.normalize("NFC", read_pdf(tmp_path, pdf).text).replace("µ", "μ")
    assert found == f"The mirror is true to 10{shown} parts in all."


@pytest.mark.parametrize(("angle", "grey"), [(35, 0), (0, 210)])
def test_a_watermark_is_neither_title_nor_text(tmp_path, angle, grey):
    pdf = new_pdf()
    pdf.add_page()
    with pdf.rotation(angle, 100, 130), pdf.local_context(font_size_pt=50, text_color=grey):
        pdf.text(100, 130, "CONFIDENTIAL")
    draw(pdf, textwrap.wrap(story("Aarau"), 80))
    assert read_pdf(tmp_path, pdf).rows == [("report", story("Aarau"), "")]


def test_white_text_on_a_dark_band_is_kept(tmp_path):
    pdf = new_pdf()
    pdf.add_page()
    pdf.rect(40, 80, 500, 100, "F")
    pdf.set_text_color(255)
    draw(pdf, textwrap.wrap(story("Aarau"), 80))
    assert read_pdf(tmp_path, pdf).text == story("Aarau")


def test_larger_type_heads_a_section_and_a_tables_rows_stay_apart(tmp_path):
    pdf = new_pdf()
    pdf.add_page()
    with pdf.local_context(font_size_pt=14):
        pdf.text(50, 70, "Mills")
    draw(pdf, textwrap.wrap(story("Aarau"), 80))
    draw(pdf, ["Mill", "Upper", "Lower"], y=200)
    draw(pdf, ["Sacks", "12", "340"], x=150, y=200)
    (passage,) = read_pdf(tmp_path, pdf).passages
    assert passage.headings == ("Mills",)
    assert passage.text.endswith("Mill | Sacks\n\nUpper | 12\n\nLower | 340")


def test_a_ruled_table_with_wide_cells_is_read_by_rows_and_not_as_columns(tmp_path):
    rows = [
        (f"The upper mill of the town of {place}", story(place, 2)) for place in ("Aarau", "Chur")
    ]
    pdf = new_pdf()
    pdf.add_page()
    with pdf.table(first_row_as_headings=False, text_align="LEFT", line_height=12) as table:
        for row in rows:
            table.row(row)
    assert read_pdf(tmp_path, pdf).text == "\n\n".join(map(" | ".join, rows))


@pytest.mark.parametrize("sentences", [1, 2])
def test_a_table_without_rules_is_read_by_rows(tmp_path, sentences):
    towns = ("Aarau", "Basel", "Chur")
    rows = [(f"The upper mill of the town of {town}", story(town, sentences)) for town in towns]
    pdf = new_pdf()
    pdf.add_page()
    plain = {"borders_layout": "NONE", "text_align": "LEFT", "v_align": "TOP", "line_height": 12}
    with pdf.table(first_row_as_headings=False, **plain) as table:
        for row in rows:
            table.row(row)
    assert read_pdf(tmp_path, pdf).text == "\n\n".join(map(" | ".join, rows))


@pytest.mark.parametrize("plans", [("Basic", "Full"), ("basic", "full")])
def test_an_empty_cell_keeps_its_neighbours_in_their_columns(tmp_path, plans):
    pdf = new_pdf()
    pdf.add_page()
    for at, column in enumerate([("Plan", *plans), ("Day", "", "5"), ("Night", "9", "")]):
        draw(pdf, column, x=50 + 90 * at)
    rows = ["Plan | Day | Night", f"{plans[0]} | – | 9", f"{plans[1]} | 5 | –"]
    assert read_pdf(tmp_path, pdf).text.split("\n\n") == rows


def test_an_accent_that_is_drawn_apart_joins_its_letter(tmp_path):
    pdf = new_pdf()
    pdf.add_page()
    pdf.text(50, 100, "The cafe of Zurich isn´t open to the millers on any day of the week.")
    for before, accent in (("The caf", "´"), ("The cafe of Z", "¨")):
        pdf.text(51 + pdf.get_string_width(before), 100, accent)
    assert read_pdf(tmp_path, pdf).text.startswith("The café of Zürich isn´t open")


def test_columns_above_a_wide_picture_are_read_before_those_below_it(tmp_path):
    stories = [story(place, 3) for place in ("Aarau", "Basel", "Chur", "Davos")]
    pdf = new_pdf()
    pdf.add_page()
    for at, text in enumerate(stories):
        draw(pdf, textwrap.wrap(text, 50), x=50 + 260 * (at % 2), y=100 + 300 * (at // 2))
    assert read_pdf(tmp_path, pdf).text.split() == " ".join(stories).split()


def test_a_picture_under_a_running_head_is_listed_as_scanned(tmp_path):
    pdf = new_pdf()
    for place in ("Aarau", "", "Chur"):
        pdf.add_page()
        pdf.text(50, 40, "Annual report of the Mill Society of the three valleys")
        if place:
            draw(pdf, textwrap.wrap(story(place), 80))
        else:
            pdf.image(Image.new("L", (40, 40)), 50, 100, 400)
    reading = read_pdf(tmp_path, pdf)
    assert reading.text.split() == f"{story('Aarau')} {story('Chur')}".split()
    assert reading.reasons[0].startswith("page 2: scanned")
