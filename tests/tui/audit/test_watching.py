import base64
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from sea_tui.audit import events
from sea_tui.audit.values import Draft, Passage
from sea_tui.store.run import Run
from tests.support.runs import FINDING, KNOWN, OPTIONS
from tests.support.screens import after, settled, text_of, viewing

WIDE = (160, 48)


async def test_the_stream_follows_until_the_person_moves_and_again_at_its_end(opera):
    script = opera()
    async with viewing(Run(script.folder), (130, 24)) as pilot:
        stream = pilot.app.screen.stream
        script.passage("harp", KNOWN, title="Harp")
        assert "Harp  " in await settled(pilot)
        await pilot.press("k")
        held = stream.selected
        script.passage("oboe", *[KNOWN] * 12, title="Oboe")
        text = await settled(pilot)
        assert "✓     Oboe" not in text
        assert "end follows" in text
        assert stream.selected == held
        assert "✓     Oboe" in await after(pilot, "G")


async def test_filters_by_verdict_node_and_text_combine_and_clear(opera):
    async with viewing(Run(opera().folder)) as pilot:
        stream = pilot.app.screen.stream
        everything = list(stream.rows)
        await after(pilot, "f", "u")
        assert stream.rows == ["tides-1"]
        await after(pilot, "escape", "shift+tab", "enter")
        assert stream.rows == ["opera-0", "opera-1", "opera-2"]
        await after(pilot, "f", "f", "slash", *"OPERA-1", "enter")
        assert stream.rows == ["opera-1"]
        assert "No question matches" in await after(pilot, "slash", "z", "z", "enter")
        await after(pilot, "escape")
        assert stream.rows == everything


async def test_a_wholly_random_audit_shows_its_error_rate(new_run):
    script = new_run(search={"strategy": "random"})
    async with viewing(Run(script.folder)) as pilot:
        assert "random passages not known yet" in await settled(pilot)
        script.passage("a", FINDING, KNOWN, KNOWN, KNOWN, arm="control")
        assert "error rate: random passages 25%" in await settled(pilot)


async def test_a_rejected_question_is_listed_with_its_reason(new_run):
    script = new_run()
    draft = Draft("Where, according to the passage?", OPTIONS, -1, "invented words")
    script.record(
        events.BatchPlanned(1, (events.Pick(Passage("p", "Opera", "Some prose."), "random"),)),
        events.QuestionsWritten("p", (events.Written("q", draft, "does not stand alone"),)),
    )
    async with viewing(Run(script.folder), WIDE) as pilot:
        text = text_of(pilot.app)
    assert "⊘ Rejected: does not stand alone" in text
    assert "Its evidence is not in the passage" in text
    assert "auto checks pass 0%" in text


async def test_a_back_off_counts_down_and_odd_money_is_named(opera):
    script = opera()
    script.record(
        events.CallReserved(900, "testee", "ask", 0.25),
        events.EngineStarted(),
        events.EngineReady(unpriced=("generator",)),
        events.Activity("the testee is rate limited", time.time() + 600),
    )
    async with viewing(Run(script.folder), WIDE) as pilot:
        text = text_of(pilot.app)
    assert "10 min · the testee is rate limited" in text
    assert "1 call cut off by a crash, and charged in full, $0.25" in text
    assert "no price is known for the generator" in text


async def test_a_long_failure_is_given_in_full(opera):
    script = opera()
    script.end("failed", "the endpoint refused. " * 40 + "Lastly, check the key")
    async with viewing(Run(script.folder)) as pilot:
        assert "c for all" in text_of(pilot.app)
        assert "check the key" in await after(pilot, "c", "j", "j")


async def test_outside_text_stays_text_on_every_screen(new_run):
    hostile = "[/INST] arr[i] [b]x\\[ \x1b[2J\x1b]52;c;eA==\x07\x9b\u202e 歌劇"
    script = new_run()
    draft = Draft(f"{hostile}?", (hostile, "b" * 5000, "劇" * 90, "d\ne"), 0, hostile)
    passage = Passage("p", hostile, f"{hostile} {'long ' * 100_000}", origin=hostile)
    script.record(
        events.BatchPlanned(1, (events.Pick(passage, "random", reason=hostile),)),
        events.QuestionsWritten("p", (events.Written("q", draft),)),
        events.Asked("q", events.Asking(0, (0, 1, 2, 3), hostile * 50_000, None, hostile)),
        events.Decided("pin", hostile, ("p",)),
        events.Activity(hostile),
        events.Faulted(hostile),
    )
    async with viewing(Run(script.folder)) as pilot:
        walk = [[], ["enter"], ["e"], ["escape", "K"], ["escape", "r"], ["q", "d", "j"], ["enter"]]
        for keys in [*walk, ["c"]]:
            text = await after(pilot, *keys)
            assert "[/INST] arr[i] [b]x\\[" in text
            assert not set(text) & set("\x1b\x07\x9b\u202e")
            strips = pilot.app.screen._compositor.render_strips()
            assert {sum(segment.cell_length for segment in strip) for strip in strips} == {80}


async def test_a_free_response_shows_what_the_testee_said(new_run):
    retest = {"retest": {"of": "/runs/first", "mode": "free-response"}}
    script = new_run(**retest)
    script.passage("opera", "")
    script.record(*(events.Asked("opera-0", events.Asking(n, (), "In Rome", -1)) for n in range(3)))
    async with viewing(Run(script.folder)) as pilot:
        text = text_of(pilot.app)
        assert "It said  In Rome" in text
        assert "still wrong 100%" in text
        assert "free-response retest" in text
        assert "cannot be steered" in await after(pilot, "t")


