import json
import random

import pytest

from sea_tui.audit.events import BatchPlanned, Pick, QuestionsWritten, Written
from sea_tui.audit.node import Node
from sea_tui.audit.values import Draft, Passage
from sea_tui.engine.bank import Bank
from sea_tui.engine.peers import Peers
from sea_tui.engine.planning import Planner
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.search.uniform import control_seed
from sea_tui.store.run import Run
from tests.support.audits import audited, run_headless
from tests.support.bases import invented_documents, make_base
from tests.support.endpoint import Endpoint
from tests.support.runs import FINDING, KNOWN
from tests.support.world import World

DOCUMENTS = invented_documents(160)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("planning") / "kb", DOCUMENTS)


def cloze_audit(folder, library, latency=0.0, **table):
    with Endpoint(World(texts=[each["text"] for each in DOCUMENTS]), latency=latency) as server:
        return audited(folder, library, server, llm=False, budget={"calls": 180}, **table)


YEAR = Draft("The hall opened in ____.", ("1901", "1911", "1923", "1937"), 0, "", "date")
CITY = Draft("The hall opened in ____.", ("Oslo", "Lyon", "Bern", "Riga"), 0, "", "name")


@pytest.mark.parametrize("screen", [True, False])
async def test_only_the_searchs_drafts_are_sifted_and_by_settled_results(script, library, screen):
    run = script(search={"screen": screen})
    past = Passage("past", "Halls", "The hall opened.")
    written = tuple(Written(str(n), (YEAR, CITY)[n % 2]) for n in range(80))
    run.record(BatchPlanned(1, (Pick(past, "random"),)), QuestionsWritten("past", written))
    for each in written:
        run.ask(each.id, FINDING if each.draft is YEAR else KNOWN)

    with KnowledgeBase.open(library) as kb:
        planner = Planner(run.state, kb, None, Bank(run.state, Peers()))
        member, *_, outsider = kb.shuffled(control_seed(run.state.settings))

        async def asked(passage, arm, step):
            return await planner.screen(Node(Pick(passage, arm), step, 0), [CITY, YEAR])

        assert await asked(outsider, "search", 3) == ([YEAR] if screen else [CITY, YEAR])
        assert await asked(outsider, "search", 2) == [CITY, YEAR]
        assert await asked(outsider, "control", 3) == [CITY, YEAR]
        assert await asked(member, "search", 3) == [CITY, YEAR]  # the control arm may adopt it


def test_timing_does_not_change_what_is_picked_or_asked(tmp_path, library):
    search, chance = {"batch": 8, "questions": 2}, random.Random(0)
    steady = cloze_audit(tmp_path / "a", library, search=search, testee={"concurrency": 1})
    uneven = cloze_audit(
        tmp_path / "b", library, lambda _: chance.random() ** 8 / 10, search=search
    )
    one, other = (
        [(n.id, n.questions) for n in s.nodes.values() if n.step <= 4] for s in (steady, uneven)
    )
    assert len(one) == 32
    assert one == other


def test_cloze_writes_the_same_questions_in_other_processes(tmp_path, library):
    search = {"strategy": "random", "batch": 20, "questions": 1}
    here, apart = (
        cloze_audit(tmp_path / str(n), library, search=search, testee={"concurrency": n})
        for n in (1, 32)
    )
    one, other = ([each.question.draft for each in s.results.values()][:20] for s in (here, apart))
    assert len(one) == 20 and one == other


async def test_a_steer_finds_untested_passages_on_its_topic(script, library):
    run = script()
    with KnowledgeBase.open(library) as kb:
        planner = Planner(run.state, kb, None, Bank(run.state, Peers()))
        for decision in range(3):
            batch = await planner.steer(decision, "comets and telescopes")
            assert {pick.passage.category for pick in batch.picks} == {"astronomy"}
            run.record(batch)
    assert len(run.state.nodes) == 30


@pytest.mark.parametrize(("strategy", "steps"), [("paper", 1), ("random", 1), ("adaptive", 2)])
async def test_only_adaptive_plans_while_a_batch_is_in_flight(script, library, strategy, steps):
    run = script(search={"strategy": strategy})
    with KnowledgeBase.open(library) as kb:
        planner = Planner(run.state, kb, None, Bank(run.state, Peers()))
        while planner.ready():
            run.record(await planner.plan())
    assert run.state.step == steps


class Proposing(World):
    """A generator that also answers the rivals' prompts."""

    def _other(self, user):
        asked = json.loads(user.partition("\n")[0])
        if "accuracy" in asked:
            return json.dumps({"topics": ["comets", "violins and choirs"]})
        if "candidate" in asked:
            return json.dumps({"new": "repeat" not in asked["candidate"]})
        chance = random.Random(user)
        name = "".join(chance.choices("aeioubdgklmnprst", k=9))
        stem = f"Which city has the {name} {chance.choice(['hall', 'tower', 'repeat'])}?"
        task = {"topic": name, "fact": "It is in Oslo.", "question": stem, "answer": "Oslo"}
        return json.dumps(task | {"wrong": ["bakudox", "lomirax", "tesunax"]})


def rival_audit(folder, library, server, strategy):
    search = {"strategy": strategy, "batch": 4, "questions": 1}
    return audited(folder, library, server, search=search, budget={"calls": 60})


def test_autobencher_tests_the_generators_topics_and_reports_their_accuracy(tmp_path, library):
    with Endpoint(Proposing(knows=lambda title: title.endswith("opera"))) as server:
        state = rival_audit(tmp_path / "run", library, server, "autobencher")
    assert state.ended.ending == "finished"
    assert {state.passage_of(each).category for each in state.findings()} == {"astronomy"}
    told = json.loads(server.sent("other")[1].user.partition("\n")[0])["accuracy"]
    assert told == {"comets": 0, "violins and choirs": 1}


def test_acd_asks_only_new_tasks_five_times_and_marks_them_ungrounded(tmp_path, library):
    with Endpoint(Proposing()) as server:
        state = rival_audit(tmp_path / "run", library, server, "acd")
    assert state.ended.ending == "finished"
    assert state.findings()
    assert all(not each.question.grounded and len(each.askings) == 5 for each in state.findings())
    assert any(node.pick.reason.startswith("mutated from") for node in state.nodes.values())
    assert any('"new": false' in request.reply for request in server.sent("other"))
    assert not any("repeat" in each.draft.stem for each in list(state.results.values())[1:])


@pytest.mark.parametrize(("strategy", "calls"), [("autobencher", 3), ("acd", 12)])
def test_a_rival_gives_up_on_junk_and_tries_afresh_on_resume(tmp_path, library, strategy, calls):
    with Endpoint(lambda _: "Lovely weather {") as server:
        state = rival_audit(tmp_path / "run", library, server, strategy)
        assert (state.ended.ending, len(server.requests)) == ("failed", calls)
        assert "stronger generator" in state.ended.reason
        server.script = Proposing()
        with Run(tmp_path / "run") as run:
            assert run_headless(run, quiet=True).ending == "finished"
