import pytest

from tests.support.bases import invented_documents, make_base
from tests.support.books import knows
from tests.support.endpoint import Endpoint
from tests.support.world import World


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    return make_base(tmp_path_factory.mktemp("faults") / "kb", invented_documents(20))


@pytest.fixture
def server():
    with Endpoint(World(knows, wrong_keys=0.1), latency=0.002) as running:
        yield running
