"""Whole audits against a loopback testee that is weak on one of four subjects."""

import json

import pytest

import sea_tui
from sea_tui.audit.leads.view import leads_of
from sea_tui.audit.strategies import DEFAULT_STRATEGY
from sea_tui.cli.main import main
from sea_tui.errors import BadInput
from sea_tui.store.run import Run
from tests.support.audits import audited
from tests.support.bases import invented_documents, make_base
from tests.support.endpoint import Endpoint
from tests.support.world import World


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("areas") / "kb", invented_documents(480))


@pytest.fixture
def server():
    with Endpoint(World(knows=lambda title: not title.endswith("comet"))) as endpoint:
        yield endpoint


def areas_of(folder, capsys, *flags):
    capsys.readouterr()
    assert not main(["areas", str(folder), *flags])
    out = capsys.readouterr().out
    return json.loads(out) if "--json" in flags else " ".join(out.split())


def assert_is_the_comets(area, folder):
    titles = {each["id"]: each["title"] for each in sea_tui.open_run(folder).questions()}
    assert area["confirmed"] and area["p_value"] <= 0.05
    assert area["fresh_error"]["interval"][0] > area["base_error"]["rate"]
    assert 60 <= area["base_documents"] <= 160  # there are 120
    assert area["question_ids"] and all(titles[id].endswith("comet") for id in area["question_ids"])


def test_the_default_audit_confirms_the_weak_subject(tmp_path, library, server, capsys):
    folder = tmp_path / "run"
    search = {"strategy": DEFAULT_STRATEGY, "questions": 1}
    audited(folder, library, server, search=search, budget={"calls": 260})
    result = areas_of(folder, capsys, "--json")
    assert result["confirmed"] == 1
    assert_is_the_comets(area := result["areas"][0], folder)

    assert not main(["ctl", str(folder), "rename-area", area["id"], "The sky"])
    text = areas_of(folder, capsys)
    assert "1 weak area confirmed" in text and f"1. The sky [weak area; {area['id']}]" in text
    run = sea_tui.open_run(folder)
    run.dismiss_area("The sky")
    assert not any(each["confirmed"] for each in run.areas())
    run.undo()
    assert run.areas()[0]["fresh_error"] == area["fresh_error"]["rate"]
    run.rename_area("The sky", "Comets")
    assert run.areas()[0]["name"] == "Comets"
    run.fund_area("Comets", 7)
    with Run(folder) as funded:
        assert funded.state.inquiry.trails[area["id"]].granted == 7


@pytest.mark.parametrize("strategy", ["adaptive", "paper"])
def test_another_strategys_leads_are_confirmed_on_request(
    tmp_path, library, server, capsys, strategy
):
    folder, search = tmp_path / "run", {"strategy": strategy, "questions": 1}
    before = audited(folder, library, server, search=search, budget={"calls": 100})
    listed = areas_of(folder, capsys, "--json")
    assert listed["areas"] and not listed["confirmed"]
    assert "[lead, untested]" in areas_of(folder, capsys)
    with pytest.raises(BadInput, match="needs --budget"):
        sea_tui.open_run(folder).areas(confirm=True)

    result = areas_of(folder, capsys, "--confirm", "--budget", "300calls", "--json")
    assert result["confirmed"] == 1
    assert_is_the_comets(result["areas"][0], folder)
    with Run(folder, read_only=True) as run:
        after = run.state
    assert after.ledger.testee_calls <= 400 and not after.inquiry.confirming
    assert after.settings == before.settings and after.control_drawn == before.control_drawn
    assert all(after.nodes[each.id].calls == each.calls for each in before.nodes.values())
    assert not any(each.standing == "gathering" for each in leads_of(after))
