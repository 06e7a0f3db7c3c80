import pytest

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput
from sea_tui.models.registry import open_model
from tests.support.calls import QUESTION, fault_of
from tests.support.endpoint import Endpoint
from tests.support.wire import Answer

KEY = "tk-0123456789abcdef"


async def test_the_named_key_is_sent(server, connect, monkeypatch):
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    server.key = KEY
    model = await connect(server, api_key_env="MY_KEY")
    assert (await model.complete(QUESTION)).reply.text == "B"


async def test_nothing_meant_for_openai_goes_elsewhere(server, connect, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway: {KEY}\nAuthorization: {KEY}")
    await (await connect(server)).complete(QUESTION)
    assert KEY not in str(server.requests[0].headers)
    assert "authorization" not in server.requests[0].headers


async def test_the_default_key_goes_to_the_default_url_only(server, connect, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    with Endpoint() as other:
        await (await connect(server, base_url=None)).complete(QUESTION)
        await (await connect(other)).complete(QUESTION)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert "authorization" not in other.requests[0].headers


async def test_a_redirect_is_not_followed(server, connect, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    with Endpoint() as other:
        server.faults = [Answer("", 307, {"location": f"{other.url}/chat/completions"})]
        fault = await fault_of(await connect(server, headers_env={"api-key": "MY_KEY"}))
    assert server.requests[0].headers["api-key"] == KEY
    assert (fault.kind, other.requests) == ("fatal", [])


async def test_an_echoed_key_is_hidden_in_errors_and_replies(server, connect, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    server.script = lambda request: f"B, and you sent {request.headers['authorization']}"
    model = await connect(server, api_key_env="MY_KEY")
    assert (await model.complete(QUESTION)).reply.text == "B, and you sent Bearer [key]"
    server.key = "another"
    message = str(await fault_of(model))
    assert KEY not in message
    assert "refused the key in MY_KEY" in message


async def test_a_server_that_wants_a_key_names_the_setting(server, connect):
    server.key = KEY
    assert "[testee] api_key_env" in str(await fault_of(await connect(server)))


def test_a_missing_key_is_bad_input(server):
    with pytest.raises(BadInput, match="NO_SUCH_KEY"):
        open_model(server.settings(api_key_env="NO_SUCH_KEY"), "testee")
    with pytest.raises(BadInput, match="OPENAI_API_KEY"):
        open_model(ModelSettings("openai:gpt-4o"), "testee")  # opening contacts nothing


@pytest.mark.parametrize(
    "changes",
    [
        {"api_key_env": KEY},
        {"headers": {"Authorization": KEY}},
        {"headers": {"X-Api-Key": KEY}},
        {"headers_env": {"api-key": KEY}},
        {"extra_body": {"api_key": KEY}},
        {"base_url": f"http://me:{KEY}@127.0.0.1/v1"},
        {"base_url": f"http://127.0.0.1/v1?key={KEY}"},
    ],
)
def test_a_secret_in_the_config_is_refused_without_repeating_it(server, changes):
    with pytest.raises(BadInput) as raised:
        open_model(server.settings(**changes), "testee")
    assert KEY not in str(raised.value)


def test_a_key_that_http_cannot_carry_is_refused_without_repeating_it(server, monkeypatch):
    monkeypatch.setenv("MY_KEY", f"{KEY}\n{KEY}")
    with pytest.raises(BadInput, match="cannot carry") as raised:
        open_model(server.settings(api_key_env="MY_KEY"), "testee")
    assert KEY not in str(raised.value)
