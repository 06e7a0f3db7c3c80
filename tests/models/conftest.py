import pytest

from sea_tui.models.registry import open_model
from tests.support.endpoint import Endpoint


@pytest.fixture
def server():
    with Endpoint(lambda request: "B") as running:
        yield running


@pytest.fixture
async def connect():
    """`await connect(server, role, **settings)` gives a started model."""
    opened = []

    async def connect(server, role="testee", **changes):
        opened.append(open_model(server.settings(**changes), role))
        await opened[-1].start()
        return opened[-1]

    yield connect
    for model in opened:
        await model.close()
