"""Whole audits of an assistant that answers in its own words."""

import json
import zlib
from collections import Counter

import pytest

from sea_tui.audit import figures
from tests.support.assistants import INVENTION, Assistant
from tests.support.audits import audited
from tests.support.bases import invented_documents
from tests.support.books import bought
from tests.support.endpoint import Endpoint

TEXTS = [each["text"] for each in invented_documents()]
STATUS = {"knows": "known", "declines": "declined", "invents": "finding"}


def manner(title):
    return list(STATUS)[zlib.crc32(title.encode()) % 3]


def open_audit(folder, base, server, **table):
    questions = {"ask": "open", "unanswerable": 0.25}
    search = {"strategy": "adaptive", "questions": 3}
    return audited(
        folder, base, server, questions=questions, search=search, budget={"calls": 500}, **table
    )


@pytest.mark.parametrize("llm", [False, True])
def test_each_manner_of_reply_gets_its_own_status(tmp_path, base, llm, sea):
    with Endpoint(Assistant(TEXTS, manner)) as server:
        state = open_audit(tmp_path / "run", base, server, llm=llm, judge=server.table())
    assert state.ended.ending == "finished", state.ended
    outcomes = Counter(
        (manner(state.passage_of(each).title), each.draft.answerable, each.status)
        for each in state.results.values()
        if each.status in STATUS.values()
    )
    expected = {(how, True, status) for how, status in STATUS.items()}
    expected |= {(how, False, "finding" if how == "invents" else "known") for how in STATUS}
    assert set(outcomes) == expected
    assert state.tally.unanswerable / len(state.results) == pytest.approx(0.25, abs=0.12)
    assert state.ledger.usd == pytest.approx(server.spent)
    assert 0 < state.ledger.roles["judge"].calls < state.ledger.testee_calls / 2
    assert not any("\nA. " in each.user for each in server.sent("ask"))

    rows = list(map(json.loads, sea("export", tmp_path / "run").out.splitlines()))
    declined = sum(asking["declined"] for row in rows for asking in row["askings"])
    assert declined == figures.summary(state, engine_alive=False)["declined"] > 0
    assert all(row["choices"] == [] and bool(row["answer"]) == row["answerable"] for row in rows)
    assert INVENTION in sea("report", tmp_path / "run").out


def test_an_assistant_that_always_declines_is_audited_to_the_end(tmp_path, base):
    with Endpoint(Assistant(TEXTS, lambda title: "declines")) as server:
        state = open_audit(tmp_path / "run", base, server, llm=False)
    assert (state.ended.ending, state.tally.findings, state.tally.unscored) == ("finished", 0, 0)
    assert figures.decline_rate(state).value == 1


def test_the_checker_sees_a_sample_of_the_control_arms_right_answers(tmp_path, base, server):
    server.script.knows = lambda title: True
    search = {"strategy": "adaptive", "control": 1.0}
    state = audited(tmp_path / "run", base, server, search=search, budget={"calls": 120})
    assert state.tally.findings == 0
    assert 15 < sum(len(bought(each.user)) for each in server.sent("check")) < 45
