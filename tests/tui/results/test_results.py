"""Each result, by the real command behind it."""

import json
import re

import pytest

from sea_tui.store import catalogue
from sea_tui.store.locations import runs_dir
from sea_tui.store.run import Run
from tests.support.endpoint import Endpoint
from tests.support.homes import ended_run, fill, until
from tests.support.reported import awkward_run, retest, topical_run
from tests.support.runs import KNOWN, Script
from tests.support.screens import after, text_of, viewing


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def test_weak_areas_open_from_the_audit_screen_and_an_llm_summarises_them():
    with Endpoint(lambda request: "It confuses [b]cities.") as server:
        script = topical_run(runs_dir() / "topics")
        async with viewing(script.run) as pilot:
            await pilot.press("W")
            await until(pilot, "2 leads, ranked overall")
            assert "ranked by size" in await after(pilot, "s")
            assert "Volcano" in await after(pilot, "j", "y")
            assert "Source passages" in pilot.app.clipboard
            assert server.requests == []
            assert "name an LLM" in await after(pilot, "m", "enter")
            await fill(pilot, writer__model="openai:scripted", writer__base_url=server.url)
            await fill(pilot, writer__price_in=2.5, writer__price_out=10)
            await pilot.press("enter")
            await until(pilot, "It confuses [b]cities.")
            assert "Error DAG" in await after(pilot, "escape")


async def test_a_clusters_findings_are_exported_retested_reviewed_and_listed(tmp_path):
    script = topical_run(runs_dir() / "topics")
    with Endpoint(lambda request: "A") as server:
        async with viewing(script.run) as pilot:
            await pilot.press("W")
            await until(pilot, "2 leads, ranked overall")
            await pilot.press("j")
            wanted = sorted(pilot.app.screen.selected["question_ids"])
            assert wanted == [f"volcano{number}-0" for number in range(8)]
            await after(pilot, "E", "enter")
            await until(pilot, "Wrote")
            await pilot.press("v")
            await until(pilot, "8 left")
            assert sorted(each.id for each in pilot.app.screen.queue.left()) == wanted
            await after(pilot, "escape", "f")
            await until(pilot, "Error DAG")
            assert sorted(pilot.app.screen.stream.rows) == wanted
            await pilot.press("W")
            await until(pilot, "2 leads, ranked overall")
            await pilot.press("j", "T")
            await until(pilot, "Asks the findings in")
            await fill(pilot, testee__model="openai:scripted", testee__base_url=server.url)
            await until(pilot, f"sends its prompts to {server.url}")
            await pilot.press("enter")
            await until(pilot, "every question has been asked")
            assert sorted(pilot.app.screen.watched.state.results) == wanted
    [export] = tmp_path.glob("topics-*.jsonl")
    assert sorted(json.loads(row)["id"] for row in export.read_text().splitlines()) == wanted


async def test_a_run_with_no_findings_has_no_areas_and_no_retest():
    with Script(runs_dir() / "clean").run as run:
        async with viewing(run) as pilot:
            await pilot.press("T")
            await until(pilot, "no questions to retest")
            await pilot.press("W")
            await until(pilot, "No lead yet")


async def test_a_read_only_viewer_cannot_start_a_retest():
    async with viewing(Run(ended_run("first"), read_only=True)) as pilot:
        assert "Retest" not in await after(pilot, "o")
        assert "Mode" not in await after(pilot, "escape", "T")


async def test_a_retest_starts_as_a_new_run_and_opens():
    first = ended_run("first")
    with Endpoint(lambda request: "A") as server:
        async with viewing(None) as pilot:
            await pilot.press("o", "t")
            await until(pilot, "Asks the 2 findings of first again")
            await fill(pilot, testee__model="openai:scripted", testee__base_url=server.url)
            await fill(pilot, mode="open-book")
            await until(pilot, f"sends its prompts to {server.url}")
            await pilot.press("enter")
            await until(pilot, "every question has been asked")
            settings = pilot.app.screen.watched.state.settings
    assert (settings.retest.of, settings.retest.mode) == (str(first), "open-book")
    assert all("opened in Venice" in request.user for request in server.requests)
    assert len(server.requests) == 10
    assert len(catalogue.listed()) == 2


async def test_a_run_is_compared_with_its_retest_and_their_text_stays_text():
    source = awkward_run(runs_dir() / "awkward")
    with source.run, retest(source, runs_dir() / "again", lambda question: KNOWN * 5).run:
        ended_run("unrelated", age=9)
        async with viewing(source.run, (160, 48)) as pilot:
            await pilot.press("C")
            await until(pilot, "[ ] again")
            assert re.search(r"\[ \] unrelated .*flan-t5-small · 20\d\d-", text_of(pilot.app))
            assert "tick at least one run" in await after(pilot, "enter")
            await pilot.press("space", "enter")
            await until(pilot, "awkward → again  6 fixed, 0 new, 0 shared")
            page = await after(pilot, "j")
    assert "<script>window.hacked=1</script>" in page
    assert "東京" in page
    assert not set(page) & set("\x1b\x00\u202e")


async def test_a_report_is_written_and_replaces_a_file_only_when_asked_twice(tmp_path):
    ended_run("first")
    (tmp_path / "first.html").write_text("mine")
    async with viewing(None) as pilot:
        assert "first.html exists" in await after(pilot, "H", "enter")
        assert (tmp_path / "first.html").read_text() == "mine"
        await pilot.press("enter")
        await until(pilot, "Wrote")
    assert "Baroque opera" in (tmp_path / "first.html").read_text("utf-8")


async def test_an_export_takes_its_format_and_filters_and_shows_the_commands_refusal(tmp_path):
    ended_run("first")
    async with viewing(None) as pilot:
        await pilot.press("E", "down", "right", "enter")
        await until(pilot, lambda: "Format" not in text_of(pilot.app))
        await pilot.press("E", "left", "left", "left")
        await until(pilot, "first-inspect")
        await pilot.press("down", "down", "right", "enter")
        await until(pilot, lambda: pilot.app.screen.query(".-problem"))
        await pilot.press("left", "enter")
        await until(pilot, "Copy the command")
        await pilot.press("y")
        await until(pilot, lambda: pilot.app.clipboard.startswith("inspect eval"))
    rows = map(json.loads, (tmp_path / "first.jsonl").read_text().splitlines())
    assert [row["status"] for row in rows] == ["finding", "finding"]
    assert list((tmp_path / "first-inspect").glob("*.py"))
