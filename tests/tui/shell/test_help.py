from sea_tui.store.run import Run
from tests.support.homes import ended_run, until
from tests.support.screens import settled, viewing


async def test_the_help_lists_every_key_that_works_on_the_audit_screen():
    async with viewing(Run(ended_run("first")), (160, 200)) as pilot:
        active = {each.binding.id for each in pilot.app.active_bindings.values()} - {None}
        await pilot.press("?")
        words = (await settled(pilot)).split()
    assert "audit.prune" in active
    assert active <= set(words)


async def test_a_question_mark_is_typed_in_a_field_and_f1_gives_help_there():
    async with viewing(None) as pilot:
        await pilot.press("n", "?")
        assert pilot.app.focused.value == "?"
        await pilot.press("f1")
        await until(pilot, "form.start")
        await pilot.press("?")
        await until(pilot, "Estimate")
