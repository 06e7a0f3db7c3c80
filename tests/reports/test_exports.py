import ast
import csv
import io
import json
import os
import re
from collections import Counter

import networkx as nx
import pytest

from sea_tui.audit import decisions, events
from sea_tui.audit.values import Passage
from sea_tui.errors import SeaError
from sea_tui.reports import output
from sea_tui.reports.exports.tasks import letter_pattern
from sea_tui.store import lock
from tests.support.reported import AWKWARD, add_question, awkward_run
from tests.support.runs import FINDING, KNOWN, OPTIONS, Script


@pytest.fixture
def script(tmp_path):
    script = Script(tmp_path / "run")
    script.passage("a", FINDING, FINDING, KNOWN, arm="control")
    script.passage("b", "wuww", "w", FINDING, parents=["a"], title="Teatro Grimani")
    script.record(decisions.review(script.state, "ann", "approve", ["a-0"]))
    script.record(decisions.review(script.state, "bob", "reject", ["b-2"], "two answers"))
    return script


@pytest.fixture
def rows(sea):
    def rows(script, *flags):
        lines = sea("export", script.run, "--format", "jsonl", *flags).out.splitlines()
        return {row["id"]: row for row in map(json.loads, lines)}

    return rows


def test_each_question_is_a_line_with_its_status_and_review(script, rows):
    found = rows(script)
    assert {id: (row["status"], row["review"]) for id, row in found.items()} == {
        "a-0": ("finding", "approved"),
        "a-1": ("finding", None),
        "a-2": ("known", None),
        "b-0": ("finding", None),
        "b-1": ("undecided", None),
        "b-2": ("rejected", "rejected"),
    }
    assert (found["b-2"]["reviewed_by"], found["b-2"]["reason"]) == ("bob", "two answers")
    verdicts = [asking["verdict"] for asking in found["b-0"]["askings"]]
    assert verdicts == ["wrong", "unscored", "wrong", "wrong"]


def test_an_asking_keeps_its_wording_and_options_as_shown(script, rows):
    script.record(
        events.Rephrased("b-1", ("In which city?",)),
        events.Asked("b-1", events.Asking(1, (3, 0, 2, 1), "A", 3, phrasing=1)),
    )
    row = rows(script)["b-1"]
    asking = row["askings"][1]
    assert asking["choices"] == ["Ghent", "Venice", "Lyon", "Naples"]
    assert (asking["input"], asking["picked"], row["rephrased"]) == (
        "In which city?",
        "Ghent",
        True,
    )


def test_a_corrected_key_is_the_one_exported(script, rows):
    script.record(decisions.edit(script.state, "ann", "a-1", key=1))
    row = rows(script)["a-1"]
    assert (row["target"], row["status"], row["edited"]) == ("B", "known", True)


def test_evidence_is_the_passages_own_text_or_empty(script, rows):
    text = "It was called “the\nbarn”."
    add_question(script, "near", "What?", OPTIONS, "", text=text, evidence='called "the barn"')
    add_question(script, "made-up", "Who?", OPTIONS, "", text=text, evidence="no", flaw="invented")
    found = rows(script)
    assert found["near"]["evidence"] == "called “the\nbarn”"
    assert (found["made-up"]["evidence"], found["made-up"]["reason"]) == ("", "invented")


@pytest.mark.parametrize(
    ("flags", "ids"),
    [
        ("--findings-only", "a-0 a-1 b-0"),
        ("--approved-only", "a-0"),
        ("--status known --status undecided", "a-2 b-1"),
        ("--arm control --findings-only", "a-0 a-1"),
        ("--match grimani --findings-only", "b-0"),
    ],
)
def test_filters_combine(script, rows, flags, ids):
    assert list(rows(script, *flags.split())) == ids.split()


def test_ungrounded_questions_can_be_left_out(script, rows):
    add_question(script, "loose", "Who?", OPTIONS, FINDING, grounded=False)
    assert rows(script).keys() - rows(script, "--grounded-only").keys() == {"loose"}


def test_json_lines_keep_awkward_text_and_print_no_control_character(tmp_path, sea, rows):
    script = awkward_run(tmp_path / "run")
    assert [row["input"] for row in rows(script).values()] == list(AWKWARD)
    assert not re.search("[\x1b\u2028\u202e]", sea("export", script.run).out)


def test_a_live_run_exports_without_its_untested_passages(script, sea):
    script.record(events.BatchPlanned(2, (events.Pick(Passage("c", "C", "c"), "search", ("a",)),)))
    held = lock.acquire(script.run.folder)
    graph = nx.parse_graphml(sea("export", script.run, "--format", "graphml").out)
    os.close(held)
    assert (list(graph), list(graph.edges)) == (["a", "b"], [("a", "b")])
    assert (graph.nodes["a"]["source"], graph.nodes["a"]["findings"]) == (True, 2)


