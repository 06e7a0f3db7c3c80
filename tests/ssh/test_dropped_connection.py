import psutil
import pytest

from sea_tui.audit.events import Decided, EngineStarted
from sea_tui.store.run import Run
from tests.support.audits import wait_for
from tests.support.bases import invented_documents, make_base
from tests.support.endpoint import Endpoint
from tests.support.terminals import SEA


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def folder(tmp_path):
    """Where the run goes. No engine outlives the test."""
    yield tmp_path / "run"
    if (tmp_path / "run").exists():
        with Run(tmp_path / "run") as run:
            run.record(Decided("stop", "test"))


def test_an_audit_outlives_its_connection_and_is_pruned_from_the_next(ssh, folder, tmp_path):
    base = make_base(tmp_path / "kb", invented_documents(600))
    with Endpoint(latency=0.1) as server:
        config = tmp_path / "sea.toml"
        config.write_text(server.toml("testee", "generator", concurrency=4))
        audit = [*SEA, "audit", "--kb", base, "--config", config, "--budget", "50usd"]

        with ssh([*audit, "--run", folder]) as first:
            first.wait_for("Error DAG")
            run = Run(folder)
            first.wait_for(lambda: run.sync() and run.state.tally.sources > 0)
            first.type(" ")
            first.wait_for("paused")
            first.type(" ")
            first.wait_for(lambda: run.sync() and run.state.paused is None)
            first.process.kill()  # no goodbye: the connection just drops
            viewer = int((tmp_path / "remote.pid").read_text())
            first.wait_for(lambda: has_ended(viewer))

        run.sync()
        before = list(run.log.read())
        calls = run.state.ledger.testee_calls
        wait_for(run, lambda state: state.ledger.testee_calls > calls + 10)

        with run, ssh([*SEA, "attach", folder]) as second:
            second.wait_for("running")
            second.type(" ")
            second.wait_for(lambda: run.sync() and run.state.paused and not run.state.ledger.open)
            second.wait_for(f"{run.state.tally.findings} finding")
            second.type(b"\x1b[Z")  # shift+tab, to the DAG
            second.wait_for("restore")
            second.type("gp")
            second.wait_for("pruned")
            wait_for(run, lambda state: state.marks)
            ((pruned, mark),) = run.state.marks.items()
            assert mark == "pruned"
            assert run.state.nodes[pruned].pick.passage.title[:10] in second.text

            run.record(Decided("stop", "test"))
            second.wait_for("stopped")
            second.type("q")
            assert second.exit_status() == 0

            state = wait_for(run, lambda state: state.ended)
            entries = list(run.log.read())

    assert entries[: len(before)] == before
    assert sum(isinstance(event, EngineStarted) for _, _, event in entries) == 1
    assert state.ledger.lost_calls == 0
    assert sum(spend.calls for spend in state.ledger.roles.values()) == len(server.requests)
    assert state.ledger.usd == pytest.approx(server.spent)
