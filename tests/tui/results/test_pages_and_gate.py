import tomllib

import pytest

from sea_tui.store.locations import runs_dir
from tests.support.endpoint import Endpoint
from tests.support.homes import fill, until
from tests.support.manuals import Manual
from tests.support.reported import awkward_run
from tests.support.screens import after, viewing


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def test_pages_show_what_went_wrong_and_their_text_stays_text():
    with awkward_run(runs_dir() / "awkward").run:
        async with viewing(None) as pilot:
            await pilot.press("D")
            await until(pilot, "Something went wrong on 6 of the 6 pages asked")
            page = await after(pilot, "j")
            assert "What went wrong" in page
            assert "<script>window.hacked=1" in page
            assert "Never asked" in await after(pilot, "s", "s")


async def test_a_file_is_asked_from_the_list_and_a_short_budget_shows_as_partial(tmp_path):
    (tmp_path / "set.csv").write_text("question,answer\nWhich port?,8080\nWhich day?,Friday\n")
    with Endpoint(lambda request: "Port 8080, on Friday.") as server:
        async with viewing(None) as pilot:
            assert "name a file of questions" in await after(pilot, "F", "enter")
            await fill(pilot, testee__model="openai:scripted", testee__base_url=server.url)
            await fill(pilot, file="set.csv", fail_above="10%", budget__calls=3)
            await until(pilot, "Testee: price unknown")
            await pilot.press("enter")
            await until(pilot, "gate failed")
            await pilot.press("q")
            await until(pilot, "failed: the run is partial")
            assert "◪ partial" in await after(pilot)


async def test_the_form_scopes_an_audit_and_counts_what_is_in_scope(tmp_path):
    manual = Manual(tmp_path, pages=8)
    async with viewing(None) as pilot:
        assert "except" not in await after(pilot, "n")
        await fill(pilot, kb=manual.docs)
        await fill(pilot, search__only="musik")
        await until(pilot, "'musik' matches no document")
        await fill(pilot, search__only="music, botany/*", search__except="*/page0.md")
        await until(pilot, "all 3 passages")
        await pilot.press("ctrl+s")
        await until(pilot, "holds no key")
        await pilot.press("enter")
        await until(pilot, "Saved")
    search = tomllib.loads((tmp_path / "sea.toml").read_text())["search"]
    assert (search["only"], search["except"]) == (["music", "botany/*"], ["*/page0.md"])
