import math

import pytest
from msgspec.structs import replace

import sea_tui
from sea_tui.audit import decisions, events
from sea_tui.audit.settings import Caps
from sea_tui.errors import BadInput
from sea_tui.models.endpoint import batch_api
from sea_tui.reports import panel_text
from sea_tui.store.run import CONFIG, Run
from tests.support.audits import audited, new_audit, run_headless, under_way, wait_for
from tests.support.bases import invented_documents, make_base
from tests.support.books import bought
from tests.support.crashes import outcome
from tests.support.endpoint import Endpoint
from tests.support.faults import error
from tests.support.tiers import FATES, NO_CAPACITY, Tiered

BATCHED = {"tier": "batch", "timeout": 5}
WRITER = BATCHED | {"max_tokens": 400}  # two passages a call, so that a batch holds several
# The whole of a small base, in two strides.
WHOLE = {"testee": BATCHED, "generator": WRITER, "budget": {}}
WHOLE |= {"search": {"batch": 6, "questions": 2}}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("tiers") / "kb", invented_documents(12))


@pytest.fixture(scope="module")
def calm(tmp_path_factory, small):
    with pytest.MonkeyPatch.context() as patch, Tiered() as server:
        patch.setenv("SEA_HOME", str(tmp_path_factory.mktemp("home")))
        state = audited(tmp_path_factory.mktemp("calm"), small, server, **WHOLE)
    return state, server


@pytest.fixture
def server():
    with Tiered() as endpoint:
        yield endpoint


@pytest.fixture(autouse=True)
def no_backing_off(monkeypatch):
    for module in ("post", "courier"):
        monkeypatch.setattr(f"sea_tui.engine.batching.{module}.backoff", lambda *_: 0.01)


@pytest.fixture
def stopped(tmp_path, small, server):
    """A run that was stopped while its first batch was out."""
    server.held = True
    with new_audit(tmp_path / "run", small, server, **WHOLE) as run:
        with under_way(run) as watcher:
            wait_for(watcher, lambda state: "being sent" not in state.shipping.awaited() != "")
            assert "waiting for" in str(sea_tui.open_run(run.folder))
        yield run


def edit(run, old, new):
    (run.folder / CONFIG).write_text((run.folder / CONFIG).read_text().replace(old, new))


def test_batches_cost_half_and_only_the_first_call_of_each_kind_goes_alone(calm):
    state, server = calm
    assert state.findings() and "run out of passages" in state.ended.reason
    assert sorted(each.purpose for each in server.direct) == ["ask", "check", "rephrase", "write"]
    assert state.ledger.usd == pytest.approx(server.spent)
    assert not state.ledger.open and not state.shipping.unread
    assert state.shipping.trips <= 12


@pytest.mark.parametrize("fate", FATES)
def test_whatever_becomes_of_a_batch_the_audit_is_the_same(tmp_path, small, server, calm, fate):
    server.fates = [fate, *[None] * 4, fate]  # far enough apart never to be two in a row
    with new_audit(tmp_path, small, server, **WHOLE) as run:
        run_headless(run, quiet=True)
        server.check(run)
    assert outcome(run.state) == outcome(calm[0])
    assert run.state.ledger.testee_calls == len(server.sent("ask"))
    if fate in ("gaps", "oversized"):
        assert run.state.ledger.usd > server.spent > calm[1].spent
    else:
        assert run.state.ledger.usd == pytest.approx(server.spent)
        assert len(server.requests) == len(calm[1].requests)


def test_a_batch_whose_creation_was_never_confirmed_is_found_again(tmp_path, small, server, calm):
    mishaps = {"upload": ["drop"], "create": ["drop", "bad_gateway", "server_error"]}
    mishaps |= {"look": ["torn", "server_error"], "download": ["torn", "rate_limit"]}
    server.mishaps = lambda stage: (mishaps.get(stage) or [None]).pop(0)
    brief = {"testee": BATCHED | {"timeout": 1.5}, "generator": WRITER | {"timeout": 1.5}}
    with new_audit(tmp_path, small, server, **WHOLE | brief) as run:
        run_headless(run, quiet=True)
        server.check(run)
    assert not any(mishaps.values())
    assert (outcome(run.state), len(server.requests)) == (outcome(calm[0]), len(calm[1].requests))


def test_a_batch_keeps_within_the_providers_limits(tmp_path, small, server, calm, monkeypatch):
    monkeypatch.setattr(batch_api, "MOST_BYTES", 9000)
    server.queue = 5
    state = audited(tmp_path, small, server, **WHOLE)
    assert max(len(server.files[job.file]) for job in server.jobs.values()) <= 9000
    assert any(job.status == "failed" for job in server.jobs.values())
    assert outcome(state) == outcome(calm[0])


def test_batches_that_keep_failing_end_the_run_and_spoil_no_question(tmp_path, small, server):
    server.fates = lambda: "failed"
    state = audited(tmp_path, small, server, **WHOLE)
    assert state.ended.ending == "failed" and "It cannot be run" in state.ended.reason
    assert not state.tally.unscored
    assert state.ledger.usd == pytest.approx(server.spent)


