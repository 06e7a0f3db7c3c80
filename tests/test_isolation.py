"""No process may hold two of torch, FAISS and scikit-learn: on macOS that is a crash."""

import os
import subprocess
import sys

import numpy as np
import pytest

from sea_tui import isolation
from sea_tui.errors import SeaError
from tests.support.bases import invented_documents, write_documents

# Runs in every Python process, and notes each of the three as that process first imports it.
WITNESS = """
import os, sys

def note(event, args):
    if event == "import" and args[0] in ("torch._C", "faiss.loader", "sklearn.base"):
        with open(os.environ["WITNESSED"], "a") as file:
            print(os.getpid(), args[0].partition(".")[0], file=file)

sys.addaudithook(note)
"""

NOTEBOOK = """
import torch, sea_tui

base = sea_tui.build_index("documents.jsonl", kb="kb", embedder="full")
assert base.search("opera")
run = sea_tui.run_audit(kb=base, budget="70calls", config={"search": {"questions": 1}})
assert run.status()["testee"] == "hf:google/flan-t5-small"
run.report("report.html")
"""


def test_indexing_auditing_and_reporting_keep_the_three_runtimes_apart(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WITNESS)
    write_documents(tmp_path / "documents.jsonl", invented_documents(20, 1))
    path = os.pathsep.join([str(tmp_path), *map(os.path.abspath, sys.path)])
    environment = os.environ | {"PYTHONPATH": path, "WITNESSED": str(tmp_path / "seen")}
    subprocess.run([sys.executable, "-c", NOTEBOOK], cwd=tmp_path, env=environment, check=True)
    seen = {tuple(line.split()) for line in (tmp_path / "seen").read_text().splitlines()}
    assert {library for _, library in seen} == {"torch", "faiss", "sklearn"}
    assert len({process for process, _ in seen}) == len(seen)


def test_arrays_and_errors_cross_to_the_caller():
    doubled = isolation.call("operator", "mul", np.arange(3, dtype=np.float32), 2)
    assert (doubled.tolist(), doubled.dtype) == ([0, 2, 4], np.float32)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        isolation.call("operator", "truediv", 1, 0)


def test_a_process_that_dies_is_an_error_and_the_next_call_gets_another():
    first = isolation.call("os", "getpid")
    with pytest.raises(SeaError, match="has ended"):
        isolation.call("os", "_exit", 1)
    assert isolation.call("os", "getpid") not in (first, os.getpid())
