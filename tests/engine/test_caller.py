import sqlite3

from sea_tui.audit import events
from sea_tui.store import log
from tests.support.audits import audited, new_audit, run_headless


def test_a_retry_counts_as_a_call_and_its_wait_is_announced(tmp_path, base, server):
    server.faults = [None, "rate_limit", "server_error", "drop"]
    with new_audit(tmp_path, base, server, llm=False, budget={"calls": 20}) as run:
        run_headless(run, quiet=True)
        waits = [e.text for _, _, e in run.log.read() if isinstance(e, events.Activity) and e.until]
    assert run.state.ledger.testee_calls == len(server.requests) == 20
    assert sum(len(each.askings) for each in run.state.results.values()) == 17
    assert run.state.ledger.usd >= server.spent
    assert "retrying" in waits[0]


def test_the_first_call_goes_alone_so_a_bad_key_costs_one(tmp_path, base, server):
    server.key = "another"
    state = audited(tmp_path, base, server, llm=False)
    assert (state.ended.ending, len(server.requests)) == ("failed", 1)
    assert "key" in state.ended.reason


def test_an_outage_ends_the_run_instead_of_using_up_its_questions(tmp_path, base, server):
    server.faults = lambda request: "server_error" if request.number > 10 else None
    with new_audit(tmp_path, base, server, llm=False, budget={"calls": 150}) as run:
        assert "keeps failing" in run_headless(run, quiet=True).reason
        assert run.state.tally.unscored <= 1
        server.faults = []
        assert run_headless(run, quiet=True).ending == "finished"


def test_context_that_an_endpoint_adds_is_reserved_once_shown(tmp_path, base, server):
    server.added_input, server.latency = 8000, 0.01
    table = {"llm": False, "testee": {"concurrency": 32}, "budget": {"usd": 0.5}}
    state = audited(tmp_path, base, server, **table)
    assert state.ended.ending == "finished"
    assert 0.4 < server.spent <= 0.5


def test_an_endpoint_that_ignores_the_output_cap_stops_the_run(tmp_path, base, server):
    server.cap_fields, server.script = (), lambda request: "Well. " * 2000 + "Answer: A"
    state = audited(tmp_path, base, server, llm=False, testee={"max_tokens": 16})
    assert (state.ended.ending, len(server.requests)) == ("failed", 2)
    assert "ignores the output cap" in state.ended.reason
    assert "overshoot $" in state.ended.reason


def test_a_first_bill_beyond_the_whole_budget_is_named(tmp_path, base, server):
    server.added_input = 100_000
    state = audited(tmp_path, base, server, llm=False, budget={"usd": 0.05})
    assert len(server.requests) == 1
    assert "$0.20 over the budget" in state.ended.reason


def test_replies_in_flight_are_kept_when_the_disk_fills(tmp_path, base, server, monkeypatch):
    insert = log._insert

    def full_while_the_spare_is_held(database, happened):
        if len(server.requests) > 12 and (tmp_path / ".spare").exists():
            raise sqlite3.OperationalError("database or disk is full")
        insert(database, happened)

    monkeypatch.setattr(log, "_insert", full_while_the_spare_is_held)
    server.latency = 0.02
    state = audited(tmp_path, base, server, llm=False)
    assert "disk is full" in state.ended.reason
    assert sum(len(each.askings) for each in state.results.values()) == len(server.requests)