def test_an_endpoint_with_no_batches_is_refused_before_any_call(tmp_path, small):
    with Endpoint() as server:
        state = audited(tmp_path, small, server, **WHOLE)
    assert state.ended.bad_input and "no batch API" in state.ended.reason
    assert not server.requests


def test_a_reply_that_outgrows_the_lower_cap_of_a_batch_is_asked_again(tmp_path, small, server):
    world = server.script

    def wordy(request):
        more = "batch" in request.headers and request.purpose == "ask"
        return "Well. " * 50 * more + "Answer: " * more + world(request)

    server.script = wordy
    state = audited(tmp_path, small, server, **WHOLE)
    assert {each.body["max_tokens"] for each in server.sent("ask")} == {32, 512}
    assert state.findings() and not state.tally.unscored


def test_a_stop_leaves_the_batch_out_and_a_resume_collects_it(stopped, server, calm, capsys):
    told = sea_tui.open_run(stopped.folder).status()
    assert (told["state"], told["lost_calls"]) == ("stopped", 0)
    assert told["reserved_usd"] == pytest.approx(sum(b["reserved_usd"] for b in told["batches"]))
    assert "still out" in str(sea_tui.open_run(stopped.folder))
    server.held = False
    run_headless(stopped)
    server.check(stopped)
    assert "waiting for" in capsys.readouterr().err
    assert outcome(stopped.state) == outcome(calm[0])
    assert len(server.requests) == len(calm[1].requests)


@pytest.mark.parametrize("fate", [None, "expired"])
def test_a_bundle_is_collected_though_a_peer_has_since_bought_a_part(tmp_path, small, server, fate):
    def writes(state):
        calls = state.ledger.shipped()
        sent = "being sent" not in state.shipping.awaited()
        return [call.covers for call in calls if call.purpose == "write" and sent]

    server.held, server.fates = True, [fate, fate]
    with new_audit(tmp_path / "alone", small, server, **WHOLE) as alone:
        settings = replace(alone.state.settings, panel=[str(tmp_path / "peer")])
    with Run.create(settings, tmp_path / "run") as run:
        with under_way(run) as watcher:
            bundles = writes(wait_for(watcher, writes))
        with Endpoint() as other:
            other.script.lead_words = 4
            brief = {"budget": {"calls": 12}, "generator": {"max_tokens": 100, "concurrency": 1}}
            peer = audited(tmp_path / "peer", small, other, seed=3, search=WHOLE["search"], **brief)
        lent = {each.id: each.questions for each in peer.nodes.values() if each.written}
        lent = {each: lent[each] for bundle in bundles for each in bundle if each in lent}
        assert any(len(lent.keys() & bundle) == 1 for bundle in bundles)
        server.held = False
        assert "run out of passages" in run_headless(run, quiet=True).reason
    assert not run.state.shipping.unread
    assert all(run.state.nodes[each].questions == lent[each] for each in lent)
    written = [each for request in server.sent("write") for each in bought(request.user)]
    assert len(written) == len(set(written))


def test_a_lowered_cap_cancels_the_batch_and_keeps_what_it_had_done(stopped, server):
    direct, written = len(server.direct), stopped.state.tally.questions
    ended = run_headless(stopped, Caps(usd=0.0), quiet=True)
    assert (ended.ending, len(server.direct)) == ("finished", direct)
    assert {job.status for job in server.jobs.values()} == {"cancelled"}
    assert stopped.state.tally.questions > written and not stopped.state.shipping.unread
    assert stopped.state.ledger.usd == pytest.approx(server.spent)


@pytest.fixture
def checking(tmp_path, small, server):
    """A run that was stopped while a batch of checks was out."""

    def checks_out(state):
        news = (each.news for each in state.shipping.out.values())
        return any(each.role == "checker" and each.batch for each in news)

    def unreadable_for_now(stage):
        checked = any("batch" in each.headers for each in server.sent("check"))
        return "server_error" if stage == "download" and checked else None

    server.mishaps = unreadable_for_now
    with new_audit(tmp_path, small, server, **WHOLE) as run:
        with under_way(run) as watcher:
            wait_for(watcher, checks_out)
        server.mishaps = lambda stage: None
        yield run


def test_checks_that_are_paid_for_are_read_though_no_call_is_left(checking):
    ended = run_headless(checking, Caps(calls=checking.state.ledger.testee_calls), quiet=True)
    assert ended.ending == "finished" and not checking.state.shipping.unread


def test_an_edit_loses_none_of_the_checks_that_went_out_with_its_question(checking, server):
    state = checking.state
    bundles = [call.covers for call in state.ledger.shipped() if call.purpose == "check"]
    edited, other = next(each for each in bundles if len(each) > 1)
    sea_tui.open_run(checking.folder).edit(edited, question="Which word is it?")
    run_headless(checking, quiet=True)
    assert not state.shipping.unread and state.results[other].status == "finding"
    sea_tui.open_run(checking.folder).undo()
    run_headless(checking, quiet=True)
    assert state.results[edited].status == "finding"
    checks = [each for request in server.sent("check") for each in bought(request.user)]
    assert len(checks) == len(set(checks))


