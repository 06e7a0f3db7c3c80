import csv
import json

import pytest

from tests.support.reported import open_run


@pytest.fixture
def run(tmp_path):
    return open_run(tmp_path / "run").run


def test_a_spreadsheet_has_the_answer_and_no_options(run, sea):
    rows = list(csv.DictReader(sea("export", run, "--format", "csv").out.splitlines()))
    assert [(row["answer"], row["A"], row["usual_mistake"]) for row in rows] == [
        ("250 MB", "", "It is 12."),
        ("a week", "", "It is 12."),
        ("", "", "It is 12."),
    ]


def test_a_task_asks_without_options_and_leaves_out_what_it_cannot_score(run, sea, tmp_path):
    sea("export", run, "--format", "inspect", "--out", tmp_path / "task")
    lines = (tmp_path / "task" / "questions.jsonl").read_text().splitlines()
    assert [(each["input"], each["target"]) for each in map(json.loads, lines)] == [
        ("Topic: Uploads\nHow large?", ["250 MB", "{{ 0.25 GB }}"]),
        ("Topic: Uploads\nFor how long is it kept?", ["a week"]),
    ]
    assert "scorer=includes()" in (tmp_path / "task" / "sea_task.py").read_text()
