"""A log with faults and unscored replies, kept as SQL so that it can be read."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sea_tui.audit import figures
from sea_tui.store import catalogue, config
from sea_tui.store.run import Run

RELEASED = Path(__file__).with_name("0.1.0")


def test_a_run_and_a_config_of_version_1_open_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / catalogue.LOG)) as database:
        database.executescript((RELEASED / "run-1.sql").read_text(encoding="utf-8"))
    with Run(tmp_path) as run:
        state = run.state
    told = figures.summary(state, engine_alive=False)
    expected = {
        "state": "finished",
        "budget": {"usd": 50.0, "calls": 16},
        "spent_usd": 0.01082,
        "testee_calls": 16,
        "generator_calls": 8,
        "passages_tested": 3,
        "questions": 3,
        "findings": 1,
        "sources": 1,
        "unscored": 1,
    }
    assert {key: told[key] for key in expected} == expected
    assert [each.review for each in state.results.values()] == ["approved", None, None]
    assert list(state.dag.graph.edges) == [("484791e83ccc1137", "381f5a0a80b148c4")]
    assert state.marks == {"850844a9861403cd": "pruned"}
    assert config.to_settings(config.read_toml(RELEASED / "config-1.toml")) == state.settings
