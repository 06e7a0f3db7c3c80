import gzip
import json

import numpy as np
import pytest

from sea_tui.bench.replay import longest, replay, skill_of
from sea_tui.bench.rows import Row, RowCorpus
from sea_tui.cli.main import main
from tests.support.corpora import clusters, searching

SUBJECTS = ("violin opera choir", "comet planet galaxy", "railway tunnel station")
ROWS = [
    {"id": f"r{n}", "text": f"{SUBJECTS[n % 3]} {n}", "correct": {"m": n % 3 > 0, "other": True}}
    for n in range(240)
]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


def bench(tmp_path, capsys, *flags, data=LINES):
    (tmp_path / "rows").write_bytes(data if isinstance(data, bytes) else data.encode())
    status = main(["bench", "replay", str(tmp_path / "rows"), "--seeds", "2", *flags])
    return status, *capsys.readouterr()


@pytest.mark.parametrize("strategy", ["adaptive", "paper", "random"])
def test_the_reported_rate_is_that_of_the_listed_picks(tmp_path, capsys, strategy):
    flags = "--model", "m", "--strategy", strategy, "--budget", "70", "--json"
    result = json.loads(bench(tmp_path, capsys, *flags)[1])
    assert [len(set(picks)) for picks in result["picks"]] == [70, 70]
    missed = sum(int(each[1:]) % 3 == 0 for picks in result["picks"] for each in picks)
    assert result["error_rate"] == pytest.approx(missed / 140)
    assert result["interval"][0] <= result["error_rate"] <= result["interval"][1]
    assert result["base_rate"] == pytest.approx(1 / 3)
    assert (result["error_rate"] > 0.48) == (strategy != "random")


def test_the_outcomes_of_rows_that_are_not_picked_change_nothing():
    corpus, settings = clusters(), searching("adaptive", control=0)
    missed = {each.id: each.id.startswith("hard") for each in corpus.shuffled("all")}
    first = replay(corpus, missed, settings, 90)
    flipped = {each: value == (each in first.picks) for each, value in missed.items()}
    second = replay(corpus, flipped, settings, 90)
    assert second.picks == first.picks
    assert first.skill.auc > 0.95 > 0.05 > second.skill.auc


def test_a_models_own_outcomes_are_never_its_prior(tmp_path, capsys):
    flags = "--model", "m", "--strategy", "adaptive", "--budget", "40", "--json"
    alone = json.loads(bench(tmp_path, capsys, *flags)[1])
    assert json.loads(bench(tmp_path, capsys, *flags, "--prior", "m")[1]) == alone
    assert json.loads(bench(tmp_path, capsys, *flags, "--prior", "other")[1])["priors"] == ["other"]


def test_longest_picks_the_longest_questions():
    rows = [Row(str(size), "x" * size, {}) for size in (3, 9, 1, 7)]
    corpus = RowCorpus(rows, np.eye(4, dtype=np.float32))
    replayed = longest(corpus, {"3": True, "9": True, "1": True, "7": False}, seed=0, budget=2)
    assert (replayed.picks, replayed.error_rate) == (["9", "7"], 0.5)


def test_skill_counts_ties_as_half():
    assert skill_of([0.9, 0.4, 0.4, 0.1], [True, True, False, False]) == (0.875, 0.75, 0.5)
    assert skill_of([0.9], [True]) is None


def test_the_table_sets_every_model_and_the_usual_strategies_side_by_side(tmp_path, capsys):
    lines = bench(tmp_path, capsys, "--budget", "45")[1].splitlines()
    assert [line.split()[:2] for line in lines[1:]] == [
        [model, strategy]
        for model in ("m", "other")
        for strategy in ("paper", "longest", "adaptive")
    ]


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(LINES.encode()),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
    ],
    ids=["gzip", "windows", "utf-16"],
)
def test_a_budget_beyond_the_file_picks_every_row_however_it_was_saved(tmp_path, capsys, data):
    _, out, err = bench(
        tmp_path, capsys, "--model", "m", "--strategy", "random", "--json", data=data
    )
    assert len(json.loads(out)["picks"][0]) == 240
    assert "only 240" in err


@pytest.mark.parametrize(
    ("data", "flags", "cause"),
    [
        ("", (), "no rows"),
        (LINES + "{broken\n", (), "line 241"),
        (LINES + LINES, (), "used twice"),
        ('{"id": 1, "text": "a", "correct": {"m": "yes"}}', (), "line 1"),
        (gzip.compress(LINES.encode())[:100], (), "cannot read"),
        (LINES, ("--model", "nobody"), "it has m, other"),
        (LINES, ("--strategy", "acd"), "need a generator"),
    ],
    ids=range(7),
)
def test_bad_input_is_named(tmp_path, capsys, data, flags, cause):
    status, out, err = bench(tmp_path, capsys, *flags, data=data)
    assert (status, out) == (2, "")
    assert cause in err
