import json

import pytest

from sea_tui.cli.main import main
from tests.support.reported import topical_run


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


@pytest.fixture
def topical(tmp_path):
    return topical_run(tmp_path / "audit")
