import email.utils
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sea_tui.errors import BadInput
from sea_tui.models.endpoint.failures import read_failure
from sea_tui.models.endpoint.responses import read_bill, read_reply
from sea_tui.models.registry import open_model
from tests.support.calls import QUESTION, fault_of, settle
from tests.support.endpoint import Endpoint
from tests.support.faults import error
from tests.support.providers import OpenRouter
from tests.support.wire import Answer


@pytest.mark.parametrize(
    ("name", "kind", "usd"),
    [
        ("rate_limit", "busy", 0),
        ("overloaded", "busy", 0),
        ("too_long", "refused", 0),
        ("quota", "fatal", 0),
        ("bad_key", "fatal", 0),
        ("server_error", "flaky", None),
        ("bad_gateway", "flaky", None),
        ("drop", "flaky", None),
        ("torn", "flaky", None),
        ("drip", "flaky", None),
        ("error_in_200", "flaky", None),
        ("html", "flaky", None),
        ("no_body", "flaky", None),
        ("flood", "flaky", None),
        ("bomb", "flaky", None),
        ("in_flight_budget", "busy", 0),
        ("prompt_filtered", "refused", 0),
    ],
)
async def test_a_fault_is_one_request_and_says_what_it_may_have_cost(
    server, connect, name, kind, usd
):
    server.faults = [name]
    fault = await fault_of(await connect(server, timeout=0.5 if name == "drip" else 60))
    assert (fault.kind, fault.usd, len(server.requests)) == (kind, usd, 1)
    assert "<" not in str(fault)


async def test_a_response_without_choices_is_charged_by_its_usage(server, connect):
    server.faults = ["no_choices"]
    fault = await fault_of(await connect(server))
    assert (fault.kind, fault.usd) == ("flaky", pytest.approx(server.spent))


@pytest.mark.parametrize(
    ("name", "flaw"),
    [
        ("null_content", "empty"),
        ("cut_off", "cut off"),
        ("filtered", "refused"),
        ("refusal", "refused"),
        ("prohibited", "refused"),
    ],
)
async def test_a_spoiled_reply_is_paid_for_and_flawed(server, connect, name, flaw):
    server.faults = [name]
    completion = await (await connect(server)).complete(QUESTION)
    assert (completion.reply.flaw, completion.usd) == (flaw, pytest.approx(server.spent))


@pytest.mark.parametrize(
    "usage", [None, {}, {"prompt_tokens": 0, "completion_tokens": 0}, {"prompt_tokens": 9}]
)
async def test_a_reply_without_counts_is_never_taken_as_free(server, connect, usage):
    server.faults = [Answer({"choices": [{"message": {"content": "B"}}], "usage": usage})]
    completion = await (await connect(server)).complete(QUESTION)
    assert (completion.reply.text, completion.usd) == ("B", None)


async def test_content_in_parts_is_joined_without_the_thinking(server, connect):
    parts = [{"type": "thinking", "text": "A?"}, {"type": "text", "text": "B \ud83d"}]
    server.faults = [Answer({"choices": [{"message": {"content": parts}}]})]
    assert (await (await connect(server)).complete(QUESTION)).reply.text == "B ?"


async def test_retry_after_may_be_a_date(server, connect):
    date = email.utils.formatdate(time.time() + 600, usegmt=True)
    server.faults = [error(429, "Slow down", headers={"retry-after": date})]
    assert 500 < (await fault_of(await connect(server))).retry_after <= 600


async def test_a_wait_of_hours_ends_the_run(server, connect):
    server.faults = [error(429, "Slow down", headers={"retry-after": "86400"})]
    fault = await fault_of(await connect(server))
    assert fault.kind == "fatal"
    assert "24.0 h" in str(fault)


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (402, {"error": {"message": "Insufficient Balance"}}, "quota"),
        (400, {"error": {"message": "Your credit balance is too low"}}, "quota"),
        (400, [{"error": {"message": "API key not valid. Please pass a valid one."}}], "key"),
        (
            429,
            [
                {
                    "error": {
                        "message": "You exceeded your current quota",
                        "details": [{"retryDelay": "7s"}],
                    }
                }
            ],
            "rate",
        ),
        (403, {"error": {"message": "Your input was flagged"}}, "filtered"),
        (400, {"error": {"code": "content_filter", "message": "Filtered"}}, "filtered"),
        (404, {"error": "model 'x' not found, try pulling it first"}, "model"),
        (403, {"error": {"message": "Content violates usage guidelines"}}, "filtered"),
        (498, {"error": {"code": "capacity_exceeded", "message": "Flex tier"}}, "rate"),
        (404, "<html>Not found</html>", "address"),
        (200, {"error": {"code": 402, "message": "Add credits"}}, "quota"),
        (200, {"error": {"code": "insufficient_quota"}}, "quota"),
        (200, {"choices": [{"error": {"code": 429, "message": "Upstream"}}]}, "rate"),
    ],
)
def test_providers_own_words_are_understood(status, body, cause):
    assert read_failure(status, body, {}).cause == cause


