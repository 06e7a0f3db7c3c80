import numpy as np
import pytest

from sea_tui.analysis import compare
from sea_tui.audit import decisions, events
from tests.support.reported import retest
from tests.support.runs import FINDING, KNOWN, Script


def ids(pair):
    return {kind: [each["id"] for each in pair[kind]] for kind in ("fixed", "new", "shared")}


@pytest.fixture
def audits(tmp_path):
    before, after = Script(tmp_path / "before"), Script(tmp_path / "after")
    before.passage("a", FINDING, FINDING, KNOWN, KNOWN, FINDING)
    after.passage("a", FINDING, KNOWN, FINDING, KNOWN, "uu")
    before.passage("b", KNOWN, KNOWN)
    after.passage("b", KNOWN, KNOWN)
    after.passage("c", FINDING, FINDING)
    return before, after


def test_findings_are_fixed_new_or_shared_only_where_both_runs_decided(audits, sea_json):
    result = sea_json("compare", *(each.run for each in audits))
    [pair] = result["pairs"]
    assert ids(pair) == {"fixed": ["a-1"], "new": ["a-2"], "shared": ["a-0"]}
    assert (pair["common"], pair["not_asked"], pair["second_only"]) == (6, 1, 2)
    expected = np.corrcoef([1, 1, 0, 0, 0, 0], [1, 0, 1, 0, 0, 0])[0, 1]
    assert pair["correlation"]["value"] == pytest.approx(expected)
    assert pair["correlation"]["interval"][0] < 0
    assert [[cell and cell["rate"] for cell in row] for row in result["accuracy"]] == [
        [None, 0.5],
        [0.5, None],
    ]


def test_a_question_rejected_or_reworded_in_one_run_is_not_compared(audits, sea_json):
    before, after = audits
    before.record(decisions.review(before.state, "ann", "reject", ["a-0"]))
    after.record(decisions.edit(after.state, "ann", "a-1", stem="Something else?"))
    after.ask("a-1", KNOWN)
    result = sea_json("compare", before.run, after.run)
    assert ids(result["pairs"][0]) == {"fixed": [], "new": ["a-2"], "shared": []}
    assert result["runs"][1]["findings"] == 3


def test_a_retest_shows_transfer_and_owns_up_to_its_bias(topical, tmp_path, sea, sea_json):
    other = retest(topical, tmp_path / "other", lambda q: "rrr" if "opera" in q.id else FINDING)
    result = sea_json("compare", topical.run, other.run)
    accuracy, [pair] = result["accuracy"][0][1], result["pairs"]
    assert (accuracy["rate"], accuracy["count"]) == (pytest.approx(2 / 3), 24)
    assert result["accuracy"][1][0] is None  # the audit failed them by definition
    assert pair["correlation"] is None and "nothing varies" in pair["note"]
    assert result["notes"] == [compare.SELECTED, compare.BY_LUCK]
    printed = sea("compare", topical.run, other.run, "--list", "shared").out
    assert "67% (" in printed and "volcano0-0" in printed and "opera0-0" not in printed


def test_guessing_is_no_excuse_where_no_options_were_offered(topical, tmp_path, sea_json):
    free = retest(topical, tmp_path / "free", lambda _: "", mode="free-response")
    for id in list(free.state.results):
        askings = (events.Asking(n, (), "Venice", grade="right") for n in range(3))
        free.record(*(events.Asked(id, each) for each in askings))
    result = sea_json("compare", topical.run, free.run)
    assert result["pairs"][0]["fixed"] and result["notes"] == [compare.SELECTED]


def test_runs_with_nothing_in_common_get_no_figure(topical, audits, sea, sea_json):
    result = sea_json("compare", topical.run, audits[0].run)
    assert result["accuracy"] == [[None, None], [None, None]]
    assert result["notes"] == [compare.NOTHING_IN_COMMON]
    assert "no question in common" in sea("compare", topical.run, audits[0].run).out


def test_an_open_book_retest_is_scored_by_style(topical, tmp_path, sea, sea_json):
    book = retest(topical, tmp_path / "book", lambda _: "", mode="open-book")
    picks = {"before": 1, "after": None, "highlighted": 0, "evidence": 0, "instructed": 0}
    for id in list(book.state.results):
        for number, (style, pick) in enumerate(picks.items()):
            book.record(
                events.Asked(id, events.Asking(number, (0, 1, 2, 3), "", pick, style=style))
            )
    styles = sea_json("compare", book.run)["runs"][0]["styles"]
    expected = {"before": 0, "highlighted": 1, "evidence": 1, "instructed": 1}
    assert {style: rate["rate"] for style, rate in styles.items()} == expected
    assert "the evidence alone" in sea("compare", book.run).out


def test_the_correlations_interval_covers_the_truth_when_passages_fail_together():
    chance, covered = np.random.default_rng(0), 0
    for _ in range(200):
        # A passage is hard or easy for both, which makes φ exactly 0.36.
        rate = chance.choice([0.2, 0.8], size=(40, 1))
        cells = 2 * (chance.random((40, 5)) < rate) + (chance.random((40, 5)) < rate)
        tables = np.stack([(cells == cell).sum(axis=1) for cell in range(4)], axis=1)
        low, high = compare.error_correlation(tables)["interval"]
        covered += low <= 0.36 <= high
    assert 0.9 <= covered / 200 <= 0.99
