"""Audits from Python, with functions as the models."""

import asyncio
import signal
import subprocess
import sys
import threading

import pytest

import sea_tui
from tests.support.terminals import SEA, Terminal


def test_a_function_is_audited_and_its_findings_retested(base, bot, tmp_path, sea_json, capsys):
    run = sea_tui.run_audit(kb=base, testee=bot, budget="40calls", run=tmp_path / "run", seed=1)
    assert "40 of 40 calls" in capsys.readouterr().err
    told = run.status()
    assert told == sea_json("status", "run")
    assert (told["state"], told["unpriced"], len(bot.prompts)) == ("finished", ["testee"], 40)

    again = sea_tui.run_retest(run, progress=False)
    assert capsys.readouterr().err == ""
    (pair,) = sea_tui.compare_runs([run, again])["pairs"]
    assert len(pair["shared"]) == told["findings"] > 0
    with pytest.raises(sea_tui.GateFailed, match="questions fail") as failed:
        sea_tui.run_retest(run, fail_above=0.1)
    assert sea_tui.open_run(failed.value.folder).status()["strategy"] == "retest"


def test_a_config_may_be_a_dict_and_keywords_go_over_it(base, bot):
    config = {"kb": base, "testee": {"model": bot, "price_per_call": 0.5}, "budget": {"usd": 99.0}}
    told = sea_tui.run_audit(config=config, budget="3usd").status()
    assert (told["spent_usd"], len(bot.prompts)) == (3.0, 6)
    assert config["budget"] == {"usd": 99.0}


def test_a_dry_run_calls_and_stores_nothing(base, bot):
    estimate = sea_tui.run_audit(kb=base, testee=bot, dry_run=True)
    assert "price unknown: a dollar cap needs price_per_call" in repr(estimate)
    (party,) = estimate.parties
    assert (party.private, party.price) == (False, None)
    assert bot.prompts == sea_tui.list_runs() == []


async def test_the_blocking_call_works_inside_a_running_loop(base, bot):
    assert sea_tui.run_audit(kb=base, testee=bot, budget="9calls").status()["testee_calls"] == 9
    assert [each.ok for each in sea_tui.check_models(testee=lambda prompt: "1, 2")] == [True]


async def test_an_async_testee_is_awaited_on_the_callers_loop(base, bot):
    loops = set()

    async def testee(prompt):
        loops.add(asyncio.get_running_loop())
        return bot(prompt)

    await sea_tui.run_audit_async(kb=base, testee=testee, budget="9calls")
    assert loops == {asyncio.get_running_loop()}


async def test_cancelling_keeps_the_replies_in_flight_and_the_run_resumes(base, bot, tmp_path, sea):
    asked, release = asyncio.Event(), asyncio.Event()

    async def testee(prompt):
        asked.set()
        await release.wait()
        return bot(prompt)

    folder = tmp_path / "run"
    flags = {"kb": base, "testee": testee, "budget": "20calls", "run": folder}
    audit = asyncio.create_task(sea_tui.run_audit_async(**flags))
    await asked.wait()
    audit.cancel()
    await asyncio.sleep(0.05)
    release.set()
    with pytest.raises(asyncio.CancelledError):
        await audit
    told = sea_tui.open_run(folder).status()
    assert (told["state"], told["lost_calls"], told["testee_calls"]) == ("stopped", 0, 1)

    assert "resume_run" in sea("resume", folder, "--headless", status=2).err
    with pytest.raises(sea_tui.BadInput, match="pass a function of that name"):
        sea_tui.resume_run(folder, testee=bot)
    run = await sea_tui.resume_run_async(folder, testee=testee)
    assert (run.status()["state"], len(bot.prompts)) == ("finished", 20)


