import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

from sea_tui.cli.main import main

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared():
    """The folder of public test data that lies beside the checkout."""
    if not SHARED.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("../shared/data is absent")
    return SHARED


@pytest.fixture(autouse=True)
def sea_home(tmp_path_factory, monkeypatch):
    """Keeps each test away from the user's runs and keys."""
    home = tmp_path_factory.mktemp("sea-home")
    monkeypatch.setenv("SEA_HOME", str(home))
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "NO_COLOR", "SEA_ASCII", "SEA_USER"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def script(tmp_path):
    """Makes runs with no engine: `script(**config_keys)`."""
    from tests.support.runs import Script

    made = []

    def make(**table):
        made.append(Script(tmp_path / f"run-{len(made)}", **table))
        return made[-1]

    yield make
    for each in made:
        each.run.close()


@pytest.fixture
def sea(capsys):
    """Runs a command, checks its exit status, and gives what it printed."""

    def sea(*arguments, status=0):
        capsys.readouterr()
        found = main([str(getattr(each, "folder", each)) for each in arguments])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return sea


@pytest.fixture
def sea_json(sea):
    return lambda *arguments: json.loads(sea(*arguments, "--json").out)