@pytest.mark.parametrize(
    ("said", "later"), [("Request blocked", "refused"), ("This key was revoked", "fatal")]
)
async def test_a_403_after_an_answer_is_the_prompts_unless_it_names_the_key(
    server, connect, said, later
):
    server.faults = [error(403, said), None, error(403, said)]
    model = await connect(server)
    assert (await fault_of(model)).kind == "fatal"
    await model.complete(QUESTION)
    assert (await fault_of(model)).kind == later


_KEYS = st.sampled_from(
    [
        "choices",
        "message",
        "content",
        "usage",
        "error",
        "code",
        "cost",
        "prompt_tokens",
        "completion_tokens",
        "total_tokens",
        "finish_reason",
        "prompt_tokens_details",
        "cached_tokens",
        "type",
        "text",
    ]
)
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_KEYS, inner, max_size=6),
)


@given(_JSON, st.sampled_from([200, 400, 429, 500]))
def test_no_body_crashes_the_reader_or_earns_money(body, status):
    bill = read_bill(body)
    assert 0 <= bill.usage.cached <= bill.usage.input
    assert bill.usd is None or bill.usd >= 0
    assert read_reply(body) or read_failure(status, body, {}).cause


async def test_a_deployed_system_gets_its_prompt_headers_and_fields(server, connect):
    model = await connect(
        server,
        base_url=f"{server.url}/?api-version=2025-01-01",
        system_prompt="You are our help desk.",
        headers={"X-Tenant": "blue"},
        extra_body={"index": {"name": "manuals"}},
    )
    await model.complete(QUESTION)
    (request,) = server.requests
    assert request.path == "/v1/chat/completions?api-version=2025-01-01"
    assert (request.system, request.headers["x-tenant"]) == ("You are our help desk.", "blue")
    assert request.body["index"] == {"name": "manuals"}
    assert (request.body["temperature"], request.body["top_p"]) == (0.1, 0.9)


@pytest.mark.parametrize("key", ["n", "stream", "max_tokens", "messages"])
def test_extra_fields_cannot_undo_the_budget(server, key):
    with pytest.raises(BadInput, match=f"cannot set '{key}'"):
        open_model(server.settings(extra_body={key: 5}), "testee")


async def test_an_unreachable_endpoint_is_bad_input(connect):
    with Endpoint() as server:
        pass
    with pytest.raises(BadInput, match=r"cannot reach the testee at http://127\.0\.0\.1"):
        await connect(server)


async def test_a_call_that_never_connected_costs_nothing(connect):
    with Endpoint() as server:
        model = open_model(server.settings(), "testee")
    fault = await fault_of(model)
    await model.close()
    assert (fault.kind, fault.usd) == ("flaky", 0)


async def test_an_unknown_model_is_told_what_the_server_lists(server, connect):
    server.faults = [error(404, "The model `scriptd` does not exist", "model_not_found")]
    fault = await fault_of(await connect(server, model="openai:scriptd"))
    assert (fault.kind, fault.bad_input) == ("fatal", True)
    assert str(fault).endswith("it lists scripted")


async def test_a_base_url_without_v1_gets_the_hint(server, connect):
    fault = await fault_of(await connect(server, base_url=server.url.removesuffix("/v1")))
    assert "/v1" in str(fault)


@pytest.mark.parametrize("model", ["gpt-4o", "openai:", "hf: ", "ollama:llama3", ""])
def test_a_malformed_model_name_is_bad_input(server, model):
    with pytest.raises(BadInput, match="openai:NAME"):
        open_model(server.settings(model=model), "testee")


@pytest.mark.parametrize(
    "url", ["127.0.0.1:8000", "ftp://127.0.0.1", "http://", "http://127.0.0.1:x"]
)
def test_a_malformed_url_is_bad_input(server, url):
    with pytest.raises(BadInput, match="not a URL"):
        open_model(server.settings(base_url=url), "testee")


async def test_context_that_the_endpoint_adds_is_reserved_once_it_has_shown(server, connect):
    server.added_input = 20_000
    model = await connect(server)
    _, [(reserved, charged)] = await settle(model)
    assert charged > reserved
    server.added_input = 30_000
    _, [(reserved, charged)] = await settle(model)
    assert charged <= reserved


async def test_a_reported_cost_is_charged_and_reserved_without_any_price(connect):
    with OpenRouter(lambda request: "B") as server:
        model = await connect(server, price_in=None, price_out=None)
        completion, _ = await settle(model)
    assert completion.usd == server.spent <= model.worst_case(QUESTION)
