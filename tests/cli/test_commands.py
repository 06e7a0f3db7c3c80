"""The commands of an audit, as a script would use them."""

import json
import socket
import subprocess
import sys

import pytest

from sea_tui.cli.main import main
from tests.support.bases import make_base
from tests.support.endpoint import Endpoint
from tests.support.runs import FINDING, KNOWN
from tests.support.world import World


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("commands") / "kb")


@pytest.fixture
def sea(capsys):
    def run(*argv, status=0):
        assert main([str(each) for each in argv]) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-not-for-any-file")
    with Endpoint(World(knows=lambda title: False), key="sk-not-for-any-file") as endpoint:
        models = endpoint.toml("testee", "generator", api_key_env="MY_KEY")
        (tmp_path / "sea.toml").write_text(f"{models}\n[budget]\nusd = 2.0\ncalls = 999\n")
        yield endpoint


@pytest.fixture
def audit(sea, server, base, tmp_path):
    flags = ("--kb", base, "--config", tmp_path / "sea.toml", "--run", tmp_path / "run")
    return lambda *more, status=0: sea("audit", *flags, "--headless", *more, status=status)


def status_of(sea, run):
    return json.loads(sea("status", run, "--json").out)


def test_an_audit_runs_resumes_and_is_listed(sea, audit, server, tmp_path):
    printed = audit("--budget", "20calls")
    assert "findings" in printed.out
    assert "\x1b" not in printed.out + printed.err
    sea("resume", "run", "--headless", "--budget", "30calls")
    told = status_of(sea, tmp_path / "run")
    assert (told["state"], told["testee_calls"]) == ("finished", 30)
    assert told["budget"] == {"usd": 2.0, "calls": 30}
    assert told["spent_usd"] == pytest.approx(server.spent)
    assert told["generator_calls"] == len(server.requests) - 30
    assert told["checker_calls"] == len(server.sent("check"))
    assert sea("runs").out.splitlines()[1].split()[:2] == ["run", "finished"]
    assert not any(b"sk-not-for" in file.read_bytes() for file in (tmp_path / "run").iterdir())


def test_a_dry_run_sends_and_stores_nothing(audit, server, tmp_path):
    assert server.url in audit("--dry-run").out
    assert not server.requests
    assert not (tmp_path / "run").exists()


def test_an_unreachable_endpoint_is_bad_input_and_leaves_no_run(audit, server, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        text = (tmp_path / "sea.toml").read_text()
        port = str(closed.getsockname()[1])
        (tmp_path / "sea.toml").write_text(text.replace(str(server.port), port, 1))
        assert "cannot reach the testee" in audit(status=2).err
    assert not server.requests
    assert not (tmp_path / "run").exists()


def test_an_exhausted_quota_fails_and_says_how_to_go_on(sea, audit, server):
    server.faults = [None, None, "quota"]
    assert "sea resume" in audit("--budget", "10calls", status=1).err
    assert status_of(sea, "run")["state"] == "failed"
    sea("resume", "run", "--headless")


def test_a_retest_is_a_gate(sea, audit, server):
    audit("--budget", "20calls")
    gate = ("retest", "run", "--testee", "openai:scripted", "--headless", "--fail-above", "20%")
    findings = status_of(sea, "run")["findings"]
    assert f"the gate failed: 100.0% of the {findings} " in sea(*gate, status=1).err
    server.script = World(knows=lambda title: True)
    assert "still fail  0.0%" in sea(*gate).out


def test_ctl_works_on_a_run_that_has_ended(sea, script):
    made = script()
    made.passage("opera", FINDING, FINDING, KNOWN)
    run = made.run.folder

    def after(*argv):
        sea("ctl", run, *argv)
        told = status_of(sea, run)
        return told["findings"], told["sources"]

    assert after("reject", "opera-0", "--reason", "two answers") == (1, 0)
    assert after("undo") == (2, 1)
    assert after("edit", "opera-1", "--key", "b") == (1, 0)
    assert after("reject", "opera", "--passage") == (0, 0)
    sea("ctl", run, "prune", "opera")
    made.run.sync()
    assert made.state.marks == {"opera": "pruned"}
    assert "no passage 'ballet'" in sea("ctl", run, "prune", "ballet", status=2).err


def test_a_missing_run_is_bad_input(sea):
    assert "sea runs" in sea("status", "nowhere", status=2).err


def test_help_and_status_import_nothing_heavy(script):
    code = (
        "import sys; from sea_tui.cli.main import main; main(sys.argv[1:]);"
        "print(*sys.modules, file=sys.stderr)"
    )
    argv = [sys.executable, "-c", code, "status", script().run.folder]
    loaded = set(subprocess.run(argv, capture_output=True, text=True, check=True).stderr.split())
    assert not loaded & {"torch", "faiss", "openai", "textual", "numpy", "networkx"}
