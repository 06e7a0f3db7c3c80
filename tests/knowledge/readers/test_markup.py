"""Text, Markdown, HTML, Word and wiki markup."""

import textwrap
from xml.sax.saxutils import escape

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from sea_tui.knowledge.readers.wikitext import wikitext_prose
from tests.support.reading import TEXTS, read

TRAM, CAFE, LAKE = TEXTS


def test_a_text_file_is_titled_by_its_first_line_or_else_its_name(tmp_path):
    path = tmp_path / "deep_lakes.txt"
    assert read(path, f"Baikal\n======\n{LAKE}").rows == [("Baikal", LAKE, "")]
    assert read(path, f"{LAKE}\n\n{CAFE}").passages[0].title == "deep lakes"


def test_markdown_loses_its_markup_and_keeps_its_words(tmp_path):
    content = (
        "---\ntitle: 'Lakes'\ncategory: Geography\n---\n\n<!-- draft -->\n\n"
        "Lake **Baikal** is in [Siberia](https://example.org)[^1] &amp; holds `23%` of\n"
        "the <b>fresh</b> water. ![map](map.png)\n\n```python\nprint(1)\n```\n\n"
        "- Its seal is the *nerpa*.\n\n| Lake | Depth |\n|---|---|\n| Baikal | 1,642 m |\n"
    )
    text = (
        "Lake Baikal is in Siberia & holds `23%` of the fresh water.\n\n```python\nprint(1)\n```"
        "\n\nIts seal is the nerpa.\n\nLake: Baikal; Depth: 1,642 m."
    )
    assert read(tmp_path / "a.md", content).rows == [("Lakes", text, "Geography")]


@pytest.mark.parametrize("width", [30, 55, 72])
@pytest.mark.parametrize(
    ("name", "form"), [("a.md", "# Tram\n\n{}"), ("a.html", "<h1>Tram</h1><p>{}")]
)
def test_wrapped_markup_gives_the_same_text(tmp_path, name, form, width):
    text = TRAM.replace("\n\n", " ")
    assert read(tmp_path / name, form.format(textwrap.fill(text, width))).rows == [
        ("Tram", text, "")
    ]


def test_a_web_page_loses_its_navigation_and_keeps_its_address(tmp_path):
    content = f"""<!doctype html><title>Places | Example</title>
    <link rel="canonical" href="https://example.org/places"><script>track()</script>
    <header><a href="/">Example, the site for all who travel</a></header>
    <nav><ul><li><a href="/">Home</a><li><a href="/shop">Shop</a></ul></nav>
    <main><h1>Places</h1><p>{CAFE}<sup><a href="#n1">[1]</a></sup></p>
    <h2>Lakes</h2><p>{LAKE}</p><ul><li>It freezes in <b>January</b>.</li></ul></main>
    <footer>Cookie statement and other terms that apply to this site</footer>"""
    (passage,) = read(tmp_path / "page.html", content).passages
    assert passage.text == f"{CAFE}\n\nLakes\n\n{LAKE}\n\nIt freezes in January."
    assert (passage.title, passage.document_origin) == ("Places", "https://example.org/places")


def test_a_page_that_a_script_writes_says_so(tmp_path):
    content = '<html><body><div id="app"></div><script>start()</script></body></html>'
    assert "script" in read(tmp_path / "a.html", content).error


