"""Each kind of misreading, in each format of markup where it can occur."""

import json

import pytest

from tests.support.documents import FILLER, book, paragraph, run, strict, word
from tests.support.reading import read

STRUCK = '<w:style w:styleId="Old"><w:rPr><w:dstrike/></w:rPr></w:style>'
BASED = '<w:style w:styleId="Older"><w:basedOn w:val="Old"/></w:style>'


def field(code, inner="", result=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    shown = separate + run(result) if result else ""
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{inner}{shown}{end}"


def shown(tmp_path, kind, content):
    """What is read of `content`, between two sentences that must both survive."""
    if kind == "docx":
        data = strict(word(paragraph(FILLER) + content + paragraph(FILLER), STRUCK + BASED))
    elif kind == "epub":
        data = book(f"<p>{FILLER}</p>{content}", f"<p>{FILLER}</p>", sheet=".x{display:none}")
    elif kind == "html":
        data = f"<html><body><p>{FILLER}</p>{content}<p>{FILLER}</p></body></html>"
    elif kind == "xml":
        text = f"{FILLER}\n\n{content}\n\n{FILLER}".replace("&", "&amp;").replace("<", "&lt;")
        data = (
            f"<mediawiki><page><title>A</title><revision><text>{text}</text>"
            f"</revision></page></mediawiki>"
        )
    else:
        data = f"{FILLER}\n\n{content}\n\n{FILLER}\n"
    if kind == "json":
        data = json.dumps({"title": "A", "text": data})
    elif kind == "ipynb":
        data = json.dumps({"cells": [{"cell_type": "markdown", "source": data}]})
    reading = read(tmp_path / f"a.{kind}", data)
    assert (reading.error, reading.reasons) == ("", [])
    assert reading.text.startswith(FILLER) and reading.text.endswith(FILLER)
    return reading.text[len(FILLER) : -len(FILLER)].strip().replace("\n\n", " ¶ ")


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        *(
            (kind, "It seats <del>30</del>45 people.")
            for kind in ("html", "md", "epub", "xml", "json")
        ),
        *((kind, "It seats ~~30~~ 45 people.") for kind in ("md", "ipynb", "json")),
        ("md", "It seats ~30~ 45 people."),
        ("md", "It seats {--30--}{++45++} people.{>>check this<<}"),
        ("md", "It seats 45 people. %% it was 30 %%"),
        ("md", "{% comment %}\nIt seats 30.\n\nOr 20.\n{% endcomment %}\n\nIt seats 45 people."),
        ("md", 'It seats <span style="display: none">30</span>45 people.'),
        ("mdx", "{/* It seats 30.\n\nOr 20. */}\n\nIt seats 45 people."),
        (
            "html",
            "<style>.c1{text-decoration:line-through}</style>It seats <b class=c1>30</b>45 people.",
        ),
        (
            "html",
            "<p hidden>It seats 30.</p><p>It seats 45 people.</p><div class=watermark>DRAFT</div>",
        ),
        ("html", "It <ruby>seats<rp>(</rp><rt>siits</rt><rp>)</rp></ruby> 45 people."),
        (
            "html",
            "<style>p > .old{text-decoration:line-through}</style>"
            "<p>It seats <b class=old>30</b>45 <i style='color:#fff;background:white'>x</i>people.",
        ),
        ("html", "It seats 45 people.<p style='position:absolute;left:-9999px'>Or 30.</p>"),
        ("html", "<p class=panel-heading>It seats 45 people.</p><p hidden>It seats 30.</p>"),
        ("txt", "It seats 3\u03360\u0336 45 people."),
        ("json", "It seats &lt;del&gt;30&lt;/del&gt;45 people."),
        ("json", "It seats 45 people.<!-- it was 30 -->"),
        ("mdx", '<div className="hidden">It seats 30.</div>\n\nIt seats 45 people.'),
        ("md", "{% if a %}\n{% if b %}\nA.\n{% endif %}\n30.\n{% endif %}\n\nIt seats 45 people."),
        ("rst", ".. only:: internal\n\n   It seats 30.\n\nIt seats 45 people."),
        ("docx", paragraph("It seats ", run("30", '<w:color w:val="FFFFFF"/>'), "45 people.")),
        ("docx", paragraph("It seats ", field("IF ", field("A", "", "3"), "45"), " people.")),
        ("epub", '<p>It seats <span class="x">30</span>45 people.</p>'),
        ("rst", ".. role:: strike\n\n.. It seats 20.\n\nIt seats :strike:`30` 45 people."),
        ("rst", ".. todo:: It seats 30.\n\nIt seats 45 people."),
        ("docx", paragraph("It seats ", run("30", '<w:rStyle w:val="Older"/>'), "45 people.")),
        ("docx", paragraph("It seats 30.", style="Old") + paragraph("It seats 45 people.")),
        ("docx", paragraph("It seats ", run("45", '<w:strike w:val="0"/>'), " people.")),
    ],
)
def test_struck_out_and_hidden_text_is_left_out(tmp_path, kind, content):
    assert shown(tmp_path, kind, content) == "It seats 45 people."