@pytest.mark.parametrize("in_a_loop", [False, True])
def test_ctrl_c_leaves_a_run_that_resumes(base, bot, tmp_path, in_a_loop):
    def testee(prompt):
        if len(bot.prompts) == 0:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            threading.Event().wait(0.3)
        return bot(prompt)

    def audit():
        with pytest.raises(KeyboardInterrupt, match="resume_run"):
            sea_tui.run_audit(kb=base, testee=testee, budget="20calls", run=tmp_path / "run")

    async def cell():
        audit()

    before = signal.getsignal(signal.SIGINT)
    asyncio.run(cell()) if in_a_loop else audit()
    assert signal.getsignal(signal.SIGINT) is before
    assert sea_tui.open_run("run").status()["state"] == "stopped"
    run = sea_tui.resume_run("run", testee=testee)
    assert run.status()["testee_calls"] == len(bot.prompts) == 20
    assert sea_tui.resume_run(run, budget="25calls").status()["testee_calls"] == 25


async def test_another_terminal_can_watch_and_stop_it(base, bot, tmp_path):
    async def testee(prompt):
        await asyncio.sleep(0.5)
        return bot(prompt)

    def watch():
        with Terminal([*SEA, "attach", "run"]) as terminal:
            terminal.wait_for(lambda: "running" in terminal.text.lower())
        subprocess.run([*SEA, "ctl", "run", "stop"], check=True, capture_output=True)

    config = {"testee": {"concurrency": 1}}
    flags = {"kb": base, "testee": testee, "config": config, "run": tmp_path / "run"}
    run, _ = await asyncio.gather(sea_tui.run_audit_async(**flags), asyncio.to_thread(watch))
    assert run.status()["reason"] == "stopped on request"


def test_a_function_that_keeps_raising_fails_the_run_and_finds_nothing(base):
    def testee(prompt):
        raise ValueError("no model loaded")

    config = {"testee": {"retries": 0}}
    with pytest.raises(sea_tui.RunFailed, match=r"(?s)no model loaded.*resume_run") as failed:
        sea_tui.run_audit(kb=base, testee=testee, config=config)
    assert sea_tui.open_run(failed.value.folder).status()["findings"] == 0


def test_a_budget_that_went_on_faults_names_their_cause(base, capsys):
    config = {"testee": {"retries": 0}}
    run = sea_tui.run_audit(kb=base, testee=lambda prompt: None, budget="1calls", config=config)
    warning = "1 of 1 testee calls failed; the last: the function returned NoneType, not str"
    assert run.status()["warnings"] == [warning]
    assert warning in capsys.readouterr().err


def test_a_retest_is_judged_by_the_function_that_judged_the_audit(base):
    judged = []

    def judge(prompt):
        judged.append(prompt)
        return "A"

    flags = {"ask": "open", "budget": "12calls", "config": {"judge": {"price_per_call": 0}}}
    run = sea_tui.run_audit(kb=base, testee=lambda prompt: "1066", judge=judge, **flags)
    judged.clear()
    assert sea_tui.run_retest(run, all=True, budget="3calls").status()["state"] == "finished"
    assert judged
    with pytest.raises(sea_tui.BadInput, match=r"as testee=FUNCTION to .*run_retest"):
        sea_tui.run_retest(run.folder, all=True)


def test_errors_are_those_of_the_command_line(sea):
    with pytest.raises(sea_tui.BadInput) as refused:
        sea_tui.run_audit(budget="plenty")
    assert sea("audit", "--budget", "plenty", status=2).err == f"sea: {refused.value}\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"budgets": "5usd"}, "did you mean 'budget'"),
        ({"budget": 500}, "5usd or 2000calls"),
        ({"strategy": "best"}, "must be one of"),
        ({"run": f"{__file__}/run"}, "cannot make the run"),
        ({"seed": "one"}, "seed"),
        ({"testee": 3}, "testee.model"),
        ({"config": {"testee": "hf:x"}}, "testee"),
        ({"config": {"testee": {"extra_body": {"a": object()}}}}, "cannot be stored"),
    ],
)
def test_a_bad_keyword_is_named_and_nothing_is_stored(flags, message):
    with pytest.raises(sea_tui.BadInput, match=message):
        sea_tui.run_audit(**flags)
    assert sea_tui.list_runs() == []


def test_the_public_names_load_no_heavy_library():
    code = "import sys; from sea_tui import *; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "sea_tui.api.running" in loaded.stdout.split()
    assert not {"torch", "textual", "openai", "faiss"} & set(loaded.stdout.split())
