"""Scope, pages and changing documents, with a real base and engine."""

import re
import shutil

import pytest

import sea_tui
from sea_tui.audit.strategies import SELF_SUFFICIENT
from tests.support.manuals import Manual


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    return Manual(tmp_path_factory.mktemp("manual"))


def audit(manual, testee=None, budget="2000calls", **flags):
    flags = {"ask": "open", "config": {"search": {"questions": 2}}} | flags
    testee = testee or manual.assistant()
    return sea_tui.run_audit(kb=manual.kb, testee=testee, budget=budget, progress=False, **flags)


@pytest.mark.parametrize("strategy", SELF_SUFFICIENT)
def test_every_strategy_and_steering_keep_to_the_scope(manual, strategy):
    scope = {"only": ["music", "botany/*.md"], "except_": "*/page0.md"}
    run = audit(manual, budget="5calls", strategy=strategy, **scope)
    run.steer("comets and telescopes")
    sea_tui.resume_run(run, budget="60calls", testee=manual.assistant(), progress=False)
    origins = {row["origin"] for row in run.pages()}
    assert len(origins) == 11
    assert {origin.partition("/")[0] for origin in origins} == {"music", "botany"}
    assert {row["origin"].partition("#")[0] for row in run.questions()} <= origins


@pytest.mark.parametrize("scope", [{"only": "musik/*"}, {"except_": "Music"}, {"except_": "*"}])
def test_a_scope_that_matches_nothing_is_refused_before_any_call(manual, scope):
    with pytest.raises(sea_tui.BadInput, match="no document"):
        audit(manual, pytest.fail, **scope)
    assert sea_tui.list_runs() == []


def test_a_folder_left_out_is_named_then_mended_and_another_is_broken(tmp_path, sea, sea_json):
    manual = Manual(tmp_path)
    manual.write(
        "notes/bare.md", "# Notes\n\nit is what it is, and so it will be as it was before."
    )
    manual.index()
    run = audit(manual, manual.assistant(without="botany"))
    assert "1 of 25 pages got no question" in run.status()["reason"]
    shutil.rmtree(manual.kb)
    assert "botany/ stands out" in sea("pages", run).out
    rows = sea_json("pages", run)
    assert [row["origin"].partition("/")[0] for row in rows[:6]] == ["botany"] * 6
    assert (len(rows), rows[-1]["origin"], rows[-1]["asked"]) == (25, "notes/bare.md", 0)

    mended = sea_tui.run_retest(run, testee=manual.assistant(), baseline=run, progress=False)
    with pytest.raises(sea_tui.GateFailed, match="in music/"):
        sea_tui.run_retest(run, testee=manual.assistant("music"), baseline=mended, progress=False)


def test_a_changed_fact_is_set_aside_and_asked_anew_but_a_moved_one_stays(tmp_path):
    manual = Manual(tmp_path, pages=4)
    run = audit(manual, config={"search": {"questions": 20}})
    numbers = [row for row in run.questions() if re.fullmatch(r"\d{2,3}", row["answer"])]
    changed = numbers[0]
    moved = next(row for row in numbers if row["title"] != changed["title"])
    page, other = (row["origin"].partition("#")[0] for row in (changed, moved))
    manual.replace(
        page, changed["evidence"], changed["evidence"].replace(changed["answer"], "4321")
    )
    manual.replace(other, moved["evidence"], "")
    manual.write("new.md", "# Elsewhere\n\n" + moved["evidence"].replace(" ", "\n", 3))
    manual.index()
    stale = {row["id"] for row in run.questions() if changed["evidence"] in row["evidence"]}

    again = sea_tui.run_retest(
        run, all=True, kb=manual.kb, testee=manual.assistant(), progress=False
    )
    sea_tui.resume_run(run, testee=manual.assistant(), progress=False)
    for each in (again, run):
        assert {row["id"] for row in each.questions() if row["set_aside"]} == stale
        assert each.status()["set_aside"] == len(stale)
        assert "set aside" in str(each)
    assert all(row["right"] + row["wrong"] == 0 for row in again.questions() if row["set_aside"])
    twins = [row for row in run.questions() if row["input"] == changed["input"]]
    assert [row["answer"] for row in twins if row["status"] != "rejected"] == ["4321"]
    assert [row["origin"] for row in run.pages()].count(page) == 1


@pytest.mark.parametrize("indexed", [True, False])
def test_an_estimate_counts_the_scope_and_what_cloze_makes_of_it(manual, indexed):
    flags = {"only": "music", "ask": "open", "budget": "9000calls", "strategy": "random"}
    flags["config"] = {"search": {"questions": 20}}
    found = sea_tui.run_audit(dry_run=True, kb=manual.kb if indexed else manual.docs, **flags)
    assert (found.passages, found.runs_out) == (6, True)
    assert found.questions == pytest.approx(audit(manual, **flags).status()["questions"], rel=0.15)
