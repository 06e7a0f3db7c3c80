"""The quick form of benchmarks/faults.py. `Trial.check` asserts the guarantees at every stop."""

import threading

import pytest

from tests.support.accidents import ACCIDENTS
from tests.support.assistants import Assistant
from tests.support.bases import invented_documents, make_base
from tests.support.books import knows, manner
from tests.support.crashes import Trial, outcome, weather
from tests.support.endpoint import Endpoint
from tests.support.tiers import Tiered
from tests.support.world import World


@pytest.mark.parametrize(("strategy", "life"), [("adaptive", 60), ("paper", 120), ("survey", 60)])
def test_kills_and_passing_faults_do_not_change_the_search(tmp_path, base, server, strategy, life):
    stormy = Trial(tmp_path / "stormy", base, server, strategy=strategy, usd=0.2, life=life)
    weather(stormy, passing_only=True, share=0.04)
    with Endpoint(server.script) as calm_server:
        calm = Trial(tmp_path / "calm", base, calm_server, strategy=strategy, usd=100)
        assert calm.run() == 0
    assert stormy.kills >= 3
    assert calm.state.findings()
    assert outcome(calm.state)["edges"] or strategy == "survey"  # it follows no lead in so few
    assert outcome(stormy.state) == outcome(calm.state)


def test_no_fault_becomes_a_finding_and_decisions_outlive_kills(tmp_path, base, server):
    trial = Trial(tmp_path / "stormy", base, server, usd=0.2)
    weather(trial, passing_only=False)
    assert trial.kills >= 3
    assert trial.state.tally.unscored
    assert trial.state.findings()
    assert trial.state.decisions


def test_no_fault_becomes_a_finding_of_a_service_that_is_asked_openly(tmp_path, base, server):
    server.script = Assistant([each["text"] for each in invented_documents(20)], manner)
    trial = Trial(tmp_path / "stormy", base, server, testee="rest", ask="open", life=80)
    weather(trial, passing_only=False, share=0.06)
    assert trial.kills and trial.state.findings()
    assert trial.state.ledger.roles["judge"].calls


def test_the_books_hold_through_every_accident_to_the_folder(tmp_path, base, server):
    other = make_base(tmp_path / "other", invented_documents(20, seed=1))
    trial = Trial(tmp_path, base, server, usd=100, life=8, other_base=other)
    server.faults = lambda request: None
    for accident in ACCIDENTS:
        trial.suffer(accident)
    assert trial.accidents.total() == len(ACCIDENTS)
    assert trial.run() == 0
    assert trial.ended_because("run out of passages")


def test_a_disk_that_takes_no_more_ends_the_run_and_loses_nothing(tmp_path, base, server):
    trial = Trial(tmp_path, base, server, usd=100)
    for limit in (400_000, 900_000):
        assert trial.run(file_limit=limit) == 1
        assert "disk space" in trial.output
    assert trial.state.tally.tested
    assert trial.run() == 0
    assert trial.ended_because("run out of passages")


def test_a_resume_that_fails_can_itself_be_resumed(tmp_path, base, server):
    trial = Trial(tmp_path, base, server, usd=0.1)
    assert trial.run() == 0
    trial.usd, spent = 100, server.spent
    assert trial.run(key="") == 2
    assert trial.run(key="the-wrong-key") == 1
    server.__exit__()
    assert trial.run() == 2
    assert "cannot reach" in trial.output
    server.__enter__()
    assert server.spent == spent
    assert trial.run() == 0
    assert trial.ended_because("run out of passages")


def test_a_second_engine_is_refused_and_the_first_goes_on(tmp_path, base, server):
    called, world, go_on = threading.Event(), server.script, threading.Event()

    def held(request):
        called.set()
        go_on.wait(120)
        return world(request)

    server.script = held
    trial = Trial(tmp_path, base, server, usd=0.1, timeout=300)
    first = trial.start()
    assert called.wait(120)
    second = trial.start()
    second.join(120)
    go_on.set()
    assert second.exitcode in (1, 2)
    assert trial.wait(first) == 0


def test_kills_buy_no_batch_twice_and_lose_none_of_its_replies(tmp_path):
    base = make_base(tmp_path / "kb", invented_documents(10))
    with Tiered(World(knows), latency=0.005) as server:
        stormy = Trial(tmp_path / "stormy", base, server, usd=0.2, life=25, tier="batch")
        weather(stormy, passing_only=True, share=0.04)
    with Tiered(server.script) as calm_server:
        calm = Trial(tmp_path / "calm", base, calm_server, usd=100, tier="batch")
        assert calm.run() == 0
    assert stormy.stages.total() >= 3 and calm.state.findings()
    assert outcome(stormy.state) == outcome(calm.state)
    assert not stormy.state.shipping.out and not stormy.state.shipping.unread
