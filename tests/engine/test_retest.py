import shutil

import pytest

from sea_tui.audit import decisions, figures
from sea_tui.engine.retest.items import of_run
from sea_tui.engine.retest.setup import plan_retest
from sea_tui.errors import BadInput
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.questions.asking import OPEN_BOOK_STYLES
from tests.support.assistants import Assistant
from tests.support.audits import new_audit, run_headless
from tests.support.world import World


@pytest.fixture
def source(tmp_path, base, server):
    """An audit with findings, whose base has since gone."""
    server.script = World(knows=lambda title: False)
    copy = shutil.copytree(base, tmp_path / "kb")
    with new_audit(tmp_path / "source", copy, server, budget={"calls": 30}) as run:
        run_headless(run, quiet=True)
        shutil.rmtree(copy)
        yield run


def retested(source, mode="closed", **table):
    with plan_retest(of_run(source), table | {"retest": {"mode": mode}}).create() as run:
        assert run_headless(run, quiet=True).ending == "finished"
        return run.state


def test_a_retest_asks_only_the_findings_that_stand_and_asks_them_afresh(source, server):
    rejected = source.state.findings()[0].id
    source.record(decisions.review(source.state, "me", "reject", [rejected]))
    before = len(server.requests)
    state = retested(source)
    assert set(state.results) == {each.id for each in source.state.findings()}
    assert figures.finding_rate(state).value == 1
    assert {request.purpose for request in server.requests[before:]} == {"ask"}
    old, new = (
        {r.user for r in part} for part in (server.requests[:before], server.requests[before:])
    )
    assert len(new - old) > 0.7 * len(new)


def test_another_testee_on_the_same_endpoint_shows_the_gaps_fixed(source, server):
    server.script = World(knows=lambda title: True)
    state = retested(source, testee={"model": "openai:tuned"}, budget={"usd": 1.0})
    assert (state.tally.findings, state.tally.known) == (0, source.state.tally.findings)
    assert server.requests[-1].body["model"] == "tuned"


def test_open_book_presents_the_passage_in_every_style(source):
    state = retested(source, "open-book")
    for question in state.results.values():
        assert {asking.style for asking in question.askings} == set(OPEN_BOOK_STYLES)
        assert question.status == "known"


def test_free_response_drops_the_options_and_grades_the_text(source, server):
    first = source.state.findings()[0].draft
    lead = first.stem.partition("“")[2]
    server.script = lambda request: first.options[first.key] if lead in request.user else "Zanzibar"
    state = retested(source, "free-response")
    assert (state.tally.known, state.tally.findings) == (1, source.state.tally.findings - 1)
    assert "\nA. " not in server.requests[-1].user


def test_a_key_does_not_follow_a_retest_to_another_endpoint(script):
    made = script(
        testee={"model": "openai:m", "base_url": "http://127.0.0.1:1", "api_key_env": "K"}
    )
    made.passage("p", "www")
    moved = plan_retest(of_run(made.run), {"testee": {"base_url": "http://127.0.0.1:2"}}).settings
    assert moved.testee.api_key_env is None


def test_a_run_with_no_findings_cannot_be_retested(script):
    with pytest.raises(BadInput, match="no findings"):
        plan_retest(of_run(script().run), {})


def test_an_open_run_is_retested_openly_with_its_judge_and_its_unanswerable(tmp_path, base, server):
    with KnowledgeBase.open(base) as opened:
        server.script = Assistant([each.text for each in opened], lambda title: "invents")
    asking = {"ask": "open", "unanswerable": 0.3}
    with new_audit(tmp_path / "open", base, server, questions=asking, budget={"calls": 90}) as run:
        run_headless(run, quiet=True)
        state = retested(run)
    assert state.tally.findings == run.state.tally.findings > state.tally.invented > 0
    assert state.ledger.roles["judge"].calls == len(state.results)
    assert state.caps.usd == run.state.caps.usd
