"""The example notebook, in a real kernel."""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

EXAMPLE = Path(__file__).parents[2] / "examples" / "audit-a-function.ipynb"


def test_the_example_runs_and_shows_progress_and_a_summary(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(os.path.abspath, sys.path)))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(EXAMPLE, 4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    (audit,) = (cell for cell in notebook.cells if cell.source.startswith("run = "))
    shown = {output.output_type: output.get("data") for output in audit.outputs}
    assert "150 of 150 calls" in shown["display_data"]["text/plain"]
    assert "Some findings" in shown["execute_result"]["text/html"]
    assert len((tmp_path / "findings.csv").read_text().splitlines()) > 1
