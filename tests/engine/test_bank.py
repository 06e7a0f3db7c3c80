"""What a run takes from its priors and its peers."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from msgspec.structs import replace

import sea_tui
from sea_tui.audit import events
from sea_tui.audit.leads.view import base_rate
from sea_tui.engine.bank import Bank
from sea_tui.engine.examiner import Examiner
from sea_tui.engine.peers import Peers
from sea_tui.store.run import Run
from tests.support.runs import Script


@pytest.fixture
def audit(base, server, tmp_path):
    def audit(name, checker="openai:scripted", **flags):
        config = {
            "search": {"questions": 1},
            "testee": server.table(),
            "generator": server.table(),
            "checker": server.table(model=checker),
        }
        flags |= {"kb": base, "budget": "40calls,9usd", "progress": False}
        return sea_tui.run_audit(config=config, run=tmp_path / name, **flags)

    return audit


def state_of(run):
    with Run(run.folder) as opened:
        return opened.state


def sampled_findings(run):
    state = state_of(run)
    return [each for each in state.findings() if state.nodes[each.passage].control]


def test_a_key_corrected_in_a_prior_overrules_the_checker_until_it_is_undone(audit):
    prior = audit("prior")
    finding = sampled_findings(prior)[0]
    key = next(n for n in range(4) if n not in (finding.draft.key, *finding.picks()))
    prior.edit(finding.id, key="ABCD"[key])
    later = audit("later", prior=prior)
    taken = state_of(later).results[finding.id]
    assert (taken.draft.key, taken.reason, taken.verdicts()[0]) == (key, "", "wrong")
    prior.undo()
    assert state_of(later).results[finding.id].draft == finding.draft


def test_weeding_a_priors_misses_does_not_lower_the_rate_that_a_region_must_beat(audit):
    prior = audit("prior")
    weeds = [each.id for each in sampled_findings(prior)]
    prior.reject(weeds)
    later = state_of(audit("later", prior=prior))
    assert weeds and not any(later.results[each].askings for each in weeds)
    alone = state_of(prior)
    later.inquiry.base = alone.inquiry.base = alone.inquiry.base[:12]
    assert base_rate(later).value == base_rate(alone).value > 0


def test_another_checker_gives_its_own_verdicts(audit):
    prior = audit("prior")
    spends = [
        state_of(audit(name, f"openai:{name}", prior=prior)).ledger.roles["checker"].calls
        for name in ("scripted", "better")
    ]
    assert spends[0] < len(sampled_findings(prior)) <= spends[1]


def test_a_hinted_passage_is_not_written_again_when_a_peers_questions_are_rejected(audit):
    peer, own = audit("peer"), state_of(audit("own", seed=1))
    finding = sampled_findings(peer)[0]
    peer.reject(finding.id)
    theirs = state_of(peer)
    node = theirs.nodes[finding.passage]
    hinted = replace(node, pick=replace(node.pick, reuse="any"))
    assert Bank(own, Peers([theirs])).questions(hinted) == ()
    assert Bank(own, Peers(), [theirs]).questions(hinted) is None


@pytest.fixture
def pair(server, tmp_path):
    scripts = [Script(tmp_path / name, generator=server.table()) for name in ("own", "peer")]
    yield scripts
    for each in scripts:
        each.run.close()


async def test_a_spare_check_is_not_bought_once_a_peer_has_it(pair):
    own, peer = pair
    own.passage("p", "w", "r")
    peer.passage("p", "r", "w")
    bank = Bank(own.state, Peers([own.state, peer.state], {peer.state.id}))
    caller = SimpleNamespace(make=AsyncMock())
    examiner = Examiner(SimpleNamespace(state=own.state, run=own.run), caller, bank)

    async def wanted():
        await examiner.advance(*own.state.results.values())
        return caller.make.call_args.args[0].wanted()

    assert await wanted()
    peer.record(events.Checked("p-1", 0))
    assert not await wanted()


def test_no_passage_is_coming_that_a_peer_has_pruned_or_will_never_buy(pair):
    own, peer = pair
    peer.passage("asking", "")
    peer.passage("pruned", "")
    pick = peer.state.nodes["asking"].pick
    unwritten = replace(pick, passage=replace(pick.passage, id="picked"))
    peer.record(events.BatchPlanned(2, (unwritten,)))
    peer.record(events.Decided("prune", "reviewer", ("pruned",)))

    def coming(*working):
        hints = Bank(own.state, Peers([own.state, peer.state], set(working))).hints()
        return [each.id for each in hints.coming]

    assert (coming(peer.state.id), coming()) == (["asking", "picked"], ["asking"])
