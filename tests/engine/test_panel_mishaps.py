"""A panel in the hands of someone who mistypes, tidies up and changes their mind."""

import shutil
import threading
import time

import pytest

import sea_tui
from sea_tui.api import panels


def first(prompt):
    return "A"


def second(prompt):
    return "B"


@pytest.fixture
def flags(base, tmp_path):
    return {"kb": base, "out": tmp_path / "panel", "strategy": "random", "progress": False}


def calls(panel):
    return {run.name: run.status()["testee_calls"] for run in panel.runs}


def test_a_mistyped_testee_is_corrected_by_the_same_command_and_one_that_answered_is_not(flags):
    with pytest.raises(sea_tui.BadInput, match="you can correct it"):
        sea_tui.run_panel(testees=[first, "python:json:secnd"], budget="8calls", **flags)
    panel = sea_tui.run_panel(testees=[first, second], budget="8calls", **flags)
    assert [(name.rpartition("-")[2], n) for name, n in calls(panel).items()] == [
        ("first", 4),
        ("second", 4),
    ]
    question = panel.runs[0].questions()[0]["id"]
    panel.runs[0].reject(question)
    assert question in [each["id"] for each in panel.runs[1].questions(status=["rejected"])]
    with pytest.raises(sea_tui.BadInput, match="holds another panel"):
        sea_tui.run_panel(testees=[second, first], budget="8calls", **flags)


def test_a_moved_panel_goes_on_without_a_deleted_run_and_without_its_share(flags, tmp_path, sea):
    def third(prompt):
        return "C"

    flags["config"] = {"testees": [{"model": each} for each in (first, second, third)]}
    shutil.rmtree(sea_tui.run_panel(budget="6calls", **flags).runs[0].folder)
    flags["out"] = flags["out"].rename(tmp_path / "moved")
    panel = sea_tui.run_panel(budget="12calls", **flags)
    assert list(calls(panel).values()) == [4, 4]
    assert [name.rpartition("-")[2] for name in panel.status()["missing"]] == ["first"]
    assert "left out" in " ".join(sea("status", panel).out.split())
    assert "is a panel" in sea("resume", panel, "--reworded", "--headless", status=2).err


def test_a_higher_total_restarts_the_run_that_had_finished(flags):
    gate = threading.Event()

    def slow(prompt):
        gate.wait()
        return "B"

    def until(holds):
        deadline = time.monotonic() + 120
        while not holds():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    given = {"testees": [first, slow], "budget": "4calls", **flags}
    engines = threading.Thread(target=sea_tui.run_panel, kwargs=given)
    engines.start()
    try:
        until((flags["out"] / "panel.json").exists)
        panel = sea_tui.open_panel(flags["out"])
        quick = panel.runs[0]
        until(lambda: quick.status()["state"] == "finished")
        with pytest.raises(sea_tui.BadInput, match="slow is still running"):
            sea_tui.run_panel(**given)
        assert quick.status()["state"] == "finished"
        panel.pause()
        panel.budget("10calls")
        panel.resume()
        until(lambda: quick.status()["testee_calls"] == 5)
    finally:
        gate.set()
        engines.join()
    assert list(calls(panel).values()) == [5, 5]


def test_common_prices_and_a_tier_reach_testees_at_their_own_addresses_but_no_key(base, tmp_path):
    def testee(**common):
        common |= {"price_in": 1, "price_out": 2, "tier": "batch", "api_key_env": "KEY"}
        listed = [{"model": f"openai:{n}", "base_url": f"http://127.0.0.1:{n}/v1"} for n in (8, 9)]
        config = {"testee": common, "testees": listed}
        job = panels.job(out=tmp_path / "panel", kb=base, config=config, budget="9calls")
        model = next(iter(job.settings.values())).testee
        return model.price_in, model.tier, bool(model.api_key_env)

    assert testee() == (1, "batch", False)
    assert testee(base_url="http://127.0.0.1:7/v1") == (None, None, False)