def test_leaving_the_tier_cancels_the_batch_and_asks_the_rest_at_once(stopped, server):
    edit(stopped, 'tier = "batch"', "")
    assert "run out of passages" in run_headless(stopped, quiet=True).reason
    assert {job.status for job in server.jobs.values()} == {"cancelled"}
    assert not stopped.state.shipping.unread
    assert stopped.state.ledger.usd == pytest.approx(server.spent)


def test_a_batch_is_given_up_only_when_a_person_says_so(stopped, server):
    edit(stopped, "/v1", "/v2")
    with pytest.raises(BadInput, match="has a batch out"):
        sea_tui.resume_run(stopped.folder)
    edit(stopped, "/v2", "/v1")
    server.mishaps = lambda stage: error(404, "No such batch") if stage == "look" else None
    assert "sea ctl RUN abandon" in run_headless(stopped, quiet=True).reason
    charged = stopped.state.ledger.usd + stopped.state.ledger.reserved_usd
    run = sea_tui.open_run(stopped.folder)
    run.abandon()
    assert (run.status()["spent_usd"], run.status()["batches"]) == (pytest.approx(charged), [])


def test_a_pause_collects_what_is_out_and_decisions_meanwhile_lose_nothing(tmp_path, small, server):
    server.held = True
    with new_audit(tmp_path, small, server, **WHOLE) as run, under_way(run) as watcher:
        state = wait_for(watcher, lambda state: len(server.jobs) == len(state.shipping.out) > 1)
        asked = next(each for each in state.results.values() if not each.askings)
        watcher.record(
            events.Decided("pause", "me"),
            decisions.review(state, "me", "reject", [asked.id]),
            events.Decided("prune", "me", (asked.passage,)),
        )
        server.held = False
        wait_for(watcher, lambda state: not state.shipping.out and not state.shipping.unread)
        assert asked.askings and not state.unwritten
    assert state.shipping.trips == 1


@pytest.mark.parametrize("strategy", ["survey", "adaptive", "paper"])
def test_an_audit_takes_about_as_many_trips_as_its_estimate_says(tmp_path, server, strategy):
    base = make_base(tmp_path / "kb", invented_documents(120))
    models = {"testee": server.table(), "generator": server.table()}
    flags = {"kb": base, "config": models, "tier": "batch", "strategy": strategy}
    flags["budget"] = ["400calls", "50usd"]
    foreseen = sea_tui.run_audit(dry_run=True, **flags)
    assert f"{foreseen.trips} round trips" in str(foreseen) and "$1.25 in" in str(foreseen)
    told = sea_tui.run_audit(progress=False, **flags).status()
    assert told["findings"] and 300 < told["testee_calls"] <= 400
    assert abs(math.log(told["round_trips"] / foreseen.trips)) < math.log(2)


def test_a_retest_takes_a_trip_for_each_further_asking(tmp_path, small, server):
    with new_audit(tmp_path, small, server, budget={"calls": 40}) as source:
        run_headless(source, quiet=True)
    told = sea_tui.run_retest(tmp_path, tier="batch", progress=False).status()
    assert told["findings"] == source.state.tally.findings > 0
    assert 1 <= told["round_trips"] <= 3


def test_flex_waits_for_room_and_what_is_turned_away_is_no_call(tmp_path, small, server):
    server.faults = [None, *[NO_CAPACITY] * 30]
    flex = {"testee": {"tier": "flex", "concurrency": 1}, "generator": {"tier": "flex"}}
    state = audited(tmp_path, small, server, budget={"calls": 20}, **flex)
    assert sum(len(each.askings) for each in state.results.values()) == 20
    assert not state.tally.unscored
    assert state.ledger.usd == pytest.approx(server.spent)


def test_a_panel_in_batches_writes_each_question_once(tmp_path, small, server):
    testees = [server.table(model=f"openai:{name}") for name in "ab"]
    config = {"testees": testees, "generator": server.table(), "search": WHOLE["search"]}
    flags = {"kb": small, "config": config, "budget": "50usd", "tier": "batch"}
    panel = sea_tui.run_panel(out=tmp_path / "panel", progress=False, **flags)
    assert all(run.status()["round_trips"] and run.status()["findings"] for run in panel.runs)
    assert "Batches are out" not in str(panel)
    told = panel.status()
    told["runs"][1]["batches"] = [{"role": "testee"}]
    assert "Batches are out for b," in " ".join(panel_text.describe(told).split())
    written = "".join(request.user for request in server.sent("write"))
    openings = [each["text"].partition(". ")[0] for each in invented_documents(12)]
    assert [written.count(each) for each in openings] == [1] * 12
