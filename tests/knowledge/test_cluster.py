"""Building on a real Dask scheduler with two worker processes, on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from sea_tui.knowledge.storage.pack import Pack
from tests.support.bases import invented_documents, write_documents

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, a client, and the workers' processes by name."""
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host=127.0.0.1"]
            command += ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        card = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "--port=0", f"--scheduler-file={card}")
        options = "--no-nanny", "--nthreads=1", f"--scheduler-file={card}", "--local-directory=."
        workers = {name: start("worker", f"--name={name}", *options) for name in ("one", "two")}
        while not (card.exists() and card.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads(card.read_text())["address"]
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield address, client, workers


def test_a_cluster_that_loses_a_worker_builds_the_same_base(sea, cluster, tmp_path, monkeypatch):
    address, client, workers = cluster
    documents = invented_documents(3000, paragraphs=1)
    for number in range(12):
        write_documents(tmp_path / "docs" / f"{number}.jsonl", documents[number::12])
    (tmp_path / "docs" / "broken.pdf").write_bytes(b"%PDF-1.4")
    add_part, killed = Pack.add_part, []

    def kill_a_worker_that_holds_work(pack, part):
        if not killed:
            held = {worker: len(keys) for worker, keys in client.processing().items()}
            for worker, keys in client.has_what().items():
                held[worker] += len(keys)
            busiest = max(held, key=held.get)
            killed.append(workers[client.scheduler_info()["workers"][busiest]["name"]])
            killed[0].kill()
        add_part(pack, part)

    with monkeypatch.context() as patch:
        patch.setattr(Pack, "add_part", kill_a_worker_that_holds_work)
        sea.index(tmp_path / "docs", "--scheduler", address)
    assert killed[0].wait() == -9
    remote, sea.kb = sea.kb, tmp_path / "local"
    sea.index(tmp_path / "docs")

    def contents(kb):
        return {p.relative_to(kb): p.read_bytes() for p in kb.rglob("*") if p.is_file()}

    assert sea.info()["documents"] == 3000
    assert contents(remote) == contents(sea.kb)


def test_a_scheduler_that_does_not_answer_is_named(sea, tmp_path, monkeypatch):
    monkeypatch.setattr("sea_tui.knowledge.indexing.cluster._CONNECT_TIMEOUT", 0.5)
    source = write_documents(tmp_path / "a.jsonl", invented_documents(2))
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        assert address in sea.index(source, "--scheduler", address, status=2).err
    assert not sea.kb.exists()
