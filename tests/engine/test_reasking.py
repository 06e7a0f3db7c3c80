import pytest

import sea_tui
from sea_tui.store.run import Run
from tests.support.audits import audited
from tests.support.bases import invented_documents, make_base
from tests.support.endpoint import Endpoint
from tests.support.homes import until
from tests.support.screens import after, viewing


@pytest.fixture
def spent(tmp_path):
    """An audit whose calls and dollars are all but used up, and its server."""
    base = make_base(tmp_path / "kb", invented_documents(12))
    with Endpoint(lambda _: "A") as server:
        state = audited(tmp_path / "run", base, server, llm=False, budget={"calls": 7})
        run = sea_tui.open_run(tmp_path / "run")
        run.budget(f"{state.ledger.usd:.9f}usd")
        yield run, server


def test_a_reworded_question_is_asked_again_and_nothing_else_is(spent, sea):
    run, server = spent
    question, before = run.questions(status=["known", "finding"])[0]["id"], len(server.requests)
    assert "--reworded" in run.edit(question, question="Which one was it, then?")
    sea("resume", run, "--reworded", "--headless")
    asked = server.requests[before:]
    assert 1 <= len(asked) <= 5 and all("Which one was it, then?" in str(each) for each in asked)
    assert question in [each["id"] for each in run.questions(status=["known", "finding"])]
    assert run.status()["state"] == "finished"
    with pytest.raises(sea_tui.BadInput, match="no reworded question"):
        sea_tui.resume_run(run, reworded=True)


async def test_the_screen_offers_to_ask_it(spent):
    run, server = spent
    before = len(server.requests)
    async with viewing(Run(run.folder)) as pilot:
        assert "at most 5 testee calls" in await after(pilot, "g", "e", *" So?", "enter")
        assert "1 reworded question to ask again; w asks" in await after(pilot, "n")
        await after(pilot, "w", "y")
        await until(pilot, "Resume it")
        await pilot.press("r")
        await until(pilot, "the reworded questions were asked again")
    assert {"So?" in str(each) for each in server.requests[before:]} == {True}
