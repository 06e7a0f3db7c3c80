import json

import pytest

from sea_tui.engine.retest.files import of_file
from sea_tui.engine.retest.items import of_run
from sea_tui.errors import BadInput
from tests.support.reported import add_question, open_run


@pytest.fixture
def read(tmp_path):
    def read(text, name="questions.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return of_file(tmp_path / name).items

    return read


@pytest.mark.parametrize(
    ("cell", "wrong"),
    [
        ("", ()),
        ("Lyon", ("Lyon",)),
        ("Lyon | Nice|Metz", ("Lyon", "Nice", "Metz")),
        ("Lyon, France; Nice", ("Lyon, France", "Nice")),
        ("Lyon\nNice\n", ("Lyon", "Nice")),
        ("Lyon, Nice,Metz,a,b,c", ("Lyon", "Nice", "Metz", "a", "b", "c")),
        ("1,000, 2,500", ("1,000", "2,500")),
        ('[""a|b"", 3.10]', ("a|b", "3.10")),
        ("['Lyon', 'Nice']", ("Lyon", "Nice")),
        ("[tool.uv]", ("[tool.uv]",)),
    ],
)
def test_wrong_options_are_read_as_people_write_them(read, cell, wrong):
    (item,) = read(f'question,answer,wrong\nWhere?,Paris,"{cell}"\n')
    assert (item.draft.answer, item.draft.wrong) == ("Paris", wrong)
    assert item.draft.ask == ("choice" if wrong else "open")


def test_a_mark_that_the_answer_holds_separates_nothing(read):
    (item,) = read('question,answer,wrong\nWhere?,"Paris, France","Paris, Texas"\n')
    assert item.draft.wrong == ("Paris, Texas",)


def test_a_spreadsheet_and_json_lines_give_the_same_questions(read):
    sheet = (
        "Our set;;;\r\n\r\nQuestion;Answer ;Wrong 1;Wrong 2\r\nWhich café?;3.10;3.9;a|b\r\n;;;\r\n"
    )
    lines = '{"question": "Which cafe\u0301?", "answer": 3.10, "wrong": ["3.9", "a|b"]}\n\n'
    (item,) = read(sheet, encoding="utf-16")
    assert item.draft.options == ("3.10", "3.9", "a|b")
    assert read(lines, "q.jsonl") == read(f"[\n{lines}]", "q.json") == [item]


def test_an_id_follows_the_content_unless_it_is_given(read):
    first, second = read("question,answer,id\nWhy?,So,\nHow?,Thus,mine\n")
    _, moved, corrected = read("question,answer\nWho?,Me\nWhy?,So\nWhy?,Since\n")
    assert (moved.id, second.id) == (first.id, "mine")
    assert corrected.id != first.id


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            'question,answer\n"Two\nlines?",So\nHow?,\n,Thus\n',
            r"(?s)row 3: it has no answer.*row 4",
        ),
        ("question,answer\nWhy?,So,much\n", "row 2 has 3 cells"),
        ('question,answer\nWhy?,So\n"How?,Thus\nWho?,Me\n', "row 3 has a quotation mark"),
        ("question,answer,wrong\nWhy?,So,So|Not\n", "row 2: its answer is also"),
        ("question,answer,id\nWhy?,So,a\nHow?,Thus,a\n", "row 3: it repeats .* of row 2"),
        ("question,answer,wrong\nWhy?,So," + "|".join(map(str, range(26))), "row 2: it has 27"),
        ('{"question": "Why?", "answer": "So"}\n\n{"question": \n', "line 3 is not valid JSON"),
        ('{"question": "Why?", "answer": {"a": 1}}', "line 1: answer must be text"),
        ("prompt,reply\nWhy?,So\n", "needs a header row"),
        ("question,answer\n", "holds no questions"),
    ],
)
def test_a_bad_row_is_named_by_its_number(read, text, said):
    with pytest.raises(BadInput, match=said):
        read(text)


@pytest.mark.parametrize("name", ["export.jsonl", "export.csv"])
def test_an_export_reads_back_as_its_run_was(name, tmp_path, sea):
    made = open_run(tmp_path / "run")
    add_question(made, "flag", "Which flag?", ("--frozen", "=x", "@y", "+z"), "wrww")
    add_question(made, "known", "Which other?", ("a", "b", "c", "d"), "r")
    add_question(made, "bad", "Which?", ("a", "a", "c", "d"), "", flaw="two options are the same")
    sea("export", made.run, "--out", tmp_path / name)

    def told(items):
        standing = (each for each in items if each.status != "rejected")
        return [
            (e.id, e.passage.id, e.draft, e.status, e.rights[0], sum(e.rights)) for e in standing
        ]

    assert told(of_file(tmp_path / name).items) == told(of_run(made.run).items)
    made.run.close()


def test_an_export_needs_no_more_than_its_input_choices_and_target(read):
    row = {"id": "q1", "input": "Where?", "choices": ["a", "b"], "target": "B"}
    assert read(json.dumps(row), "old.jsonl")[0].draft.answer == "b"
