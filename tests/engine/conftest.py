import pytest

from tests.support.bases import make_base
from tests.support.endpoint import Endpoint


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("engine") / "kb")


@pytest.fixture
def server():
    with Endpoint() as endpoint:
        yield endpoint


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("sea_tui.engine.caller.backoff", lambda attempt, after: after or 0.01)
