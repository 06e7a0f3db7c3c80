import pytest

from sea_tui.audit import events
from sea_tui.audit.values import Draft, Passage
from sea_tui.store.run import Run
from tests.support.screens import SIZES, Frames, after, viewing

TEXT = "An upload may be 250 MB. It is kept for a week."
SORRY = "Sorry, I do not know."


@pytest.fixture
def assistant(new_run):
    """A decline, an invention, and last a miss on which the judge contradicts the grader."""
    script = new_run(questions={"ask": "open"}, judge={"model": "hf:judge"})
    drafts = {
        "kept": Draft("For how long is it kept?", ("a week",), 0, TEXT[25:], ask="open"),
        "turbo": Draft("What does turbo cost?", (), 0, "“turbo” occurs nowhere.", ask="open"),
        "limit": Draft("How large?", ("250 MB",), 0, TEXT[:24], "", "open", ("0.25 GB",)),
    }
    replies = {
        "kept": [(SORRY, "declined")],
        "turbo": [("It is $9.", "wrong")] * 3,
        "limit": [("Not 250 MB [/b]\x1b[2J", "right"), *[("It is 12.", "wrong")] * 2],
    }
    script.record(
        events.BatchPlanned(1, (events.Pick(Passage("p", "Uploads", TEXT), "control"),)),
        events.QuestionsWritten("p", tuple(events.Written(*each) for each in drafts.items())),
    )
    for id, said in replies.items():
        for number, (reply, grade) in enumerate(said):
            script.record(events.Asked(id, events.Asking(number, (), reply, grade=grade)))
            if id != "kept":
                script.record(events.Judged(id, number, "wrong"))
    return script


@pytest.mark.parametrize("size", SIZES, ids=lambda size: "{}x{}".format(*size))
async def test_looks(assistant, snapshot, size):
    steps = {"live": [], "invented": ["k", "enter"], "edit": ["e"], "regrade": ["escape", "O"]}
    async with viewing(Run(assistant.folder), size) as pilot:
        for name, keys in steps.items():
            assert await after(pilot, *keys) == snapshot(name=name, extension_class=Frames)


async def test_declines_and_inventions_have_their_own_filters_and_rates(assistant):
    async with viewing(Run(assistant.folder), SIZES[1]) as pilot:
        declined, invented = await after(pilot, "f", "e"), await after(pilot, "f", "i")
        figures = await after(pilot, "c")
    assert "For how long" in declined and "turbo" not in declined
    assert "turbo" in invented and "For how long" not in invented
    assert "2 findings, 0 known, 1 declined, 0 undecided" in figures
    assert "declined on random passages: 50%" in figures
    assert "answered all the same: 100%" in figures


async def test_a_person_overrules_the_judge_on_one_reply_and_undoes_it(assistant):
    async with viewing(Run(assistant.folder)) as pilot:
        assert "Which reply?" in await after(pilot, "O")
        assert "It is 12.  (right, says a person;" in await after(pilot, "2", "r")
        assert assistant.now().results["limit"].verdicts() == ["wrong", "right", "right"]
        await after(pilot, "u")
    assert assistant.now().results["limit"].status == "finding"


async def test_an_answer_is_edited_and_keeps_its_aliases_when_only_the_wording_changes(assistant):
    async with viewing(Run(assistant.folder)) as pilot:
        await after(pilot, "e", "!", "enter")
        assert assistant.now().results["limit"].draft.aliases == ("0.25 GB",)
        await after(pilot, "K", "tab", *"1 GB", "enter")
    draft = assistant.now().results["limit"].draft
    assert (draft.stem, draft.answer) == ("How large?!", "1 GB")
