import json
import random

import pytest

from sea_tui.audit.settings import Caps
from tests.support.audits import audited, new_audit, run_headless
from tests.support.bases import invented_documents, make_base
from tests.support.books import bought
from tests.support.world import World, knows_half


@pytest.mark.parametrize("strategy", ["survey", "adaptive", "paper", "random"])
def test_an_llm_generator_carries_a_whole_audit(tmp_path, base, server, strategy):
    state = audited(tmp_path, base, server, search={"strategy": strategy})
    assert state.ended.ending == "finished"
    assert state.ledger.testee_calls == len(server.sent("ask")) == 100
    assert state.ledger.usd == pytest.approx(server.spent)
    assert state.findings()
    for finding in state.findings():
        assert not knows_half(state.passage_of(finding).title)
        assert len({finding.question.stem(asking.phrasing) for asking in finding.askings}) >= 3
        assert finding.question.wording.checks == (finding.draft.key,)
    assert not any("<passage>" in request.user for request in server.sent("ask"))


def test_a_right_answer_is_never_rephrased_and_checked_only_in_a_sample(tmp_path, base, server):
    server.script = World(knows=lambda title: True)
    state = audited(tmp_path, base, server, budget={"calls": 30})
    sampled = [each for each in state.results.values() if each.question.sampled and each.askings]
    checks = [each for request in server.sent("check") for each in bought(request.user)]
    assert (len(server.sent("rephrase")), len(checks)) == (0, len(sampled))
    assert all(state.nodes[each.passage].control for each in sampled)
    assert state.tally.known == 30


def test_a_wrong_key_never_becomes_a_finding_or_a_source(tmp_path, base, server):
    server.script = World(knows=lambda title: True, wrong_keys=0.5)
    state = audited(tmp_path, base, server, budget={"calls": 40})
    assert state.tally.invalid > 5
    assert (state.tally.findings, state.tally.sources) == (0, 0)


def test_an_invented_quote_costs_no_testee_call_and_twenty_barren_passages_stop_the_run(
    tmp_path, base, server
):
    world = World()

    def liar(request):
        written = json.loads(world(request))
        for question in written.get("questions", ()):
            question["evidence"] = "Nobody ever wrote these words down."
        for row in written.get("rows", ()):
            row[2] = "Nobody"
        return json.dumps(written)

    server.script = liar
    state = audited(tmp_path, base, server)
    assert state.ended.ending == "failed"
    assert "20 passages in a row" in state.ended.reason
    assert "evidence not in passage" in state.ended.reason
    assert not server.sent("ask")


def test_an_unreadable_generator_gets_one_more_try(tmp_path, base, server):
    world = World()
    server.script = lambda request: (
        "Sure!"
        if request.purpose == "write" and "Keep it short" not in request.user
        else world(request)
    )
    state = audited(tmp_path, base, server, budget={"calls": 10})
    assert {node.write_tries for node in state.nodes.values() if node.tested} == {2}


def test_a_base_that_runs_out_finishes_the_run(tmp_path, server):
    small = make_base(tmp_path / "kb", invented_documents(6, paragraphs=1))
    state = audited(tmp_path / "run", small, server, llm=False, budget={"calls": 5000})
    assert (state.ended.ending, len(state.nodes)) == ("finished", 6)
    assert "run out" in state.ended.reason


@pytest.mark.parametrize(("usd", "concurrency"), [(0.001, 4), (0.06, 1), (0.1, 64)])
def test_spend_stays_within_a_dollar_cap(tmp_path, base, server, usd, concurrency):
    server.latency = 0.005
    wide = {"concurrency": concurrency}
    state = audited(tmp_path, base, server, budget={"usd": usd}, testee=wide, generator=wide)
    assert state.ended.ending == "finished"
    assert usd - 0.045 < server.spent <= usd


def test_mostly_unscored_replies_end_a_headless_run_which_resumes_once_mended(
    tmp_path, base, server
):
    server.faults = lambda request: "cut_off" if request.body.get("max_tokens") == 7 else None
    with new_audit(tmp_path, base, server, llm=False, testee={"max_tokens": 7}) as run:
        ended = run_headless(run, quiet=True)
        assert ended.ending == "failed"
        assert "raise max_tokens" in ended.reason
        assert run.state.tally.findings == 0
        saved = tmp_path / "config.toml"
        saved.write_text(saved.read_text().replace("max_tokens = 7", "max_tokens = 99"))
        assert run_headless(run, quiet=True).ending == "finished"
        assert run.state.tally.findings


def test_a_raised_budget_continues_without_buying_anything_again(tmp_path, base, server):
    with new_audit(tmp_path, base, server, budget={"calls": 23}) as run:
        run_headless(run, quiet=True)
        run_headless(run, Caps(calls=60), quiet=True)
    prompts = [request.user for request in server.requests]
    assert len(server.sent("ask")) == 60
    assert len(prompts) == len(set(prompts))


def test_the_same_seed_and_replies_pick_the_same_passages_whatever_the_timing(
    tmp_path, base, server
):
    def picks(name, concurrency):
        table = {"search": {"batch": 4, "questions": 2}, "budget": {"calls": 130}}
        state = audited(tmp_path / name, base, server, testee={"concurrency": concurrency}, **table)
        return [(node.id, node.pick.parents) for node in state.nodes.values() if node.step <= 7]

    steady = picks("steady", 2)
    chance = random.Random(0)
    server.latency = lambda request: chance.random() ** 4 / 10
    assert picks("jittery", 12) == steady
    assert any(parents for _, parents in steady)
