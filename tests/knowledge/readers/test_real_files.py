import gzip
import re

import pytest

from tests.support.reading import read

SENTENCES = {
    "enwiki-2016-excerpt.xml.bz2": "It is the ratio of reflected radiation from the surface",
    "wikiextractor-wiki_00": "Shaw was selected by the Santa Cruz Warriors with the 18th overall",
    "one-column.pdf": "The concept of the word processor predates modern computers",
    "two-column.pdf": "The two sections are connected with a spring, which is an integral part",
    "trustee-handbook.docx": "This Handbook does not create additional rights against the standing",
    "wikipedia-mozilla.html": "Mozilla is a free-software community, created in 1998",
    "christmas-carol.parquet": "Old Marley was as dead as a door-nail.",
}


@pytest.mark.parametrize("name", SENTENCES)
def test_a_real_file_gives_its_text_without_markup_or_furniture(shared, name):
    reading = read(shared / "formats" / name)
    assert (reading.error, reading.reasons) == ("", [])
    assert SENTENCES[name] in reading.text
    assert not re.search(r"Cookie statement|#REDIRECT|\[edit\]|\{\{|\[\[|<ref|</doc>", reading.text)


@pytest.mark.parametrize("name", [name for name in SENTENCES if not name.endswith("bz2")])
def test_a_real_file_gives_the_same_when_compressed(shared, tmp_path, name):
    path = shared / "formats" / name
    packed = read(tmp_path / f"{name}.gz", gzip.compress(path.read_bytes(), compresslevel=1))
    assert packed.rows == read(path).rows


def test_a_sentence_runs_past_a_figure_into_the_next_column(shared):
    text = read(shared / "formats" / "two-column.pdf").text
    assert "The wing type that is the most common ranges in size" in text


def test_a_scan_is_said_to_need_ocr(shared):
    assert "OCR" in read(shared / "formats" / "scanned-image-only.pdf").error
