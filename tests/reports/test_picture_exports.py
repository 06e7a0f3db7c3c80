import base64
import csv
import json

import pytest

from sea_tui.engine.retest.files import of_file
from tests.support.pictured import COLOURS, LABELS, file_of, pictured_run


@pytest.fixture
def script(tmp_path):
    return pictured_run(tmp_path / "run")


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "piped.jsonl"])
def test_a_table_carries_its_pictures_to_a_retest_elsewhere(script, sea, tmp_path, name):
    files = {colour: file_of(script, colour).read_bytes() for colour in COLOURS}
    (folder := tmp_path / "exports").mkdir()
    if name.startswith("piped"):
        (folder / name).write_text(sea("export", script.run).out)
    else:
        assert "out-pictures" in sea("export", script.run, "--out", folder / name).err
    found = of_file(folder.rename(tmp_path / "moved") / name)
    assert {each.id: found.picture(each.passage.picture).data for each in found.items} == files
    assert {each.passage.label for each in found.items} == set(LABELS)


def test_csv_on_stdout_says_where_its_pictures_are(script, sea):
    printed = sea("export", script.run, "--format", "csv")
    rows = list(csv.DictReader(printed.out.splitlines()))
    assert all((script.run.folder / row["picture"]).is_file() for row in rows)
    assert len(rows) == 4 and "Its pictures stay in" in printed.err


def test_a_lost_picture_leaves_no_half_export(script, sea, tmp_path):
    file_of(script, "red").unlink()
    printed = sea("export", script.run, "--out", tmp_path / "out.jsonl", status=1)
    assert "cannot read the picture" in printed.err
    assert not [each for each in tmp_path.glob("out*/**/*") if each.is_file()]
    assert not (tmp_path / "out.jsonl").exists()


def test_a_task_shows_the_picture_and_never_its_title(script, sea, tmp_path):
    sea("export", script.run, "--format", "inspect", "--out", tmp_path / "task.jsonl")
    for sample in map(json.loads, (tmp_path / "task.jsonl").read_text().splitlines()):
        image, text = sample["input"][0]["content"]
        sent = base64.b64decode(image["image"].partition(",")[2])
        assert sent == file_of(script, sample["id"]).read_bytes()
        assert "Secret" not in text["text"]
