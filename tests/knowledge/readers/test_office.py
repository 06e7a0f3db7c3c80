"""PowerPoint, Excel, EPUB and notebooks."""

import json
from datetime import date

import openpyxl
import pptx
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from sea_tui.knowledge.readers.number_formats import formatted
from tests.support.documents import FILLER, book, saved, strict
from tests.support.reading import EXPECTED, read


@pytest.mark.parametrize("form", [bytes, strict])
def test_a_deck_gives_its_visible_slides_with_their_tables_charts_and_notes(tmp_path, form):
    deck = pptx.Presentation()
    first, hidden, last = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(3))
    first.shapes.title.text, last.shapes.title.text = "The dome", "Fees"
    line = first.placeholders[1].text_frame.paragraphs[0]
    for text, look in [
        ("It weighs ", {}),
        ("9", {"strike": "sngStrike"}),
        ("10", {}),
        ("4", {"baseline": "30000"}),
        (" kg.", {}),
    ]:
        piece = line.add_run()
        piece.text = text
        piece.font._element.attrib.update(look)
    first.notes_slide.notes_text_frame.text = notes = " ".join([FILLER] * 4)
    hidden.shapes.title.text = "Old fees"
    hidden._element.set("show", "0")
    last.shapes.add_textbox(-900, 0, 100, 100).text_frame.text = "Parked"
    table = last.shapes.add_table(3, 3, 0, 10**6, 10**6, 10**6).table
    for at, text in enumerate(["Dome", "Lens", "Fee", "East", "Old", "5", "", "New", "9"]):
        table.cell(*divmod(at, 3)).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    data = CategoryChartData(number_format="0%")
    data.categories = ["May"]
    data.add_series("Clear nights", [0.4])
    last.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 3 * 10**6, 10**6, 10**6, data)
    one, other = read(tmp_path / "a.pptx", form(saved(deck))).passages
    assert (one.title, one.origin, one.text) == (
        "The dome",
        "a.pptx, slide 1",
        f"It weighs 10⁴ kg.\n\n{notes}",
    )
    assert (other.headings, other.origin) == (("Fees",), "a.pptx, slide 3")
    assert other.text.split("\n\n") == [
        "Fees",
        "Dome: East; Lens: Old; Fee: 5.",
        "Dome: East; Lens: New; Fee: 9.",
        "Clear nights, May: 40%.",
    ]


@pytest.mark.parametrize("form", [bytes, strict])
def test_a_sheet_is_read_as_it_is_shown(tmp_path, form):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Fees"
    changed = CellRichText(TextBlock(InlineFont(strike=True), "Old"), "New")
    for row in (
        ["Dome", "Lens", "Rebate", "Cost", "Since"],
        ["East", "Wide", 0.15, 3, date(2024, 3, 5)],
        [None, "Spare", 0.5, 3, None],
        [None, changed, 0.25, 3, "soon"],
    ):
        sheet.append(row)
    sheet.merge_cells("A2:A4")
    sheet["C2"].number_format = sheet["C4"].number_format = "0%"
    sheet["E4"].font = Font(strike=True)
    sheet.row_dimensions[3].hidden = sheet.column_dimensions["D"].hidden = True
    workbook.create_sheet("Drafts").sheet_state = "hidden"
    reading = read(tmp_path / "prices.xlsx", form(saved(workbook)))
    assert reading.text.split("\n\n") == [
        "Dome: East; Lens: Wide; Rebate: 15%; Since: 2024-03-05.",
        "Dome: East; Lens: New; Rebate: 25%.",
    ]
    assert (reading.passages[0].origin, reading.reasons) == (
        "prices.xlsx, sheet Fees",
        ["sheet 'Drafts': hidden"],
    )


def test_a_sheet_with_a_column_of_text_holds_records(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [("Places",), (), ("Title", "Text", "Category"), *EXPECTED]:
        workbook.active.append(row)
    assert read(tmp_path / "a.xlsx", saved(workbook)).rows == EXPECTED


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        ("0.30000000000000004", "General", "0.3"),
        ("1200", "General", "1200"),
        ("-1234.5", '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "-$1,234.50"),
        ("2500000", '0.0,," m"', "2.5 m"),
        ("7", "[$€-407]\\ 000", "€ 007"),
        ("0.00012", "0.00E+00", "0.00012"),
        ("0.375", "h:mm", "09:00"),
        ("1.5", "[h]:mm", "36:00"),
    ],
)
def test_a_number_keeps_its_unit_and_scale(value, code, text):
    assert formatted(value, code) == text


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path):
    chapters = [
        f'<h1 id="c">{name}</h1><p>{name}: {" ".join([FILLER] * 4)}</p>'
        for name in ("Dusk", "Dawn")
    ]
    assert [(p.title, p.origin) for p in read(tmp_path / "a.epub", book(*chapters)).passages] == [
        ("The Observatory", "a.epub, section Dusk"),
        ("The Observatory", "a.epub, section Dawn"),
    ]


def test_a_notebook_keeps_code_and_short_results_with_their_prose(tmp_path):
    outputs = [
        {"text": ["42\n"]},
        {"text": "step\n" * 500},
        {"data": {"image/png": "AAAA", "text/plain": "<Figure>"}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Counts\n", "Count the domes:"]},
        {"cell_type": "code", "source": "print(n)", "outputs": outputs},
        {"cell_type": "markdown", "source": "It was 30.", "metadata": {"tags": ["remove-cell"]}},
    ]
    notebook = {"cells": cells, "metadata": {"language_info": {"name": "python"}}}
    (passage,) = read(tmp_path / "a.ipynb", json.dumps(notebook)).passages
    assert passage.text == "Count the domes:\n\n```python\nprint(n)\n```\n\n```output\n42\n```"
    assert (passage.title, passage.origin) == ("Counts", "a.ipynb, cells 1-2")


def test_tables_side_by_side_on_a_sheet_stay_apart(tmp_path):
    sheets = openpyxl.Workbook()
    sheets.active.append(["Lens", "Fee", None, "Dome", "Height"])
    sheets.active.append(["Old", 5, None, "East", 12])
    text = read(tmp_path / "a.xlsx", saved(sheets)).text
    assert text == "Lens: Old; Fee: 5.\n\nDome: East; Height: 12."


@pytest.mark.parametrize(("across", "down"), [(4_000_000, 0), (0, 2_000_000)])
def test_a_slides_label_stays_with_the_text_below_it(tmp_path, across, down):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    texts = ["East dome", "It seats 30 people in all.", "West dome", "It seats 45 people in all."]
    for at, text in enumerate(texts):
        corner = across * (at // 2), down * (at // 2) + 500_000 * (at % 2)
        shapes.add_textbox(*corner, 3_000_000, 400_000).text = text
    assert read(tmp_path / "a.pptx", saved(deck)).text.split("\n\n") == texts


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        ("-7", '0" credit";0" debit"', "7 debit"),
        ("0", '0;-0;"free"', "free"),
        ("0.0625", "[mm]:ss", "90:00"),
    ],
)
def test_a_format_that_changes_a_numbers_meaning_is_applied(value, code, text):
    assert formatted(value, code) == text
