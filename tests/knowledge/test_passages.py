import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sea_tui.knowledge.documents import Document
from sea_tui.knowledge.indexing.cutting import LONGEST, SHORTEST
from sea_tui.knowledge.indexing.passages import split


def sentences(first, count):
    return " ".join(
        f"Dr. Lind of St. Gallen opened the well-known mill number {n} beside the river in spring."
        for n in range(first, first + count)
    )


def texts(text):
    return [passage.text for passage in split(Document("Mills", text)).passages]


ARTICLE = "\n\n".join(sentences(100 * n, count) for n, count in enumerate((3, 1, 30, 9, 2, 5)))
FACT = "The mill was built in 1820 and it ground the grain of the whole valley until the war."


@given(st.lists(st.integers(1, 40), min_size=1, max_size=12))
def test_passages_are_of_a_useful_size_end_on_sentences_and_lose_nothing(counts):
    text = "\n\n".join(sentences(100 * n, count) for n, count in enumerate(counts))
    found = texts(text)
    assert " ".join(found).split() == text.split()
    assert all(passage.endswith("spring.") and len(passage) <= LONGEST for passage in found)
    assert len(found) == 1 or min(map(len, found)) >= SHORTEST - 2


@given(st.text(max_size=400), st.integers(1, 30))
def test_any_text_gives_bounded_passages_that_are_safe_to_store(text, repeats):
    for passage in texts((text + FACT) * repeats):
        assert 0 < len(passage) <= LONGEST
        assert "\x1b" not in passage.encode().decode()


def test_chinese_is_cut_at_its_own_full_stops_and_unwrapped_without_spaces():
    text = "".join(f"第{n}座磨坊建在河边，每年秋天为整个山谷磨面。" for n in range(200))
    found = texts(text)
    assert len(found) > 2
    assert "".join(found) == text
    assert all(passage.endswith("。") for passage in found)
    lines = "".join(f"磨坊{'东南西北'[n % 4]}边的河水每年秋天都会上涨。" for n in range(20))
    assert texts(textwrap.fill(lines, 36)) == [lines]


def test_text_without_any_break_is_still_cut():
    assert max(map(len, texts("".join(chr(0x4E00 + n) for n in range(5000))))) <= LONGEST


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\n\n".join(textwrap.fill(part, 72) for part in text.split("\n\n")),
        lambda text: "\n\n".join(textwrap.fill(part, 40) for part in text.split("\n\n")),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n\n", " \n\t\n\n\n"),
        lambda text: text.replace(". ", ".  ").replace("Dr. ", "Dr.\u00a0"),
        lambda text: "\ufeff" + text.replace("river", "ri\u00adver"),
    ],
)
def test_layout_does_not_change_the_passages(resave):
    assert split(Document("Mills", resave(ARTICLE))) == split(Document("Mills", ARTICLE))


def test_accents_are_composed():
    text = "The café in Genève was opened in 1912."
    assert texts(unicodedata.normalize("NFD", text)) == [text]


def test_headings_and_list_items_are_not_run_into_sentences():
    text = f"History\n{FACT}\n\nIt had two parts:\n- a wheel\n- a stone"
    assert texts(text) == [f"History\n\n{FACT}\n\nIt had two parts:\n\n- a wheel\n\n- a stone"]


def test_a_heading_stays_with_the_text_below_it():
    found = texts(
        f"{sentences(0, 8)}\n\n{'The later years of the mills' * 2}\n\n{sentences(9, 12)}"
    )
    assert found[1].startswith("The later years")


def test_a_short_fact_is_a_passage_but_a_label_is_not():
    assert texts("Paris is the capital of France.") == ["Paris is the capital of France."]
    assert texts("北京是中华人民共和国的首都。") == ["北京是中华人民共和国的首都。"]
    assert split(Document("Stub", "To do")).dropped == {"too short": 1}
    assert split(Document("Stub", "Stub\n\n")).dropped == {"empty": 1}


def test_ids_follow_content_and_not_place():
    here = split(Document("Mills", ARTICLE, origin="a.txt"))
    moved = split(Document("Mills", ARTICLE, origin="b.txt"))
    extended = split(Document("Mills", f"{ARTICLE}\n\n{FACT}"))
    assert here.document == moved.document != extended.document
    assert here.passages[0].id == moved.passages[0].id == extended.passages[0].id
    assert {passage.document for passage in here.passages} == {here.document}
    assert ARTICLE.startswith(here.abstract) and len(here.abstract) > 200


def test_a_reference_list_is_dropped_and_what_follows_it_kept():
    appendix = "The wheel was replaced twice, and the second one can still be seen in the yard."
    result = split(
        Document(
            "Mills",
            f"{FACT}\n\n7. References\n\nLind, A. (1999). Mills of the Alps. Bern: Haupt.\n\n"
            f"The Mill Society, https://example.org\n\nAppendix\n\n{appendix}",
        )
    )
    assert result.passages[0].text == f"{FACT}\n\nAppendix\n\n{appendix}"
    assert result.dropped["reference"] >= 2


def test_notes_that_are_not_citations_are_kept():
    text = f"{FACT}\n\nNotes\n\nClosed on Mondays"
    assert texts(text) == [text]


@pytest.mark.parametrize(
    ("paragraph", "reason"),
    [
        ("Copyright © 2020 Example Ltd.", "boilerplate"),
        ("Example Ltd, all rights reserved.", "boilerplate"),
        ("We use cookies to improve your visit to this site.", "boilerplate"),
        ("The wheel . . . . . . . . . 12", "boilerplate"),
        ("*** END OF THE PROJECT GUTENBERG EBOOK MILLS ***", "boilerplate"),
        ("[3] A. Lind and B. Roth. Mills. In Proc. Milling, 2004.", "reference"),
        ("Lind A, Roth B. Mills of the Alps. J Milling. 2004;12:1-9.", "reference"),
        (FACT, "duplicate"),
    ],
)
def test_what_is_not_worth_a_question_is_dropped_and_counted(paragraph, reason):
    result = split(Document("Mills", f"{FACT}\n\n{paragraph}"))
    assert [passage.text for passage in result.passages] == [FACT]
    assert result.dropped == {reason: 1}


def test_a_table_of_figures_is_not_a_passage():
    assert split(Document("Data", "12.5 13.75 a 99.1 " * 30)).dropped == {"not prose": 1}


def test_a_passage_names_its_pages():
    pages = [sentences(0, 9), sentences(10, 5), sentences(20, 5)]
    starts = (0, len(pages[0]), len(pages[0]) + len(pages[1]) + 2)
    found = split(Document("Mills", "\n\n".join(pages), origin="m.pdf", pages=starts)).passages
    assert [passage.origin for passage in found] == ["m.pdf, page 1", "m.pdf, pages 2-3"]


def test_a_place_with_initials_is_not_taken_for_an_author():
    text = "Washington, D.C., has been the capital of the United States since 1800."
    assert texts(text) == [text]
