import os

import pytest

import sea_tui
from sea_tui.audit.events import CallReserved
from sea_tui.store.log import RunLog


@pytest.fixture
def audit(server, base, tmp_path):
    config = {"testee": server.table(), "search": {"strategy": "random"}}
    flags = {"kb": base, "budget": "20calls,1usd", "run": tmp_path / "run", "progress": False}
    return lambda: sea_tui.run_audit(config=config, **flags)


def is_the_log(file):
    return str(getattr(file, "name", "")).endswith("-wal")


def test_no_paid_call_is_sent_before_its_reservation_is_flushed(
    audit, server, tmp_path, monkeypatch
):
    flushed, ahead, fsync = [0], [], os.fsync

    def flush(file):
        if is_the_log(file):
            log = RunLog(tmp_path / "run" / "run.sqlite")
            flushed.append(sum(isinstance(event, CallReserved) for *_, event in log.read()))
            log.close()
        fsync(file)

    monkeypatch.setattr(os, "fsync", flush)
    server.faults = lambda request: ahead.append(flushed[-1] - request.number)
    audit()
    assert len(ahead) == 20 and min(ahead) >= 1


def test_a_disk_that_cannot_flush_ends_the_run_before_any_spending(audit, server, monkeypatch):
    def flush(file):
        if is_the_log(file):
            raise OSError(5, "Input/output error")

    monkeypatch.setattr(os, "fsync", flush)
    with pytest.raises(sea_tui.RunFailed, match="Input/output error"):
        audit()
    assert not server.requests