def shifted(text, to):
    return run(text, f'<w:vertAlign w:val="{to}script"/>')


def math(name, **parts):
    inner = "".join(f"<m:{n}><m:r><m:t>{text}</m:t></m:r></m:{n}>" for n, text in parts.items())
    return f"<m:oMath><m:{name}>{inner}</m:{name}></m:oMath>"


@pytest.mark.parametrize(
    ("kind", "content", "text"),
    [
        *((k, "10<sup>-3</sup> CO<sub>2</sub>", "10⁻³ CO₂") for k in ("html", "md", "xml", "json")),
        ("md", "10^-3^ CO~2~, ~5 km and 3~5 or 7~9", "10⁻³ CO₂, ~5 km and 3~5 or 7~9"),
        ("md", "It is $a_1 * b_2 * c$, for $5 or $10.", "It is $a_1 * b_2 * c$, for $5 or $10."),
        ("rst", "10\\ :sup:`-3` and :math:`\\frac{a+1}{2}`", "10⁻³ and (a+1)/2"),
        (
            "html",
            '2<span style="vertical-align:super">k+1</span> on the 4<sup>th</sup>',
            "2^(k+1) on the 4th",
        ),
        ("html", '10<span style="position:relative;top:-.5em;font-size:75%">4</span>', "10⁴"),
        ("md", "It is 5*3*2.", "It is 5*3*2."),
        ("xml", "It is {{convert|6|ft|4|in|m}} tall.", "It is 6 ft 4 in tall."),
        ("docx", paragraph("10", run("4", '<w:position w:val="3pt"/>')), "10⁴"),
        ("docx", paragraph("5 ", field(r'SYMBOL 109 \f "Symbol"'), "g"), "5 μg"),
        ("html", '5 <font face="Symbol">m</font>m', "5 μm"),
        ("html", "<math><mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math> m", "1 1/2 m"),
        ("html", 'It is <img alt="πr²"> in area.', "It is πr² in area."),
        (
            "docx",
            paragraph(
                "10", shifted("-", "super"), shifted("3", "super"), " CO", shifted("2", "sub")
            ),
            "10⁻³ CO₂",
        ),
        (
            "docx",
            paragraph("It is ", run("³", '<w:rFonts w:ascii="Symbol"/>'), " 5."),
            "It is ≥ 5.",
        ),
        (
            "docx",
            paragraph(math("f", num="a+1", den="2b"), " and ", math("sSup", e="10", sup="4")),
            "(a+1)/(2b) and 10⁴",
        ),
    ],
)
def test_notation_keeps_its_meaning(tmp_path, kind, content, text):
    assert shown(tmp_path, kind, content) == text


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("html", "<p>It is old. It is <math><mtable/></math> wide. It is red.</p>"),
        ("html", "<p>It is old. It is <img src=a.png> wide. It is red.</p>"),
        ("md", "It is old. It is {{ site.width }} wide. It is red."),
        ("md", "It is old. It is {% if a %}4{% else %}5{% endif %} m wide. It is red."),
        ("md", "<div>\nIt is old. It is {{ site.width }} wide. It is red.\n</div>"),
        ("xml", "It is old{{cn}}. It is {{width|5}} wide. It is red."),
        ("mdx", "It is old. It is {props.width} wide. It is red."),
        ("rst", "It is old. It is |width| wide. It is red."),
        ("xml", "It is old. It is <math>\\sqrt{2}</math> wide. It is red."),
        ("docx", paragraph("It is old. It is ", math("m"), " wide. It is red.")),
        (
            "docx",
            paragraph(
                "It is old. It is 5 ",
                '<w:r><w:sym w:font="Webdings" w:char="F041"/></w:r>',
                "m wide. It is red.",
            ),
        ),
    ],
)
def test_a_sentence_with_a_gap_is_left_out(tmp_path, kind, content):
    assert shown(tmp_path, kind, content) == "It is old. It is red."


def cell(text, settings=""):
    return f"<w:tc><w:tcPr>{settings}</w:tcPr>{paragraph(text)}</w:tc>"


def rows(*lines):
    return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


MERGED = "Dome: East; Lens: Old; Fee: 5. ¶ Dome: East; Lens: New; Fee: 9."


