"""Several testees on shared questions, against the endpoints' own ledgers."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack

import pytest
import tomli_w

import sea_tui
from sea_tui.audit.events import CallReserved
from sea_tui.store.run import Run
from tests.support.bases import invented_documents, make_base
from tests.support.endpoint import Endpoint
from tests.support.world import World, knows_half

MINDS = {"wise": lambda title: True, "half": knows_half, "twin": knows_half}
NAMES = ["wise", "half", "twin"]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("panel") / "kb", invented_documents(200))


@pytest.fixture
def testees():
    with ExitStack() as stack:
        yield {name: stack.enter_context(Endpoint(World(knows))) for name, knows in MINDS.items()}


@pytest.fixture
def config(base, server, testees):
    return {
        "kb": str(base),
        "search": {"strategy": "adaptive", "questions": 2, "control": 0.7, "batch": 10},
        "generator": server.table(max_tokens=300),
        "testees": [
            each.table(model=f"openai:{name}", max_tokens=8) for name, each in testees.items()
        ],
    }


class Patchy(World):
    """It knows half of each topic's questions, and its own half."""

    def __init__(self, name):
        super().__init__()
        self._name = name

    def _ask(self, user):
        options = sorted(line[3:] for line in user.split("\n") if line[1:3] == ". ")
        self.knows = lambda _: random.Random(f"{self._name}{options}").random() < 0.5
        return super()._ask(user)


class Quarrelsome(World):
    """As checker, it finds no single answer to three questions in ten."""

    def _key(self, question, source):
        stem = re.search("“.*”", question)[0]
        return 4 if random.Random(stem).random() < 0.3 else super()._key(question, source)


def checks_in(folder):
    with Run(folder) as run:
        calls = [event for _, _, event in run.log.read() if isinstance(event, CallReserved)]
    return [each for each in calls if each.purpose == "check"]


def bought_twice(server):
    asked = Counter(each.user for each in server.requests if each.reply is not None)
    return sum(asked.values()) - len(asked)


def test_a_question_is_written_and_checked_once_for_all(config, server, tmp_path, sea):
    server.latency = 0.02  # so that the runs want the same thing at the same time
    panel = sea_tui.run_panel(config=config, budget=["300calls", "9usd"], out=tmp_path / "panel")
    status = panel.status()
    assert [(run["state"], run["testee_calls"]) for run in status["runs"]] == [
        ("finished", 100)
    ] * 3
    assert bought_twice(server) == 0
    assert len(server.sent("write")) < 0.75 * sum(run["passages_tested"] for run in status["runs"])
    noise = {
        (each["first"], each["second"]): each["within_noise"] for each in status["differences"]
    }
    assert noise == {("wise", "half"): False, ("wise", "twin"): False, ("half", "twin"): True}
    assert [cell and cell["rate"] for cell in status["transfer"][1]] == [0, None, 1]
    assert "wise misses fewer than each of the others" in sea("status", panel).out

    first = next(each["id"] for each in status["doubted"] if each["status"] == "finding")
    with Run(panel.runs[1].folder) as half:
        assert len(half.state.results[first].question.wording.verdicts) == 2
    panel.runs[1].reject(first)
    assert panel.runs[2].questions(status=["rejected"])[0]["id"] == first


def test_a_passage_is_sent_once_to_check_the_misses_of_all(config, server, testees, tmp_path):
    server.script = Quarrelsome()
    config["search"] |= {"questions": 4, "control": 1.0}
    config["testees"] = config["testees"][:2]
    for (name, endpoint), latency in zip(testees.items(), (0, 0.05), strict=False):
        endpoint.script, endpoint.latency = Patchy(name), latency
    panel = sea_tui.run_panel(config=config, budget="400calls,9usd", out=tmp_path / "panel")
    with Run(panel.runs[0].folder) as quick, Run(panel.runs[1].folder) as slow:
        results = quick.state.results.values()
        spare = [each for each in results if each.question.wording.spare is not None]
        taken = [slow.state.results.get(each.id) for each in spare]
    disputed = [each for each in spare if each.question.wording.spare != each.draft.key]
    # They count only in a run that needs them, so its error rate is as it would be alone.
    assert disputed and all(each.status == "known" for each in disputed)
    assert any(each and each.status == "finding" for each in taken)
    assert any(each and each.reason == "the checker found no single answer" for each in taken)
    shared = {each.passage for each in spare}
    firsts = Counter(
        event.passage
        for run in panel.runs
        for event in checks_in(run.folder)
        if event.passage in shared and len(event.covers) > 1
    )
    assert set(firsts.values()) == {1}


