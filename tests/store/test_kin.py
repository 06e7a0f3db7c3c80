"""A verdict on a question holds in every run that has the question."""

import shutil

import pytest

import sea_tui
from sea_tui.store.locations import runs_dir
from tests.support.reported import retest
from tests.support.runs import FINDING, Script


@pytest.fixture
def family(tmp_path):
    audit = Script(tmp_path / "here" / "audit")
    audit.passage("p", FINDING, FINDING, FINDING)
    audit.passage("known", "r")
    sea_tui.open_run(audit.run.folder).approve("p-2")
    audit.run.sync()
    names = ("first", "second")
    scripts = [audit, *(retest(audit, tmp_path / "here" / n, lambda _: FINDING) for n in names)]
    for each in scripts:
        each.run.close()
    return [sea_tui.open_run(each.run.folder) for each in scripts]


def findings(runs):
    return [run.status()["findings"] for run in runs]


@pytest.mark.parametrize("where", range(3))
def test_a_rejection_and_its_undoing_reach_the_whole_family(family, where):
    family[where].reject("p-0", reason="ambiguous")
    assert findings(family) == [2, 2, 2]
    assert {run.questions(status=["rejected"])[0]["reason"] for run in family} == {"ambiguous"}
    family[where].undo()
    assert findings(family) == [3, 3, 3]


def test_a_retest_inherits_earlier_verdicts_and_a_corrected_key(family):
    assert [run.status()["review"]["findings"]["verified"] for run in family] == [1, 1, 1]
    family[1].edit("p-0", key="B")
    assert findings(family) == [2, 2, 2]


def test_a_verdict_on_a_question_that_a_run_lacks_leaves_it_as_it_was(family):
    before = family[1].status()
    family[0].reject("known-0")
    assert family[1].status() == before
    with pytest.raises(sea_tui.BadInput, match="no decision"):
        family[1].undo()


def test_a_colleague_with_another_list_of_runs_reaches_the_retests_too(family):
    shutil.rmtree(runs_dir())
    family[0].reject("p-0")
    assert findings(family) == [2, 2, 2]


def test_runs_copied_together_are_a_family_of_their_own(family, tmp_path):
    shutil.copytree(tmp_path / "here", tmp_path / "copy")
    copies = [sea_tui.open_run(tmp_path / "copy" / run.name) for run in family]
    copies[1].reject("p-0")
    assert (findings(copies), findings(family)) == ([2, 2, 2], [3, 3, 3])
