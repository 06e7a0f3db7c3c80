import os
import shutil

import pandas as pd
import pytest

import sea_tui
from sea_tui.api import analyses
from sea_tui.api.apart import apart
from tests.support.runs import FINDING, KNOWN


@pytest.fixture
def made(script):
    made = script()
    made.passage("opera", FINDING, FINDING, KNOWN, usd=0.5)
    made.passage("ballet", FINDING, parents=["opera"], step=2, title="<script>$x$\x1b[2J")
    return made


def test_a_run_stays_current_and_holds_nothing_open(made):
    descriptors = len(os.listdir("/dev/fd"))
    run = sea_tui.open_run(made.run.folder)
    assert run.reject("opera-0", reason="two answers") == "reject opera-0"
    assert run.status()["findings"] == 2
    made.passage("choir", FINDING)
    assert run.status()["findings"] == 3
    run.undo()
    assert run.status()["findings"] == 4
    made.run.close()
    assert len(os.listdir("/dev/fd")) <= descriptors


def test_a_questions_id_prunes_its_passage(made):
    assert sea_tui.open_run(made.run.folder).prune("ballet-0") == "prune ballet"


def test_a_run_follows_its_folder_being_restored_from_a_copy(made, tmp_path):
    made.run.close()
    run, copy = sea_tui.open_run(made.run.folder), shutil.copytree(made.run.folder, tmp_path / "c")
    run.reject("opera-0")
    shutil.rmtree(run.folder)
    with pytest.raises(sea_tui.BadInput, match="no run"):
        run.status()
    copy.rename(run.folder)
    assert run.status()["findings"] == 3


def test_rows_are_flat_and_add_up(made):
    run = sea_tui.open_run(made.run.folder)
    for rows in (run.questions(), run.steps()):
        values = [value for row in rows for value in row.values()]
        assert all(isinstance(value, str | int | float | None) for value in values)
    questions, steps = pd.DataFrame(run.questions()), pd.DataFrame(run.steps())
    assert questions.set_index("id").wrong.to_dict() == {
        "opera-0": 3, "opera-1": 3, "opera-2": 0, "ballet-0": 3,
    }  # fmt: skip
    assert set(questions.answer) == {"Venice"}
    assert len(run.questions(findings_only=True, match="ballet")) == 0
    assert len(run.questions(status="known")) == 1
    assert steps.total_findings.tolist() == [2, 3]
    assert steps.usd.tolist() == [3.5, 0]


def test_a_notebook_shows_outside_text_as_text(made):
    shown = sea_tui.open_run(made.run.folder)._repr_html_()
    assert "&lt;script&gt;$x$<" in shown
    assert "<script" not in shown and "\x1b" not in shown


def test_looking_at_a_run_runs_nothing_and_resuming_says_what_it_will(script, tmp_path, sea):
    (tmp_path / "sent.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nask = str.upper")
    made = script(testee={"model": "python:sent:ask", "folder": str(tmp_path)})
    made.passage("opera", FINDING)
    run = sea_tui.open_run(made.run.folder)
    run.status(), run.questions(), run.steps(), run._repr_html_(), sea_tui.list_runs()
    run.export(tmp_path / "out.csv"), run.report(tmp_path / "out.html")
    assert "imports sent in" in sea("retest", run, "--dry-run").out
    assert not (tmp_path / "ran").exists()
    said = sea("retest", run, "--headless", "--budget", "1calls").err
    assert said.startswith(f"the testee imports sent in {tmp_path}, and calls its ask")
    assert (tmp_path / "ran").exists()


async def test_a_call_in_a_process_of_its_own_gives_the_same_result_and_errors(made):
    runs = [made.run.folder]
    assert await apart(analyses.compare_runs, runs) == analyses.compare_runs(runs)
    with pytest.raises(sea_tui.BadInput, match="no run at or named 'nowhere'"):
        await apart(analyses.compare_runs, ["nowhere"])
