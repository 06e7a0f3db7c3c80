import json

import pytest

from sea_tui.bench.comparison import distinct_documents
from sea_tui.cli.main import main
from sea_tui.store.run import Run
from tests.support.bases import invented_documents, make_base
from tests.support.endpoint import Endpoint


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("bench") / "kb", invented_documents(120))


@pytest.fixture
def server():
    with Endpoint() as server:
        yield server


@pytest.fixture
def compare(tmp_path, capsys, base, server):
    (tmp_path / "sea.toml").write_text(server.toml("testee", "generator"))

    def run(*flags, budget="100calls,1usd"):
        places = "--kb", base, "--config", tmp_path / "sea.toml", "--out", tmp_path / "out"
        argv = "bench", "strategies", *map(str, places), "--budget", budget, "--seeds", "1", *flags
        return main(argv), *capsys.readouterr()

    return run


def test_one_command_audits_each_arm_and_a_second_buys_nothing(compare, server, tmp_path):
    status, out, err = compare()
    assert status == 0
    assert "3 of 3 audits" in err.splitlines()[0]
    assert "$3.00 or 300 calls" in err.splitlines()[0]
    assert "Gain from asking" in out
    assert "* paper   o random-once   + adaptive" in out

    bought = len(server.requests)
    arms = json.loads(compare("--json")[1])["arms"]
    assert len(server.requests) == bought
    assert sum(arm["usd"] for arm in arms.values()) == pytest.approx(server.spent)
    with Run(tmp_path / "out" / "random-once-seed0") as run:
        found = run.state.tally.findings
    assert (
        arms["random-once"]["findings"]["mean"] == arms["random-once"]["control_findings"] == found
    )
    assert found > 0


def test_a_dry_run_states_the_total_and_spends_nothing(compare, server, tmp_path):
    status, out, err = compare("--dry-run", "--seeds", "4", "--strategy", "acd")
    assert (status, out, server.requests) == (0, "", [])
    assert "$4.00" in err
    assert not (tmp_path / "out").exists()


def test_a_comparison_resumes_after_a_failure_and_with_a_higher_budget(compare, server):
    server.faults = lambda request: "quota" if len(server.sent("ask")) > 10 else None
    status, _, err = compare("--strategy", "paper", budget="30calls,1usd")
    assert status == 1
    assert "again to resume" in err
    server.faults = []
    _, out, _ = compare("--strategy", "paper", "--json", budget="50calls,1usd")
    assert json.loads(out)["arms"]["paper"]["calls"] == 50


def test_runs_with_other_settings_are_never_mixed_in(compare):
    compare("--strategy", "paper", budget="25calls,1usd")
    status, _, err = compare("--strategy", "paper", "--testee", "openai:other")
    assert (status, "other settings" in err) == (2, True)
    status, _, err = compare("--strategy", "paper", budget="10calls,1usd")
    assert (status, "only be raised" in err) == (2, True)


def test_distinct_documents_is_the_exact_expectation():
    assert distinct_documents([1, 1, 1], 2) == pytest.approx(2)
    assert distinct_documents([2, 2], 2) == pytest.approx(5 / 3)
    assert distinct_documents([3, 1], 4) == pytest.approx(2)


def test_the_planning_benchmark_reaches_its_size_and_refuses_a_small_base(base, capsys):
    assert main(["bench", "planning", "--kb", str(base), "--passages", "96", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["resumed"]["passages"] == 96
    assert main(["bench", "planning", "--kb", str(base)]) == 2