@pytest.mark.parametrize(
    ("kind", "content", "text"),
    [
        *(
            (
                kind,
                rows("<td>Dome<td>Lens<td>Fee", "<td rowspan=2>East<td>Old<td>5", "<td>New<td>9"),
                MERGED,
            )
            for kind in ("html", "md", "epub", "json")
        ),
        (
            "rst",
            "+------+------+-----+\n| Dome | Lens | Fee |\n+======+======+=====+\n"
            "| East | Old  | 5   |\n"
            "|      +------+-----+\n|      | New  | 9   |\n+------+------+-----+",
            MERGED,
        ),
        (
            "docx",
            f"<w:tbl><w:tr>{cell('Dome')}{cell('Lens')}{cell('Fee')}</w:tr><w:tr>"
            + cell("East", '<w:vMerge w:val="restart"/>')
            + f"{cell('Old')}{cell('5')}</w:tr><w:sdt><w:sdtContent><w:tr>{cell('', '<w:vMerge/>')}"
            f"{cell('New')}{cell('9')}</w:tr></w:sdtContent></w:sdt></w:tbl>",
            MERGED,
        ),
        (
            "html",
            rows(
                "<th rowspan=2>Dome<th colspan=2>Fee", "<th>Day<th>Night", "<td>East<td colspan=2>5"
            ),
            "Dome: East; Fee, Day: 5; Fee, Night: 5.",
        ),
        (
            "html",
            rows("<th>Lens<th>Fee", "<td colspan=2>East dome", "<td>Old<td>5"),
            "East dome: Lens: Old; Fee: 5.",
        ),
        ("html", rows("<td>Maker<td>Zeiss", "<td>Built<td>1912"), "Maker: Zeiss. ¶ Built: 1912."),
        ("html", rows("<th>Maker<td>Zeiss<th>Built<td>1912"), "Maker: Zeiss; Built: 1912."),
        (
            "html",
            rows("<td>East<td>Old<td>5", "<td>West<td><td>9"),
            "East | Old | 5. ¶ West | – | 9.",
        ),
        ("md", "| Maker | Zeiss |\n|-|-|\n| Length | 3 m |", "Maker: Zeiss. ¶ Length: 3 m."),
        ("html", rows("<th>Maker<th>Zeiss", "<th>Built<td>1912"), "Maker: Zeiss. ¶ Built: 1912."),
        (
            "html",
            rows("<td>East<td>Old<td>free", "<td>West<td>New<td>9"),
            "East | Old | free. ¶ West | New | 9.",
        ),
        ("html", rows("<th>Lens<th>Fee", "<td hidden>7<td>Old<td>5"), "Lens: Old; Fee: 5."),
        (
            "html",
            "<div role=table><div role=row><b role=columnheader>Lens</b><b role=columnheader>Fee"
            "</b></div><div role=row><i role=cell>Old</i><i role=cell>5</i></div></div>",
            "Lens: Old; Fee: 5.",
        ),
        ("md", "| | |\n|-|-|\n| Maker | Zeiss |\n| Built | 1912 |", "Maker: Zeiss. ¶ Built: 1912."),
    ],
)
def test_a_tables_values_stay_with_their_true_labels(tmp_path, kind, content, text):
    assert shown(tmp_path, kind, content) == text


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("md", "??? warning\n\n\n    Mind the step."),
        ("md", "> [!WARNING]\n> Mind the step."),
        ("md", "::: {.callout-warning}\nMind the step.\n:::"),
        ("md", "```{warning}\nMind the step.\n```"),
        ("md", '{{% notice type="warning" %}}\nMind the step.\n{{% /notice %}}'),
        ("mdx", "export const a = {\n\n b: 1 }\n\n<Warning>\n    Mind the step.\n</Warning>"),
        ("mdx", "<Warning>Mind the step.</Warning>"),
        ("rst", ".. warning:: Mind the step."),
        (
            "html",
            '<aside class="admonition"><p class="admonition-title">Warning</p>'
            "Mind the step.</aside>",
        ),
        (
            "json",
            '<ac:structured-macro ac:name="warning"><ac:parameter ac:name="icon">'
            "false</ac:parameter>"
            "<ac:rich-text-body><p>Mind <ac:link>"
            '<ri:page ri:content-title="the step"/></ac:link>.</p>'
            "</ac:rich-text-body></ac:structured-macro>",
        ),
    ],
)
def test_a_callout_is_kept_with_its_label(tmp_path, kind, content):
    assert shown(tmp_path, kind, content) == "Warning: Mind the step."


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("md", '=== "East"\n\n    It opens at 8.\n\n=== "West"\n\n    It opens at 9.'),
        (
            "mdx",
            '<Tabs items={[{a: 1}]}>\n  <TabItem value="e" label="East">\n'
            "    It opens at 8.\n  </TabItem>\n"
            '  <TabItem value="w"\n    label="West">It opens at 9.</TabItem>\n</Tabs>',
        ),
        (
            "rst",
            ".. tabs::\n\n   .. tab:: East\n\n      It opens at 8.\n\n"
            "   .. tab:: West\n\n      It opens at 9.",
        ),
        (
            "html",
            "<ul><li role=tab>East<li role=tab>West</ul><div><div role=tabpanel>"
            "It opens at 8.</div>"
            "<div role=tabpanel hidden>It opens at 9.</div></div>",
        ),
    ],
)
def test_a_tab_says_whose_its_text_is(tmp_path, kind, content):
    assert shown(tmp_path, kind, content) == "East: It opens at 8. ¶ West: It opens at 9."