def test_graphml_is_valid_whatever_the_text_holds(tmp_path, sea):
    sea("export", awkward_run(tmp_path / "run").run, "--out", tmp_path / "dag.graphml")
    graph = nx.read_graphml(tmp_path / "dag.graphml")
    assert graph.nodes["p-q0"]["title"] == AWKWARD[0]
    assert graph.nodes["p-q5"]["title"].strip() == "東京 é 🙂"


def test_no_csv_cell_can_start_a_formula(script, sea, tmp_path):
    options = ("+1", " -2+3", "\t@SUM(A1)", "\r＝cmd|' /C calc'!A0")
    add_question(script, "f", '=HYPERLINK("x"), é\nnext', options, FINDING)
    sea("export", script.run, "--out", tmp_path / "q.csv")
    data = (tmp_path / "q.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf")
    *_, row = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert row["input"] == '\'=HYPERLINK("x"), é\nnext'
    assert all(row[name].startswith("'") for name in (*"ABCD", "answer", "usual_mistake"))
    assert (row["wrong"], row["right"]) == ("3", "0")


@pytest.mark.parametrize("name", ["run.sqlite", "run.sqlite-wal", "config.toml"])
def test_out_never_overwrites_the_run_even_through_a_link(script, sea, tmp_path, name):
    own = script.run.folder / name
    before = own.read_bytes()
    (tmp_path / "link").symlink_to(own)
    for out in (own, tmp_path / "link"):
        assert "part of a run" in sea("export", script.run, "--out", out, status=2).err
    assert own.read_bytes() == before


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    def pieces():
        yield "new"
        raise OSError(28, "No space left on device")

    (tmp_path / "out").write_text("old")
    with pytest.raises(SeaError, match="No space left"):
        output.write(tmp_path / "out", pieces())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (tmp_path / "out").touch(0o600)
    output.write(tmp_path / "out", ["new"])
    assert ((tmp_path / "out").read_text(), (tmp_path / "out").stat().st_mode & 0o777) == (
        "new",
        0o600,
    )


def test_an_out_that_cannot_be_written_is_bad_input(script, sea, tmp_path):
    (tmp_path / "file").touch()
    assert "is a folder" in sea("export", script.run, "--out", tmp_path, status=2).err
    assert "cannot write" in sea("export", script.run, "--out", tmp_path / "file/x", status=2).err
    task = ("--format", "lm-eval", "--out", tmp_path / "file")
    assert "is a file" in sea("export", script.run, *task, status=2).err


@pytest.mark.parametrize("kind", ["inspect", "lm-eval", "promptfoo"])
def test_rejected_questions_stay_out_of_a_task(script, sea, tmp_path, kind):
    add_question(script, "flawed", "Who?", OPTIONS, "", flaw="leaks its answer")
    sea("export", script.run, "--format", kind, "--out", tmp_path / "task")
    in_folder = "".join(path.read_text() for path in (tmp_path / "task").iterdir())
    for text in (in_folder, sea("export", script.run, "--format", kind).out):
        assert "b-1" in text
        assert "b-2" not in text and "flawed" not in text
    rejected = ("--format", kind, "--status", "rejected")
    assert "no question is left" in sea("export", script.run, *rejected, status=2).err


def test_a_tasks_keys_fall_on_every_letter_and_stay_right(topical, sea):
    lines = sea("export", topical.run, "--format", "lm-eval").out.splitlines()
    samples = [json.loads(line) for line in lines]
    assert all(f"{each['target']}. Venice" in each["prompt"] for each in samples)
    assert {each["choices"]["ABCD".index(each["target"])] for each in samples} == {"Venice"}
    letters = Counter(each["target"] for each in samples)
    assert len(letters) == 4 and min(letters.values()) >= 10


def test_the_inspect_script_holds_awkward_text_as_literals(tmp_path, sea):
    source = sea("export", awkward_run(tmp_path / "run").run, "--format", "inspect").out
    records = ast.literal_eval(ast.parse(source).body[-1].value)
    assert [each["metadata"]["title"] for each in records] == list(AWKWARD)


def test_promptfoo_gets_no_list_file_or_template_from_the_text(tmp_path, sea):
    config = json.loads(sea("export", awkward_run(tmp_path / "r").run, "--format", "promptfoo").out)
    for test in config["tests"]:
        question = test["vars"]["question"]
        assert question.startswith("Topic: ")
        assert not re.search(r"\{[{%#]", re.sub(r'\{\{ "[{#]" \}\}', "_", question))


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("B", "B"),
        ("**(C)** Lyon", "C"),
        ("A is correct.", "A"),
        ("A good question. The answer is **D**.", "D"),
        ("<think>Answer: A? No.</think>\nB", "B"),
        ("So \\boxed{C}", "C"),
        ("Definitely unsure", None),
        ("A passage would help.", None),
    ],
)
def test_the_tasks_read_a_letter_from_common_replies(reply, letter):
    assert [None, *re.findall(letter_pattern("ABCD"), reply)][-1] == letter
