"""Outside text stays text, and nothing tells of the author's machine."""

import shutil
from pathlib import Path

import pytest

from sea_tui.audit import decisions, events
from sea_tui.audit.values import Draft, Passage
from sea_tui.reports.html.paths import LocalPaths, short_name
from tests.support.browsing import text
from tests.support.reported import AWKWARD, awkward_run, retest
from tests.support.runs import FINDING, OPTIONS, Script


def with_origins(script, *origins):
    for id, origin in enumerate(origins):
        passage = Passage(f"p{id}", "Guide", "It lives in /usr/local/bin.", origin, origin=origin)
        draft = Draft("Where does it live?", OPTIONS, 0, passage.text)
        script.record(
            events.BatchPlanned(1, (events.Pick(passage, "control"),)),
            events.QuestionsWritten(passage.id, (events.Written(f"q{id}", draft),)),
        )
        script.ask(f"q{id}", FINDING)
    return script


def test_markup_in_outside_text_stays_text(tmp_path, view):
    script = awkward_run(tmp_path / "<img src=run>")
    script.passage("twice", FINDING, FINDING, title=AWKWARD[0], text=AWKWARD[0] + "x" * 500)
    script.passage("child", FINDING, title=AWKWARD[0], parents=["twice"])
    script.record(decisions.review(script.state, AWKWARD[0], "approve", ["q3"], AWKWARD[0]))
    page = view(
        script, retest(script, tmp_path / "\"'><b>", lambda _: FINDING, model=f"hf:{AWKWARD[0]}")
    )
    page.locator(".dag circle").first.click()
    assert AWKWARD[0] in text(page, ".dag .panel")
    page.evaluate("location.hash = 'run0-findings?open=q3'")
    assert text(page, ".history").count(AWKWARD[0]) == 2 and AWKWARD[1] in text(page, ".results")
    assert page.evaluate("[window.hacked, document.images.length]") == [None, 0]
    assert page.locator("script").count() == 3
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_source_is_a_link_or_the_path_within_the_source(tmp_path, view):
    origins = ["https://docs.example/a#b", "javascript:alert(1)", "faq/new.md#top"]
    origins += ["/home/ann/manual/guides/a.pdf, page 2", "/home/ann/manual/index.md"]
    page = view(with_origins(Script(tmp_path / "run"), *origins))
    assert sorted(page.locator(".finding .origin").all_inner_texts()) == sorted(
        f"Source: {each.removeprefix('/home/ann/manual/')}" for each in origins
    )
    assert page.locator(".origin a").evaluate_all("all => all.map(a => a.href)") == origins[:1]
    page.emulate_media(media="print")
    assert page.locator(".finding .origin:visible").count() == 5


def test_no_local_path_is_anywhere_in_the_file(tmp_path, sea):
    testee = {"model": "command:bot", "command": ["/opt/secret/ask"], "folder": "/home/ann/secret"}
    script = Script(
        tmp_path / "run",
        kb="/home/ann/secret/kb",
        testee=testee,
        generator={"model": "hf:/srv/secret/writer"},
    )
    with_origins(script, "/home/ann/secret/docs/a.md", "/srv/secret/wiki/b.md")
    note = "call failed: no such file: '/var/my secret/key.pem' (/opt/secret/ask)"
    script.record(
        events.Asked("q0", events.Asking(3, (0, 1, 2, 3), "See /home/ann/secret/x.md", note=note)),
        decisions.review(script.state, "ann", "approve", ["q0"], "as in /home/ann/secret/y.md"),
        events.EngineEnded("failed", r"cannot read C:\Users\ann\secret\z.txt or ~/secret/z.txt"),
    )
    again = retest(script, tmp_path / "again", lambda _: FINDING, model="hf:../secret/tuned")
    for page in (sea("report", script.run, again.run).out, sea("report", again.run).out):
        assert "secret" not in page and "/home" not in page and str(tmp_path) not in page
        assert "It lives in /usr/local/bin." in page


def test_runs_of_the_first_release_give_no_local_path(tmp_path, sea):
    shutil.copytree(Path(__file__).parents[2] / "released" / "0.1.0", tmp_path / "old")
    page = sea("report", *(tmp_path / "old" / each for each in ("audit", "retest"))).out
    assert '"articles.jsonl, line 16"' in page and "/tmp" not in page


@pytest.mark.parametrize(
    "message",
    ["see https://docs.example/a/b", "3/4 and/or 1 / 2", "guides/api/ stands out", "hf:org/model"],
)
def test_what_only_looks_like_a_path_is_left_alone(message):
    assert LocalPaths(["/home/ann/kb"], []).message(message) == message


def test_a_model_keeps_its_owner_but_not_its_folder():
    names = ["hf:google/flan-t5", "hf:/models/tuned/", "python:bot:ask", r"hf:D:\models\tuned"]
    assert list(map(short_name, names)) == ["google/flan-t5", "tuned", "bot:ask", "tuned"]


def test_a_report_names_no_header_or_system_prompt(tmp_path, sea):
    testee = {"model": "openai:m", "base_url": "http://127.0.0.1:1/private-path/v1"}
    testee |= {"system_prompt": "private words", "headers": {"X-Team": "private-team"}}
    page = sea("report", Script(tmp_path / "run", testee=testee).run).out
    assert "with a system prompt of its own" in page and "private" not in page
