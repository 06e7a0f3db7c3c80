import pytest

from tests.support.reported import topical_run


@pytest.fixture
def topical(tmp_path):
    return topical_run(tmp_path / "audit")