@pytest.mark.parametrize(
    "content",
    [
        "<details><summary>Is it heated?</summary>No, never.</details>",
        '<button aria-controls="a">Is it heated?</button><div id="a" hidden>No, never.</div>',
        "<style>.c{display:none}</style><button>Is it heated?</button>"
        '<div class="c">No, never.</div>',
        '<section id="comments-on-heating"><h2>Is it heated?</h2><p>No, never.</p></section>',
    ],
)
def test_a_question_keeps_its_answer(tmp_path, content):
    assert shown(tmp_path, "html", content) == "Is it heated? ¶ No, never."


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("html", "<h2>See also</h2><ul><li>Domes</ul><h2>Hours</h2><ul><li>Open: 9 hours</ul>"),
        ("rst", "References\n----------\n\n- Domes\n\nHours\n-----\n\n- Open: 9 hours"),
        ("txt", "See also\n\nDomes\n\nHours\n\nOpen: 9 hours"),
        ("docx", "".join(map(paragraph, ("See also", "Domes", "Hours", "Open: 9 hours")))),
    ],
)
def test_the_section_after_a_list_of_references_is_kept(tmp_path, kind, content):
    assert shown(tmp_path, kind, content) == "Hours ¶ Open: 9 hours"


@pytest.mark.parametrize(
    ("kind", "content", "text"),
    [
        ("rst", "See :ref:`the hours <h>` and ``--late``.", "See the hours and `--late`."),
        ("rst", ".. versionadded:: 2.1\n   The late flag.", "Added in version 2.1: The late flag."),
        ("rst", ".. code-block:: sh\n   :linenos:\n\n   dome open", "```sh\ndome open\n```"),
        ("md", "Run `{{ a }}` as git clone <url> does.", "Run `{{ a }}` as git clone <url> does."),
        ("md", "{% highlight sh %}\ndome *open*\n{% endhighlight %}", "```sh\ndome *open*\n```"),
        ("md", "3. Open it.\n4. Look.", "3. Open it. ¶ 4. Look."),
        ("html", "<ol reversed><li>Look.<li value=5>Wait.</ol>", "2. Look. ¶ 5. Wait."),
        ("md", 'See [the hours]({{< ref "a.md" >}}) first.', "See the hours first."),
        ("json", "Tea &amp; cake if a < b.", "Tea & cake if a < b."),
    ],
)
def test_markup_is_read_as_the_page_shows_it(tmp_path, kind, content, text):
    assert shown(tmp_path, kind, content) == text


@pytest.mark.parametrize(
    "front",
    [
        '---\n# note\ntitle: "Dome: 1.10" # old\nwidth: 8\n---',
        '+++\ntitle = "Dome: 1.10"\nwidth = "8"\n+++',
    ],
)
def test_front_matter_gives_the_title_and_the_pages_variables(tmp_path, front):
    reading = read(
        tmp_path / "a.md", f"{front}\nThe dome is {{{{ page.width }}}} metres across inside."
    )
    assert reading.rows == [("Dome: 1.10", "The dome is 8 metres across inside.", "")]


def test_passages_know_their_headings_and_lead_to_their_section(tmp_path):
    body = f"{FILLER} " * 5
    content = (
        f"# Dome\n\n{body}\n\n## Use\n\n### At night {{#late}}\n\nA. {body}\n\n## Care\n\nB. {body}"
    )
    assert [(p.headings, p.origin) for p in read(tmp_path / "a.md", content).passages] == [
        (("Dome",), "a.md#dome"),
        (("Dome", "Use", "At night"), "a.md#late"),
        (("Dome", "Care"), "a.md#care"),
    ]


@pytest.mark.parametrize("sentences", range(8, 24, 3))
def test_code_stays_whole_and_with_the_words_that_introduce_it(tmp_path, sentences):
    code = [f"  dome --turn {number}" for number in range(200)]
    content = (
        f"{FILLER} " * sentences
        + "\n\nUse this command:\n\n```sh\nrun\n"
        + "\n".join(code)
        + "\n```"
    )
    texts = [
        text for text in read(tmp_path / "a.md", content).texts if "```" in text or ":" in text
    ]
    assert all("Use this command:\n\n```sh\n" in text and text.endswith("\n```") for text in texts)
    assert [line.strip() for text in texts for line in text.split("\n") if "--" in line] == [
        line.strip() for line in code
    ]
