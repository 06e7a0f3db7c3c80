import json
import os

import pytest

from sea_tui.audit import decisions
from sea_tui.store import lock
from tests.support.endpoint import Endpoint
from tests.support.runs import FINDING, Script


def describe(request):
    return f"It muddles <b>{json.loads(request.user.splitlines()[0])['title'].split()[0]}</b>."


@pytest.fixture
def server():
    with Endpoint(describe) as server:
        yield server


@pytest.fixture
def summarise(sea, topical, server, tmp_path):
    def summarise(*flags, status=0, **changes):
        config = tmp_path / "writer.toml"
        config.write_text(server.toml("generator", **{"max_tokens": 100} | changes))
        return sea("areas", topical.run, "--summarise", "--config", config, *flags, status=status)

    return summarise


def kept(sea_json, script):
    return [area["summary"] for area in sea_json("areas", script.run)["areas"]]


def test_summaries_are_bought_once_and_reach_the_report(summarise, server, topical, sea, sea_json):
    assert "It muddles <b>Opera</b>." in summarise("--budget", "1usd").out
    summarise("--budget", "1usd")
    assert len(server.requests) == 2
    assert kept(sea_json, topical) == ["It muddles <b>Opera</b>.", "It muddles <b>Volcano</b>."]
    assert "It muddles &lt;b&gt;Opera" in sea("report", topical.run).out


def test_summaries_leave_a_live_runs_log_and_budget_alone(summarise, topical, sea_json):
    held = lock.acquire(topical.run.folder)
    summarise("--budget", "1usd")
    os.close(held)
    assert not topical.run.sync().events
    assert all(kept(sea_json, topical))


def test_the_budget_is_a_total_that_holds_by_the_servers_ledger(summarise, server):
    server.price_in, server.thinking = 0, 80  # a call costs nearly its worst case, $0.001
    for _ in range(2):
        assert "budget is reached" in summarise("--budget", "0.0015usd").err
        assert len(server.requests) == 1 and server.spent <= 0.0015
    summarise("--budget", "1usd")
    assert len(server.requests) == 2


def test_a_summary_outlives_growth_but_not_a_rejection(summarise, topical, sea_json):
    summarise("--budget", "1usd")
    topical.passage("more", FINDING, text="The opera soprano sang the aria of the libretto.")
    assert all(kept(sea_json, topical))
    topical.record(decisions.review(topical.state, "ann", "reject", ["volcano0-0"]))
    assert kept(sea_json, topical) == ["It muddles <b>Opera</b>.", None]


def test_nothing_is_sent_without_a_dollar_cap_a_price_or_an_llm(summarise, server, topical, sea):
    assert "need a cap" in summarise(status=2).err
    assert "no testee calls" in summarise("--budget", "5calls", status=2).err
    unpriced = summarise("--budget", "1usd", status=2, price_in=None, price_out=None)
    assert "no price is known" in unpriced.err
    assert "need an LLM" in sea("areas", topical.run, "--summarise", status=2).err
    assert "or --summarise" in sea("areas", topical.run, "--budget", "1usd", status=2).err
    assert not server.requests


def test_a_retest_does_not_guess_where_its_generator_lives(tmp_path, sea):
    script = Script(tmp_path / "run", generator={"model": "openai:gpt-4o"}, retest={"of": "gone"})
    assert (
        "need an LLM" in sea("areas", script.run, "--summarise", "--budget", "1usd", status=2).err
    )


def test_a_free_writer_needs_no_budget(summarise):
    assert "It muddles" in summarise(price_in=0, price_out=0).out


def test_an_empty_reply_stops_the_buying_and_keeps_what_came(summarise, server):
    server.script = lambda request: "" if request.number else "First."
    printed = summarise("--budget", "1usd", status=1)
    assert "Summary: First." in printed.out and "gave no summary" in printed.err
