import tomllib

import pytest

from sea_tui.store import catalogue, config
from sea_tui.store.run import Run
from tests.support.audits import wait_for
from tests.support.bases import make_base
from tests.support.endpoint import Endpoint
from tests.support.homes import ended_run, fill, until
from tests.support.screens import after, text_of, viewing

OWN = {"testee__model": "openai:mine", "testee__base_url": "http://127.0.0.1:9/v1"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def saved(pilot):
    await pilot.press("ctrl+s")
    await until(pilot, "holds no key")
    await pilot.press("enter")
    await until(pilot, "Saved")
    with open("sea.toml", "rb") as file:
        return tomllib.load(file)


async def test_an_audit_starts_from_the_form_and_resumes_from_the_list(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", "a-secret-of-mine")
    base = make_base(tmp_path / "kb")
    with Endpoint(key="a-secret-of-mine") as server:
        async with viewing(None) as pilot:
            await pilot.click("#new")
            await fill(
                pilot,
                kb=base,
                testee__model="openai:scripted",
                testee__base_url=server.url,
                testee__api_key_env="$MY_KEY",
                testee__price_in="2.5",
                testee__price_out="$10",
                budget__usd="1",
                budget__calls="10",
            )
            await until(pilot, "$2.5 in, $10 out")
            assert server.requests == []
            await pilot.click("#start")
            await until(pilot, "finished")
            assert len(server.sent("ask")) == 10

            await pilot.press("q")
            await until(pilot, "r resume")
            await pilot.press("r", "enter")
            await until(pilot, "raise the calls above the 10 used")
            await until(pilot, "sends its prompts to")
            await pilot.press("1", "5", "enter")
            await until(pilot, "Error DAG")
        (folder,) = catalogue.listed()
        with Run(folder) as run:
            state = wait_for(run, lambda state: state.ended)
        assert state.ledger.testee_calls == len(server.sent("ask")) == 15
    assert state.settings.testee.api_key_env == "MY_KEY"
    assert "a-secret" not in (folder / "config.toml").read_text()


async def test_starting_with_a_mistake_names_it_and_goes_to_its_field():
    mistakes = [
        ({"kb": "nowhere"}, "kb", "no folder or file at nowhere"),
        ({"testee__model": "gpt-4o"}, "testee.model", "write openai:NAME"),
        (OWN | {"testee__base_url": "localhost:80"}, "testee.base_url", "not a URL"),
        (OWN | {"testee__api_key_env": "UNSET"}, "testee.api_key_env", "UNSET is not set"),
        (OWN | {"testee__api_key_env": "sk-123"}, "testee.api_key_env", "takes the name of"),
        (OWN | {"budget__usd": "5"}, "testee.price_in", "no price is listed"),
        (OWN | {"testee__price_in": "0,15"}, "testee.price_in", "not an amount of dollars"),
        ({"generator__model": "openai:gpt-4o"}, "budget.usd", "needs a dollar cap"),
        ({"budget__calls": ""}, "budget.usd", "give a budget"),
        ({"budget__calls": "1.5"}, "budget.calls", "not a whole number"),
        ({"budget__usd": "nan"}, "budget.usd", "not an amount"),
        ({"strategy": "acd"}, "generator.model", "needs an LLM generator"),
    ]
    async with viewing(None) as pilot:
        await pilot.press("n")
        await fill(pilot, testee__model="openai:")  # which brings its fields
        await fill(pilot, testee__model="")
        fields = {each.name: each for each in pilot.app.screen.query("Entry, Radio")}
        usual = {name.replace(".", "__"): field.value for name, field in fields.items()}
        for values, field, cause in mistakes:
            await fill(pilot, **usual | values)
            await until(pilot, cause)
            await pilot.press("ctrl+r")
            await until(pilot, lambda field=field: pilot.app.focused.name == field)
            await until(pilot, cause)
    assert catalogue.listed() == []


async def test_the_form_is_filled_by_keys_and_mouse_and_saved_as_a_config(tmp_path):
    (tmp_path / "my docs").mkdir()
    async with viewing(None) as pilot:
        await after(pilot, "n", "m")
        await pilot.press("right", "enter", *["down"] * 4, "tab", *"2,000", "enter", "l")
        await pilot.click(pilot.app.screen.query("Radio")[1], offset=(10, 0))
        await saved(pilot)
        await pilot.press("ctrl+s")
        await until(pilot, "holds no key")
        await pilot.press("enter")
        await until(pilot, "sea.toml exists")
    settings = config.to_settings(config.read(tmp_path / "sea.toml"))
    assert settings.kb == str(tmp_path / "my docs")
    assert (settings.budget.calls, settings.search.strategy) == (2000, "adaptive")
    assert settings.review.mode == "findings"


async def test_a_loaded_config_keeps_the_keys_that_have_no_field(tmp_path):
    (tmp_path / "old.toml").write_text(
        'seed = 7\n[testee]\nmodel = "openai:gpt-4o-mini"\nsystem_prompt = "Be brief."\n'
        "[search]\nprune = false\n[budget]\nusd = 3"
    )
    async with viewing(None) as pilot:
        await pilot.press("n", "ctrl+o")
        await fill(pilot, file="absent.toml")
        await pilot.press("enter")
        await until(pilot, "cannot read absent.toml")
        await fill(pilot, file="old.toml")
        await pilot.press("enter")
        await until(pilot, "for $3.00")
        table = await saved(pilot)
    assert (table["seed"], table["search"]["prune"], table["budget"]) == (7, False, {"usd": 3})
    assert table["testee"]["system_prompt"] == "Be brief."


async def test_a_copied_runs_key_headers_and_prices_do_not_follow_to_another_endpoint():
    testee = {"model": "openai:mine", "base_url": "http://127.0.0.1:9/v1", "max_tokens": 9}
    private = {"api_key_env": "MINE", "headers_env": {"X-Key": "MINE"}, "price_in": 1.0}
    ended_run("first", testee=testee | private)
    async with viewing(None) as pilot:
        await until(pilot, "finished")
        await pilot.press("c")
        await until(pilot, "MINE")
        await fill(pilot, testee__base_url="http://127.0.0.1:10/v1")
        await until(pilot, "Ready")
        assert "MINE" not in text_of(pilot.app)
        table = await saved(pilot)
    assert table["testee"]["max_tokens"] == 9
    assert not private.keys() & table["testee"].keys()


async def test_open_questions_bring_their_fields_and_choice_leaves_them_behind():
    async with viewing(None) as pilot:
        assert "Judge" not in await after(pilot, "n")
        await fill(pilot, ask="open", questions__unanswerable="10", judge__model="hf:some/judge")
        await until(pilot, "'10' is not a share")
        await fill(pilot, questions__unanswerable="10%")
        table = await saved(pilot)
        assert table["questions"] == {"ask": "open", "unanswerable": 0.1}
        assert table["judge"] == {"model": "hf:some/judge"}
        await fill(pilot, ask="choice")
        await until(pilot, "Ready")
        assert "judge" not in text_of(pilot.app).lower()


@pytest.mark.parametrize("body", ['{"q": "{prompt}"}', '{ q = "{prompt}" }'])
async def test_a_service_is_described_in_the_form_and_is_never_private(body):
    url = "http://127.0.0.1:9/ask"
    async with viewing(None) as pilot:
        await pilot.press("n")
        await fill(pilot, testee__model="rest:bot", testee__url=url, testee__body="{")
        await until(pilot, "the body cannot be read")
        await fill(pilot, testee__body=body, testee__reply="data.answer")
        await until(pilot, "127.0.0.1:9 · price unknown")
        assert "stays on this computer" not in text_of(pilot.app)
        await fill(pilot, testee__price_per_call="0.002")
        await until(pilot, "$0.002 a call")
        table = await saved(pilot)
    keys = {"url": url, "body": {"q": "{prompt}"}, "reply": "data.answer", "price_per_call": 0.002}
    assert table["testee"] == {"model": "rest:bot"} | keys


async def test_typing_a_function_or_a_plug_in_imports_nothing(tmp_path, monkeypatch):
    (tmp_path / "trap.py").write_text("open('imported', 'w')\nask = str")
    (info := tmp_path / "trap-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: trap\nVersion: 1")
    (info / "entry_points.txt").write_text("[sea_tui.providers]\ntrap = trap:ask")
    monkeypatch.syspath_prepend(tmp_path)
    async with viewing(None) as pilot:
        await pilot.press("n")
        for model, goes_to in [("python:trap:ask", "your function"), ("trap:x", "plug-in of trap")]:
            await fill(pilot, testee__model=model)
            await until(pilot, f"{goes_to} · price unknown")
        await saved(pilot)
    assert not (tmp_path / "imported").exists()


@pytest.mark.parametrize("keys", [["r"], ["T"], ["enter", "space"]])
async def test_what_a_run_would_start_is_shown_before_it_starts(keys, tmp_path):
    testee = {"model": "command:theirs", "command": ["touch", str(tmp_path / "ran")]}
    folder = ended_run("sent", ending=None, testee=testee)
    async with viewing(None) as pilot:
        await until(pilot, "interrupted")
        for key in keys:
            await after(pilot, key)
        await until(pilot, "runs `touch")
    with Run(folder) as run:
        assert not run.engine_alive() and not (tmp_path / "ran").exists()


async def test_the_form_previews_a_file_with_the_share_that_is_kept(tmp_path):
    (tmp_path / "a.md").write_text("# Fees\n\nA berth at the [north] quay costs ~~40~~ 55 crowns.")
    async with viewing(None) as pilot:
        await pilot.click("#new")
        await fill(pilot, kb=tmp_path / "a.md")
        await pilot.press("ctrl+g")
        await until(pilot, "the [north] quay costs 55 crowns")
        await until(pilot, "95% of the text")


async def test_a_tier_halves_the_price_and_says_how_many_round_trips_it_takes():
    async with viewing(None) as pilot:
        await pilot.click("#new")
        await until(pilot, "Testee")
        await fill(pilot, testee__model="openai:mine")
        await until(pilot, "$/M in")
        await fill(pilot, **OWN, testee__price_in="2", testee__price_out="8", testee__tier="batch")
        await until(pilot, "round trips")
        assert "$1 in, $4 out" in text_of(pilot.app)
        assert (await saved(pilot))["testee"]["tier"] == "batch"