def test_a_dear_a_slow_and_a_broken_testee_keep_to_their_shares(config, server, testees, tmp_path):
    testees["wise"].key = "another"
    testees["half"].latency = 0.1
    testees["twin"].price_in = config["testees"][2]["price_in"] = 100
    with pytest.raises(sea_tui.SeaError, match=r"wise: .*401"):
        sea_tui.run_panel(config=config, budget="0.45usd", out=tmp_path / "panel", progress=False)
    status = sea_tui.open_panel(tmp_path / "panel").status()
    assert [run["state"] for run in status["runs"]] == ["failed", "finished", "finished"]
    assert [each["usd"] for each in status["testees"][1:]] == pytest.approx([0.14] * 2, abs=0.02)
    assert sum(run["budget"]["usd"] for run in status["runs"]) <= 0.45
    assert server.spent + sum(each.spent for each in testees.values()) == pytest.approx(
        status["spent_usd"]
    )


def test_a_killed_panel_resumes_with_nothing_bought_twice(config, server, testees, tmp_path, sea):
    (tmp_path / "panel.toml").write_text(tomli_w.dumps(config))
    out = tmp_path / "panel"
    flags = ["--config", tmp_path / "panel.toml", "--budget", "240calls,9usd", "--out", out]
    command = [sys.executable, "-m", "sea_tui", "panel", *flags, "--headless"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while len(server.requests) < 30:
            assert process.poll() is None
            time.sleep(0.02)
        os.kill(process.pid, signal.SIGKILL)
    killed = sea_tui.open_panel(out).status()
    assert killed["spent_usd"] == pytest.approx(sum(run["spent_usd"] for run in killed["runs"]))
    sea("resume", out, "--headless")
    runs = json.loads(sea("status", out, "--json").out)["runs"]
    assert [run["testee_calls"] for run in runs] == [80] * 3
    assert all(len(each.requests) <= 80 for each in testees.values())
    assert bought_twice(server) <= sum(run["lost_calls"] for run in runs)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--testee", "hf:a", "--budget", "9calls"], "from 2 to"),
        (["--testee", "hf:a", "--testee", "hf:b"], "needs a total budget"),
        (["--testee", "hf:a", "--testee", "openai:unknown", "--budget", "1usd"], "no price"),
    ],
)
def test_a_panel_that_cannot_work_leaves_nothing(flags, message, tmp_path, sea):
    assert message in sea("panel", *flags, "--out", tmp_path / "out", "--headless", status=2).err
    assert not (tmp_path / "out").exists()


def test_the_same_folder_takes_only_the_same_panel_and_no_total_that_is_passed(
    config, tmp_path, sea
):
    flags = {"config": config, "out": tmp_path / "panel", "progress": False}
    panel = sea_tui.run_panel(budget="15calls,9usd", **flags)
    with pytest.raises(sea_tui.BadInput, match="holds another panel"):
        sea_tui.run_panel(budget="30calls,9usd", seed=5, **flags)
    assert "more than its share" in sea("ctl", panel, "budget", "9calls", status=2).err
    assert "is a panel" in sea("areas", panel, status=2).err
    sea_tui.run_panel(budget="24calls,9usd", **flags)
    assert [run["testee_calls"] for run in panel.status()["runs"]] == [8] * 3


def test_a_prior_lends_its_questions_and_verdicts_but_leaves_the_control_arm_as_it_was(
    config, tmp_path
):
    config["testee"] = config.pop("testees")[1]
    config["search"]["control"] = 0.2
    flags = {"config": config, "budget": ["120calls", "9usd"], "progress": False}
    first = sea_tui.run_audit(run=tmp_path / "first", seed=1, **flags)
    findings = [each["id"] for each in first.questions(findings_only=True)]
    first.reject(findings[0])
    first.approve(findings[1:])
    alone = sea_tui.run_audit(run=tmp_path / "alone", seed=2, **flags)
    guided = sea_tui.run_audit(run=tmp_path / "guided", seed=2, prior=first, **flags)
    assert guided.status()["spent_usd"] < 0.8 * alone.status()["spent_usd"]
    assert guided.status()["findings"] > alone.status()["findings"]

    with Run(alone.folder) as one, Run(guided.folder) as other:
        samples = [
            {n.id: n.questions for n in run.state.nodes.values() if n.control and n.first}
            for run in (one, other)
        ]
        reviews = {each.id: each.review for each in other.state.results.values() if each.review}
    assert samples[1] and samples[1].items() <= samples[0].items()
    assert reviews.pop(findings[0], "rejected") == "rejected"
    assert set(reviews.values()) == {"approved"}
