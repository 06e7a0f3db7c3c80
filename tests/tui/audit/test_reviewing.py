from sea_tui.store.run import Run
from tests.support.runs import FINDING
from tests.support.screens import after, settled, viewing

FINDINGS = {"review": {"mode": "findings"}}


def reviews(script):
    return {id: each.review for id, each in script.now().results.items() if each.question.reviewed}


async def test_one_key_judges_and_moves_on_and_undo_walks_all_the_way_back(opera):
    script = opera(**FINDINGS)
    async with viewing(Run(script.folder)) as pilot:
        text = await after(pilot, "v", "a", "a", "r")
        assert reviews(script) == {
            "opera-0": "approved",
            "opera-1": "approved",
            "castrato-0": "rejected",
        }
        assert script.state.nodes["opera"].is_source
        assert "3 left · valid findings 67%" in text
        assert "approved by tester, 2023-11-14 22:13" in await after(pilot, "h", "h")
        assert "Question 1 · Baroque opera" in await after(pilot, "u", "u", "u")
    assert reviews(script) == {}
    assert not script.state.nodes["opera"].is_source


async def test_a_reason_is_typed_or_chosen_and_cancelling_rejects_nothing(opera):
    script = opera(**FINDINGS)
    async with viewing(Run(script.folder)) as pilot:
        await after(pilot, "v", "R", "escape", "R", *"why?", "enter", "R", "2", "enter")
    reasons = [(each.event.targets, each.event.text) for each in script.now().decisions.values()]
    assert reasons == [(("opera-0",), "why?"), (("opera-1",), "another option is right too")]


async def test_a_corrected_key_rescores_the_question(opera):
    script = opera(**FINDINGS)
    async with viewing(Run(script.folder)) as pilot:
        assert "✓ Known" in await after(pilot, "v", "K", "b")
    assert script.now().results["opera-0"].status == "known"


async def test_new_wording_is_checked_and_then_asked_afresh(opera):
    script = opera(**FINDINGS)
    async with viewing(Run(script.folder)) as pilot:
        text = await after(pilot, "v", "e", "backspace", *" first?", "tab", *"Lyon", "enter")
        assert "four different options" in text
        assert "Not asked yet" in await after(pilot, "s", "enter")
    question = script.now().results["opera-0"]
    assert question.draft.stem == "Where did theatre 0 open first?"
    assert (question.draft.options[0], question.need) == ("Lyons", "ask")


async def test_a_whole_passage_is_one_decision(opera):
    script = opera(**FINDINGS)
    async with viewing(Run(script.folder)) as pilot:
        assert "Castrato" in await after(pilot, "v", "X")
        assert reviews(script) == dict.fromkeys(["opera-0", "opera-1", "opera-2"], "rejected")
        await after(pilot, "u")
    assert reviews(script) == {}


async def test_an_empty_queue_takes_up_the_next_question_to_come(new_run):
    script = new_run(review={"mode": "all"})
    async with viewing(Run(script.folder)) as pilot:
        assert "Nothing to review just now" in await after(pilot, "v", "a")
        script.passage("opera", "", "")
        assert "Not asked yet" in await settled(pilot)
        assert "You skipped 1 question" in await after(pilot, "n", "a")
    assert list(script.now().todo) == ["opera-1"]


async def test_spot_checks_are_drawn_at_random_once_each_and_counted_apart(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        text = await after(pilot, "r", "V", *"a" * 10)
    assert "10 of 10 done · target reached · passed 100%" in text
    drawn = [e.event.targets[0] for e in script.now().decisions.values() if e.event.spot_check]
    rest = [id for id, each in script.state.results.items() if each.review != "rejected"]
    assert sorted(drawn) == sorted(rest)
    assert drawn != rest


async def test_a_long_passage_opens_at_its_evidence_and_scrolls_whole(new_run):
    script = new_run()
    text = "Opening. " + "Filler words. " * 200 + "The theatre of p opened in Venice. Closing."
    script.passage("p", FINDING, text=text)
    async with viewing(Run(script.folder)) as pilot:
        assert "Venice.« Closing." in await after(pilot, "enter")
        strips = pilot.app.screen._compositor.render_strips()
        marked = " ".join(each.text for strip in strips for each in strip if each.style.underline)
        assert marked == "»The theatre of p opened in Venice.«"
        assert "Opening." in await after(pilot, "g")


async def test_rejecting_in_the_stream_demotes_the_source_in_the_tree(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        await after(pilot, "g", "r", "r")
        assert pilot.app.screen.stream.selected == "opera-2"
        assert not script.now().nodes["opera"].is_source
        assert "no source: that takes" in await after(pilot, "d")
        assert "Select a question first" in await after(pilot, "a")