async def test_any_size_of_terminal_works_while_it_changes(opera):
    async with viewing(Run(opera().folder)) as pilot:
        for keys in ([], ["v"], ["q", "c"]):
            await pilot.press(*keys)
            for size in [(200, 60), (20, 6), (3, 2), (80, 24)]:
                await pilot.resize_terminal(*size)
            assert "? help" in (await settled(pilot)).splitlines()[-1]
        await pilot.press("q")
        await pilot.resize_terminal(*WIDE)
        assert "Findings against cost" in await settled(pilot)


async def test_a_still_run_repaints_nothing(opera):
    async with viewing(Run(opera().folder)) as pilot:
        frames = []
        pilot.app._display = lambda _, update: update and frames.append(update)
        pilot.app.screen.show()
        await pilot.pause(0.1)
        assert not frames
        await after(pilot, "k")
        assert frames


async def test_the_mouse_selects_folds_scrolls_and_presses_keys(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        screen = pilot.app.screen
        await pilot.click("DagTree", offset=(12, 2))
        assert screen.dag_tree.selected == "venice"
        await pilot.click("KeyBar", offset=(3, 0))
        await settled(pilot)
        assert script.now().marks == {"venice": "pruned"}
        await pilot.click("DagTree", offset=(2, 1))
        assert "venice" not in screen.dag_tree.rows
        await pilot.click("Stream", offset=(screen.stream.size.width, 1))
        assert (screen.stream.top, screen.stream.following) == (0, False)
        await pilot.double_click("Stream", offset=(12, 2))
        assert "Question 2 · Baroque opera" in await settled(pilot)


async def test_dragging_over_the_detail_selects_its_text(opera):
    async with viewing(Run(opera().folder)) as pilot:
        await pilot.mouse_down("Detail", offset=(2, 1))
        await pilot.hover("Detail", offset=(10, 1))
        await pilot.mouse_up("Detail", offset=(10, 1))
        await pilot.press("ctrl+c")
        assert pilot.app.clipboard.startswith("Where di")


async def test_copying_sends_osc_52_and_also_goes_through_tmux(opera, monkeypatch, tmp_path):
    tmux = tmp_path / "tmux"
    tmux.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/got\n/bin/cat >> {tmp_path}/got\n')
    tmux.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("TMUX", "1")
    async with viewing(Run(opera().folder)) as pilot:
        written = []
        monkeypatch.setattr(pilot.app._driver, "write", written.append)
        await after(pilot, "y")
        copied = pilot.app.clipboard
    assert "A. Venice (key)" in copied
    assert f"\x1b]52;c;{base64.b64encode(copied.encode()).decode()}\a" in written
    assert (tmp_path / "got").read_text() == f"load-buffer -w -\n{copied}"


async def test_two_viewers_see_each_others_decisions_and_undo_only_their_own(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        await pilot.press("shift+tab", "p")
        script.record(events.Decided("prune", "colleague", ("castrato",)))
        assert "✂ Castrato" in await settled(pilot)
        assert "You have no decision to undo" in await after(pilot, "u", "u")
    assert script.now().marks == {"castrato": "pruned"}


async def test_a_read_only_viewer_changes_nothing_and_is_told_so(opera):
    script = opera()
    before = script.state.seq
    async with viewing(Run(script.folder, read_only=True)) as pilot:
        text = await after(pilot, *"arReKAXpPsSitbQuV", "space")
        assert "attach without --read-only" in text
        assert "approve" not in text
        await pilot.press("v", "a", "q", "q")
        assert pilot.app.return_code == 0
    assert script.now().seq == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("INSERT INTO events (at, body) VALUES (0, 'garbage')", "is damaged"),
        (
            "CREATE TRIGGER full BEFORE INSERT ON events "
            "BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END",
            "disk is full",
        ),
    ],
)
async def test_a_log_that_cannot_be_written_is_a_message(opera, damage, message):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        with closing(sqlite3.connect(script.run.log.path)) as database, database:
            database.execute(damage)
        await after(pilot, "a")
        (told,) = pilot.app._notifications
        assert told.message.startswith("Nothing was changed")
        assert message in told.message
        assert not pilot.app.screen.state.decisions


async def test_the_palette_runs_a_command_and_lists_the_results(opera):
    script = opera()
    async with viewing(Run(script.folder)) as pilot:
        commands = {
            each.title.split(":")[0] for each in pilot.app.get_system_commands(pilot.app.screen)
        }
        assert {"Weak areas", "Retest", "Compare", "Report", "Export"} <= commands
        await after(pilot, "ctrl+p", *"pause or")
        await after(pilot, "enter")
        assert script.now().paused
        assert "Weak areas" in await after(pilot, "o")


async def test_hints_and_footer_follow_remapped_keys(new_run, sea_home):
    (sea_home / "keys.toml").write_text('version = 1\n[keys]\naudit.pause = "x"\n')
    script = new_run()
    script.passage("opera", FINDING)
    async with viewing(Run(script.folder)) as pilot:
        text = await after(pilot, "x")
    assert "Paused by tester · x resumes" in text
    assert " x resume " in text.splitlines()[-1]


def test_the_first_frame_needs_no_heavy_library():
    heavy = "{'networkx', 'numpy', 'torch', 'faiss', 'openai'}"
    code = f"import sys, sea_tui.cli.attach, sea_tui.tui.app; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