def test_word_keeps_tables_and_insertions_but_not_deletions_or_page_headers(tmp_path):
    word = docx.Document()
    word.sections[0].header.paragraphs[0].text = "Confidential"
    word.add_heading("Lakes", 0)
    paragraph = word.add_paragraph("Baikal is the ")._p
    for change in (
        "<w:del {}><w:r><w:delText>widest</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>deepest lake.</w:t></w:r></w:ins>",
    ):
        paragraph.append(parse_xml(change.format(nsdecls("w"))))
    grid = word.add_table(2, 2)
    for cell, text in zip(grid._cells, ("Lake", "Depth", "Baikal", "1,642 m"), strict=True):
        cell.text = text
    word.add_paragraph(CAFE)
    word.save(tmp_path / "a.docx")
    text = f"Baikal is the deepest lake.\n\nLake: Baikal; Depth: 1,642 m.\n\n{CAFE}"
    assert read(tmp_path / "a.docx").rows == [("Lakes", text, "")]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("{{Infobox|a={{b}}}}'''Baikal''' is a [[rift lake|lake]]s.", "Baikal is a lakes."),
        ("It is deep.<ref name=a>{{cite|x}}</ref><ref name=a/><!-- so? -->", "It is deep."),
        ("[[File:B.png|thumb|The [[lake]]]]Ice.[[Category:Lakes]][[de:Baikalsee]]", "Ice."),
        ("It is {{convert|1642|m|ft}} deep.", "It is 1642 m deep."),
        ("{{convert|3|to|5|km}} off {{lang|ru|Ольхон}}", "3 to 5 km off Ольхон"),
        ("Baikal ({{IPAc-en|b}}; ''Ozero'') lies {{efn|x}}.", "Baikal (Ozero) lies."),
        ("A\n{|\n|-\n|\n{|\n| x\n|}\n|}\nB&nbsp;10<sup>3</sup>", "A B 10³"),
        ("== Life ==\n* [https://example.org Seals] swim.", "Life Seals swim."),
    ],
)
def test_wiki_markup_becomes_prose(markup, text):
    assert " ".join(wikitext_prose(markup).split()) == text


def dump(*pages):
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo>'
        "<base>https://de.example.org/wiki/Start</base><namespaces>"
        '<namespace key="6">Datei</namespace></namespaces></siteinfo>\n'
        f"{''.join(pages)}</mediawiki>"
    )


def page(title, *revisions, space=0, extra=""):
    texts = "".join(f"<revision><text>{escape(text)}</text></revision>" for text in revisions)
    return f"<page><title>{title}</title><ns>{space}</ns>{extra}{texts}</page>\n"


def test_a_dump_gives_the_latest_revision_of_its_articles_only(tmp_path):
    content = dump(
        page("Lake Baikal", CAFE, f"[[Datei:B.png|mini|A view]]{LAKE}"),
        page("Baykal", f"#WEITERLEITUNG {CAFE}", extra='<redirect title="Lake Baikal"/>'),
        page("Talk:Lake Baikal", CAFE, space=1),
        page("Baikal", CAFE + "{{disambiguation}}"),
    )
    reading = read(tmp_path / "dump.xml", content)
    assert reading.rows == [("Lake Baikal", LAKE, "")]
    assert reading.passages[0].origin == "https://de.example.org/wiki/Lake_Baikal"


def test_a_dump_that_is_cut_off_keeps_its_whole_pages(tmp_path):
    reading = read(tmp_path / "dump.xml", dump(page("A", LAKE), page("B", CAFE))[:-60])
    assert reading.texts == [LAKE]
    assert "cut off" in reading.error


def test_wikiextractor_output_is_known_by_its_content(tmp_path):
    content = (
        '<doc id="1" url="?curid=1" title="Empty">\nEmpty\n\n</doc>\n'
        f'<doc id="2" url="https://example.org/2" title="A &amp; B">\nA &amp; B\n\n{LAKE}\n'
        f'Later years.\n{CAFE}\n</doc>\n<doc id="3" url="?curid=3" title="Cut">\n'
    )
    reading = read(tmp_path / "wiki_00", content)
    assert reading.rows == [("A & B", f"{LAKE}\n\nLater years\n\n{CAFE}", "")]
    assert reading.reasons == ["line 12: this <doc> is never closed"]


def test_indented_prose_in_markdown_is_not_taken_for_code(tmp_path):
    assert read(tmp_path / "a.md", f"{CAFE}\n\n    {LAKE}\n").text == f"{CAFE}\n\n{LAKE}"


def test_the_name_of_a_site_is_not_the_title_of_its_page(tmp_path):
    content = f"<title>Baikal | Lake Guide</title><h1>Lake Guide</h1><p>{LAKE}</p>"
    assert read(tmp_path / "a.html", content).passages[0].title == "Baikal"
