"""What a run takes from its priors and its peers."""

import pytest
from msgspec.structs import replace

import sea_tui
from sea_tui.audit.leads.view import base_rate
from sea_tui.engine.bank import Bank
from sea_tui.engine.peers import Peers
from sea_tui.store.run import Run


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
