"""Calls that serve several passages or checks, against the endpoint's own ledger."""

from collections import Counter

import pytest

from tests.support.audits import audited
from tests.support.books import bought
from tests.support.wire import Answer
from tests.support.world import World

SEARCH = {"strategy": "adaptive", "questions": 3, "batch": 12}


def audit(folder, base, server, calls=120, **config):
    return audited(folder, base, server, search=SEARCH, budget={"calls": calls, "usd": 9}, **config)


def largest(server, purpose):
    return max(len(bought(each.user)) for each in server.sent(purpose))


def findings(state):
    return {each.draft.stem for each in state.findings()}


def test_compact_calls_make_the_same_findings_for_less(tmp_path, base, server):
    plain = audit(tmp_path / "plain", base, server, questions={"compact": False})
    assert (largest(server, "write"), largest(server, "check")) == (1, 1)
    server.requests.clear()
    state = audit(tmp_path / "compact", base, server)
    assert (largest(server, "write"), largest(server, "check")) == (6, 3)
    assert len(findings(state) & findings(plain)) > 0.7 * len(findings(plain))
    assert state.ledger.usd / state.tally.findings < 0.8 * plain.ledger.usd / plain.tally.findings
    assert max(Counter(it for each in server.requests for it in bought(each.user)).values()) == 1
    written = [node for node in state.nodes.values() if node.written]
    assert all(node.usd for node in written)
    assert sum(node.usd for node in written) == pytest.approx(server.spent)


def test_a_model_that_costs_nothing_gets_one_thing_at_a_time(tmp_path, base, server):
    server.price_in = server.price_out = 0.0
    assert audit(tmp_path, base, server, calls=40).findings()
    assert (largest(server, "write"), largest(server, "check")) == (1, 1)


def test_a_filtered_passage_does_not_cost_its_neighbours_their_questions(tmp_path, base, server):
    refusal = Answer({"error": {"message": "flagged", "code": "content_filter"}}, 400)
    server.faults = lambda r: refusal if r.purpose == "write" and "opera" in r.user else None
    state = audit(tmp_path, base, server)
    written = [node for node in state.nodes.values() if node.written]
    spoiled = {node.id for node in written if "opera" in node.title + node.pick.passage.text}
    assert spoiled and {node.id for node in written if not node.questions} == spoiled


def test_a_checker_that_cannot_number_its_answers_is_asked_singly(tmp_path, base, server):
    world = World(knows=lambda title: False)
    server.script = lambda r: "B" if r.purpose == "check" and "\n\n2. " in r.user else world(r)
    state = audit(tmp_path, base, server)
    assert state.ended.ending == "finished" and not state.tally.invalid
    assert any(each.question.wording.checks == (None, each.draft.key) for each in state.findings())


def test_a_miss_buys_more_rephrasings_only_for_a_fourth_asking(tmp_path, base, server):
    world = World()

    def fickle(request):
        world.knows = lambda title: "What word follows" in request.user and "opera" in title
        return world(request)

    server.script = fickle
    found = audit(tmp_path, base, server).findings()
    assert {(len(each.askings), len(each.question.wording.stems)) for each in found} == {
        (3, 2),
        (4, 4),
    }
    for each in found:
        assert len({each.question.stem(it.phrasing) for it in each.askings}) == len(each.askings)
