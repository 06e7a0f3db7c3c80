"""Whole audits of each kind of testee, judged by the ledger of the endpoint behind it."""

import sys

import pytest
import tomli_w

from sea_tui.models.base import TEXT_LIMIT
from sea_tui.store.run import Run
from tests.support.bases import invented_documents, make_base
from tests.support.endpoint import Endpoint
from tests.support.systems import KINDS, PRICE, table_of

KEY = "tk-never-to-be-written-0123"


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("testees") / "kb", invented_documents(20))


@pytest.fixture
def audit(sea, base, tmp_path, monkeypatch):
    monkeypatch.setattr("sea_tui.engine.caller.backoff", lambda attempt, after: 0.01)
    monkeypatch.setenv("TRIAL_KEY", KEY)

    def audit(testee, *flags, status=0):
        (tmp_path / "audit.toml").write_text(tomli_w.dumps({"testee": testee}))
        common = ["--kb", base, "--config", tmp_path / "audit.toml", "--run", tmp_path / "run"]
        return sea("audit", "--headless", *common, *flags, status=status)

    return audit


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_keeps_its_budget_resumes_and_is_never_run_by_a_look(
    kind, audit, sea, tmp_path, monkeypatch
):
    run = tmp_path / "run"
    faults = [None, "server_error", "null_content", "drop", "flood", "cut_off"]
    with Endpoint(key=KEY, faults=faults, latency=0.01) as server:
        testee = table_of(kind, server, tmp_path) | {"concurrency": 3}
        monkeypatch.syspath_prepend(tmp_path)
        dry = audit(testee, "--dry-run", "--budget", "0.05usd").out
        assert "$0.004 a call" in dry
        assert "stays on this computer" not in dry
        assert not server.requests

        audit(testee, "--budget", "0.08usd")
        assert 10 < len(server.requests) <= 0.08 / PRICE
        said = sea("resume", run, "--headless", "--budget", "0.12usd").err
        assert "the testee" in said.splitlines()[0]  # what it is about to run
        sent = len(server.requests)
        assert 0.08 / PRICE < sent <= 0.12 / PRICE
        assert server.most_in_flight <= 3

        sys.modules.pop("relay_sea", None)
        for source in tmp_path.glob("relay*.py"):
            source.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
        for look in (["status"], ["report", "--out", tmp_path / "r.html"], ["areas"]):
            sea(look[0], run, *look[1:])
        sea("export", run, "--format", "jsonl", "--out", tmp_path / "q.jsonl")
        sea("runs")
        assert (len(server.requests), (tmp_path / "ran").exists()) == (sent, False)

    with Run.open(run, read_only=True) as opened:
        state = opened.state
    assert state.ledger.usd == pytest.approx(sent * PRICE)
    assert sum(len(each.askings) for each in state.results.values()) == sent - 5
    assert not any(KEY.encode() in path.read_bytes() for path in run.iterdir())


def test_a_testee_that_always_fails_ends_the_run_with_its_own_words(audit):
    testee = {"model": "command:mine", "command": ["sh", "-c", "echo B; echo no GPU >&2; exit 1"]}
    assert "exited with status 1: no GPU" in audit(testee, status=1).err


def test_a_reply_too_long_to_read_is_unscored_unless_only_its_reasoning_is_long(audit, tmp_path):
    def script(request):
        padding = "hm " * TEXT_LIMIT
        return f"{padding}Answer: B" if request.number < 2 else f"<think>{padding}</think>B"

    with Endpoint(script) as server:
        audit(server.table(max_tokens=200_000), "--budget", "6calls")
    with Run.open(tmp_path / "run", read_only=True) as run:
        notes = [asking.note for each in run.state.results.values() for asking in each.askings]
    assert sorted(notes) == [""] * 4 + ["too long to read"] * 2
