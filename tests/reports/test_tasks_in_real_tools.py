"""Each task, run by its own tool against a loopback endpoint. See `make check-tools`."""

import json
import os
import re
import shutil
import subprocess

import pytest

from sea_tui.audit import decisions
from sea_tui.cli.main import main
from tests.support.collections import colour_of
from tests.support.endpoint import Endpoint
from tests.support.pictured import LABELS, pictured_run
from tests.support.reported import AWKWARD, add_question, awkward_run, open_run
from tests.support.runs import FINDING, OPTIONS

pytestmark = pytest.mark.tools

ASKED = len(AWKWARD) + 4
MISSED = 2
QUIET = {
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "PROMPTFOO_DISABLE_REMOTE_GENERATION": "1",
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
}


@pytest.fixture
def export(tmp_path):
    script = awkward_run(tmp_path / "run")
    for name in ("easy1", "easy2", "hard1", "hard2", "spurned"):
        add_question(script, name, f"Where is {name}?", OPTIONS, FINDING)
    script.record(decisions.review(script.state, "ann", "reject", ["spurned"]))

    def export(kind, name):
        arguments = ["--format", kind, "--out", str(tmp_path / name)]
        assert main(["export", str(script.run.folder), *arguments]) == 0
        return tmp_path / name

    return export


def answer(request):
    """Right, but for the hard questions. It finds the key as the one option it does not know."""
    others = {"two", "three", "four", *OPTIONS[1:]}
    options = re.findall(r"^([A-D])[.)] (.*)$", request.user, re.M)[-4:]
    hard = "hard" in request.user
    letter = next(letter for letter, text in options if (text in others) == hard)
    return f"ANSWER: {letter}"


@pytest.fixture
def server():
    with Endpoint(answer) as server:
        yield server


@pytest.fixture
def tool(tmp_path, server):
    def tool(name, *arguments):
        program = shutil.which(name)
        assert program, f"{name} is not on PATH; `make check-tools` installs it"
        elsewhere = tmp_path / "home"
        elsewhere.mkdir(exist_ok=True)
        environment = {"PATH": os.environ["PATH"], "HOME": str(elsewhere), **QUIET}
        environment |= {"OPENAI_API_KEY": "unused", "OPENAI_BASE_URL": server.url}
        return subprocess.run(
            [program, *map(str, arguments)],
            cwd=elsewhere,
            env=environment,
            capture_output=True,
            text=True,
            timeout=600,
        )

    return tool


def assert_each_text_arrived_whole(server):
    prompts = [request.user for request in server.requests]
    assert len(prompts) == ASKED
    assert not any("spurned" in prompt for prompt in prompts)
    for text in AWKWARD:
        assert sum(prompt.count(text) for prompt in prompts) == 3  # title, question and option


@pytest.mark.parametrize("name", ["task", "alone.py"])
def test_inspect_runs_and_scores_the_task(export, server, tool, tmp_path, name):
    out = export("inspect", name)
    file = out / "sea_task.py" if out.is_dir() else out
    logs = tmp_path / "logs"
    done = tool(
        *("inspect", "eval", os.path.relpath(file, tmp_path / "home")),
        *("--model", "openai-api/openai/scripted", "--display", "none"),
        *("--log-dir", logs, "--log-format", "json"),
    )
    assert done.returncode == 0, done.stderr
    log = json.loads(next(logs.glob("*_sea_*.json")).read_text())
    assert log["status"] == "success", log.get("error")
    accuracy = log["results"]["scores"][0]["metrics"]["accuracy"]["value"]
    assert accuracy == pytest.approx(1 - MISSED / ASKED)
    assert_each_text_arrived_whole(server)


def lm_eval(tool, folder, task, *model):
    results = folder.parent / "results"
    done = tool(
        "lm_eval", "--include_path", folder, "--tasks", task, "--output_path", results, *model
    )
    assert done.returncode == 0, done.stderr
    return json.loads(next(results.rglob("results*.json")).read_text())["results"][task]


def test_lm_eval_runs_the_task_on_a_chat_api_after_the_folder_has_moved(export, server, tool):
    folder = export("lm-eval", "task")
    scores = lm_eval(
        *(tool, folder.rename(folder.with_name("moved")), "sea", "--apply_chat_template"),
        *("--model", "local-chat-completions"),
        *("--model_args", f"model=scripted,base_url={server.url}/chat/completions"),
    )
    assert scores["exact_match,letter"] == pytest.approx(1 - MISSED / ASKED)
    assert_each_text_arrived_whole(server)


def test_lm_eval_scores_the_likelihood_task_against_each_key(export, tool):
    folder = export("lm-eval", "task")
    lm_eval(tool, folder, "sea_mc", "--model", "dummy", "--log_samples")
    samples = next(folder.parent.rglob("samples_sea_mc*.jsonl")).read_bytes().splitlines()
    assert len(samples) == ASKED
    for sample in map(json.loads, samples):
        assert "ABCD"[int(sample["target"])] == sample["doc"]["target"]
        assert sample["arguments"]["gen_args_0"]["arg_0"] == sample["doc"]["prompt"] + "\nAnswer:"


@pytest.mark.parametrize("name", ["task", "alone.yaml"])
def test_promptfoo_runs_and_scores_the_task(export, server, tool, tmp_path, name):
    out = export("promptfoo", name)
    results = tmp_path / "results.json"
    done = tool(
        *("promptfoo", "eval", "--config", out / "promptfooconfig.json" if out.is_dir() else out),
        *("--providers", "openai:chat:scripted", "--output", results, "--no-cache"),
    )
    assert done.returncode == 100, done.stdout + done.stderr  # its status when a test fails
    stats = json.loads(results.read_text())["results"]["stats"]
    assert (stats["successes"], stats["failures"], stats["errors"]) == (ASKED - MISSED, MISSED, 0)
    assert_each_text_arrived_whole(server)


def share_right(tool, kind, out, server, asked):
    logs = out.parent / "logs"
    if kind == "inspect":
        model = ("--model", "openai-api/openai/scripted", "--display", "none")
        tool(
            "inspect", "eval", "../task/sea_task.py", *model, "--log-dir", logs, "--log-format=json"
        )
        scores = json.loads(next(logs.glob("*_sea_*.json")).read_text())["results"]["scores"]
        return scores[0]["metrics"]["accuracy"]["value"]
    if kind == "lm-eval":
        where = f"model=scripted,base_url={server.url}/chat/completions"
        model = ("--model", "local-chat-completions", "--model_args", where)
        scores = lm_eval(tool, out, "sea", "--apply_chat_template", *model)
        return scores.get("acc,none") or scores["exact_match,letter"]
    model = ("--providers", "openai:chat:scripted", "--no-cache")
    results = out.parent / "results.json"
    tool("promptfoo", "eval", "--config", out / "promptfooconfig.json", *model, "-o", results)
    return json.loads(results.read_text())["results"]["stats"]["successes"] / asked


@pytest.mark.parametrize("kind", ["inspect", "lm-eval", "promptfoo"])
def test_each_tool_scores_open_questions_by_their_answers(kind, server, tool, tmp_path, sea):
    sea("export", open_run(tmp_path / "run").run, "--format", kind, "--out", tmp_path / "task")
    server.script = lambda request: "It is {{ 0.25 gb }}, or so the handbook says."
    right = share_right(tool, kind, tmp_path / "task", server, 2)
    assert (right, len(server.requests)) == (0.5, 2)


@pytest.mark.parametrize("kind", ["inspect", "lm-eval", "promptfoo"])
def test_each_tool_shows_the_model_the_picture(kind, tool, server, tmp_path, sea):
    def sees_all_but_red(request):
        text, picture = request.user, request.picture
        assert "Secret" not in text and all(label in text for label in LABELS)
        colour = colour_of(picture).replace("red", "blue")
        return "ANSWER: " + re.search(rf"(?m)^([A-D])[.)] {colour}", text)[1]

    sea("export", pictured_run(tmp_path / "run").run, "--format", kind, "--out", tmp_path / "task")
    server.script = sees_all_but_red
    assert share_right(tool, kind, tmp_path / "task", server, 4) == 0.75
