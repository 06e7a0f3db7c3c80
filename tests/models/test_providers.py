import asyncio

import pytest

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Prompt, Usage
from sea_tui.models.address import OPENAI_URL
from sea_tui.models.endpoint.chat import PROMPT_CUT
from sea_tui.models.endpoint.dialect import Dialect
from sea_tui.questions.llm.writing import read_drafts, write_prompt
from tests.support import providers
from tests.support.calls import PASSAGE, QUESTION, fault_of, settle
from tests.support.faults import error
from tests.support.wire import Answer


def says_b(request):
    return "B"


@pytest.mark.parametrize("provider", providers.PROVIDERS)
async def test_each_provider_answers_and_is_charged_as_its_ledger_says(provider, connect):
    with provider(says_b) as server:
        model = await connect(server, price_cached=0.25)
        completion, attempts = await settle(model)
        _, later = await settle(model)
    assert (completion.reply.text, completion.reply.flaw, completion.over_cap) == ("B", "", False)
    charges = [reserved if usd is None else usd for reserved, usd in attempts + later]
    assert all((usd or 0) <= reserved for reserved, usd in attempts + later)
    unknown = any(usd is None for _, usd in attempts)
    assert sum(charges) == pytest.approx(server.spent) or (unknown and sum(charges) > server.spent)
    assert sum(charged > 0 for _, charged in later) == 1


@pytest.mark.parametrize("provider", providers.PROVIDERS)
async def test_each_provider_writes_questions(provider, connect):
    with provider() as server:
        completion, _ = await settle(await connect(server, "generator"), write_prompt(PASSAGE, 3))
    assert len(read_drafts(completion.reply.text, PASSAGE)) == 3


async def test_calls_in_flight_all_survive_the_same_refusal(connect):
    with providers.OpenAIReasoner(says_b) as server:
        model = await connect(server)
        settled = await asyncio.gather(*(settle(model) for _ in range(6)))
    assert [completion.reply.text for completion, _ in settled] == ["B"] * 6


async def test_a_cap_that_the_user_set_never_grows(connect):
    with providers.OpenAIReasoner(says_b) as server:
        completion, _ = await settle(await connect(server, max_tokens=256))
    assert completion.reply.flaw == "cut off while reasoning"
    assert server.requests[-1].body["max_completion_tokens"] == 256


async def test_a_call_reserved_before_the_cap_grew_stays_inside_its_reservation(connect):
    with providers.DeepSeek(says_b, thinking=5000) as server:
        model = await connect(server)
        reserved = model.worst_case(QUESTION)
        await settle(model)
        with pytest.raises(Exception, match="reasoning used all"):
            await model.complete(QUESTION, reserved)
    assert server.requests[-1].usd <= reserved


async def test_a_resumed_model_remembers_that_it_reasons(connect):
    with providers.DeepSeek(says_b) as server:
        model = await connect(server)
        model.observe(120, Usage(30, 701, reasoning=700), 0.007)
        _, attempts = await settle(model)
    assert len(attempts) == 1


async def test_thinking_left_out_of_the_completion_count_is_billed(connect):
    with providers.Gemini(says_b, thinking=300) as server:
        completion = await (await connect(server)).complete(QUESTION)
    assert (completion.usage.output, completion.usage.reasoning) == (301, 300)


async def test_an_extra_field_that_is_refused_ends_the_run_and_is_named(connect):
    with providers.Gemini(says_b) as server:
        fault = await fault_of(await connect(server, extra_body={"top_k": 5}))
    assert (fault.kind, fault.bad_input) == ("fatal", True)
    assert "extra_body.top_k" in str(fault)


async def test_a_rate_limit_inside_a_200_is_waited_out(connect):
    with providers.OpenRouter(says_b, faults=["rate_limit"]) as server:
        fault = await fault_of(await connect(server))
    assert (fault.kind, fault.retry_after, fault.usd) == ("busy", 0.05, 0.0)


async def test_a_prompt_cut_in_silence_is_not_scored(connect):
    with providers.Ollama(says_b) as server:
        model = await connect(server, system_prompt="Our product manual says this. " * 600)
        assert (await model.complete(QUESTION)).reply.flaw == PROMPT_CUT


async def test_a_prompt_too_long_for_any_cap_is_refused_and_spoils_no_other(connect):
    with providers.VLLM(says_b, thinking=0) as server:
        model = await connect(server)
        faults = [(await fault_of(model, Prompt("word " * 5000))).kind for _ in range(3)]
        await model.complete(QUESTION)
    assert faults == ["refused"] * 3
    assert server.requests[-1].body["max_tokens"] == 512


async def test_an_endpoint_that_ignores_the_cap_is_caught(connect):
    with providers.Uncapped(lambda request: "blah " * 500) as server:
        model = await connect(server, max_tokens=100)
        assert (await model.complete(QUESTION)).over_cap
        server.faults = ["no_usage"]
        assert (await model.complete(QUESTION)).over_cap


async def test_an_endpoint_that_obeys_only_the_newer_cap_field_is_then_sent_it(server, connect):
    server.script, server.cap_fields = lambda request: "blah " * 500, ["max_completion_tokens"]
    model = await connect(server, max_tokens=100)
    assert [(await model.complete(QUESTION)).over_cap for _ in range(2)] == [True, False]


async def test_a_model_without_a_system_role_still_gets_the_system_prompt(server, connect):
    server.faults = [error(400, "System role not supported")]
    await settle(await connect(server, system_prompt="Be brief."))
    assert server.requests[-1].system == ""
    assert server.requests[-1].user.startswith("Be brief.\n\nTopic")


async def test_a_refused_response_format_is_left_out(server, connect):
    server.faults = [error(400, "'response_format' is not supported")] * 2
    await settle(await connect(server, "generator"), write_prompt(PASSAGE, 3))
    formats = [r.body.get("response_format", {}).get("type") for r in server.requests]
    assert formats == ["json_schema", "json_object", None]


async def test_no_call_is_made_without_an_output_cap(server, connect):
    server.faults = [error(400, f"Unknown parameter {f}") for f in server.cap_fields]
    model = await connect(server)
    assert [(await fault_of(model)).kind for _ in range(2)] == ["adjusted", "fatal"]


def caps(server):
    return [request.body["max_tokens"] for request in server.requests]


@pytest.mark.parametrize("status", [400, 413, 422])
async def test_a_cap_that_never_worked_is_given_up_whatever_the_wording(server, connect, status):
    server.faults = lambda r: error(status, "Nein.") if r.body["max_tokens"] > 5000 else None
    model = await connect(server)
    model.observe(120, Usage(30, 3001, reasoning=3000), 0.03)  # as a resume does
    await settle(model)
    model.observe(120, Usage(30, 4001, reasoning=4000), 0.04)
    await settle(model, Prompt("Another question"))
    assert caps(server) == [16384, 8192, 4096, 4096]


async def test_a_prompt_refused_at_every_cap_changes_nothing_for_the_others(server, connect):
    server.faults = lambda request: error(400, "Nein.") if "Orlan" in request.user else None
    model = await connect(server, "generator")
    kinds = [(await fault_of(model, write_prompt(PASSAGE, 3))).kind for _ in range(4)]
    await model.complete(Prompt("Another", json=True, schema="{}"))
    assert kinds == ["adjusted"] * 3 + ["refused"]
    assert caps(server)[-1] == 2048
    assert server.requests[-1].body["response_format"]["type"] == "json_schema"


async def test_a_schema_that_never_worked_is_given_up_whatever_the_wording(server, connect):
    server.faults = lambda r: error(400, "Nein.") if "strict" in str(r.body) else None
    model = await connect(server, "generator")
    await settle(model, write_prompt(PASSAGE, 3))
    await model.complete(write_prompt(PASSAGE, 2))
    assert caps(server) == [2048] * 3


async def test_only_the_format_that_was_refused_is_left_out(connect):
    with providers.LMStudio() as server:
        model = await connect(server, "generator")
        await settle(model, Prompt("In JSON, please", json=True))
        await settle(model, write_prompt(PASSAGE, 3))
    formats = [r.body.get("response_format", {}).get("type") for r in server.requests]
    assert formats == ["json_object", None, "json_schema"]


async def test_a_filtered_prompt_alone_is_refused_and_the_schema_stays(server, connect):
    server.faults = ["prompt_filtered"]
    model = await connect(server, "generator")
    assert (await fault_of(model, write_prompt(PASSAGE, 3))).kind == "refused"
    await model.complete(write_prompt(PASSAGE, 2))
    assert server.requests[-1].body["response_format"]["type"] == "json_schema"


@pytest.mark.parametrize("provider", [providers.Groq, providers.UnfinishingOpenAI])
async def test_an_error_for_running_out_of_tokens_is_a_cut_off_reply(provider, connect):
    with provider() as server:
        model = await connect(server, "generator", max_tokens=64)
        completion, _ = await settle(model, write_prompt(PASSAGE, 3))
    assert (completion.reply.flaw, completion.usd) == ("cut off while reasoning", None)


async def test_a_setting_that_has_worked_is_not_blamed_for_one_refusal(server, connect):
    server.faults = [None, error(400, "Something about max_tokens, just this once")]
    model = await connect(server)
    await model.complete(QUESTION)
    assert (await fault_of(model)).kind == "refused"


@pytest.mark.parametrize("finish", ["content_filter: PROHIBITED_CONTENT", "OTHER", "RECITATION"])
async def test_a_reason_for_saying_nothing_is_not_asked_again(server, connect, finish):
    server.faults = [Answer({"choices": [{"index": 0, "finish_reason": finish}]})]
    completion = await (await connect(server)).complete(QUESTION)
    assert (completion.reply.flaw, completion.usd) == ("refused", None)


@pytest.mark.parametrize("prices", [{}, {"price_in": 5, "price_out": 30}])
async def test_a_priority_reply_is_charged_at_the_priority_price(connect, prices):
    with providers.PriorityOpenAI(lambda request: "blah " * 400) as server:
        completion, [(reserved, _)] = await settle(await connect(server, **prices))
    assert completion.usd == pytest.approx(server.spent)
    assert prices or completion.usd <= reserved


async def test_a_reported_cost_never_undercuts_the_users_own_price(server, connect):
    server.dress = lambda request, body, thought: body["usage"].update(cost=1e-9)
    assert (await (await connect(server)).complete(QUESTION)).usd == pytest.approx(server.spent)


@pytest.mark.parametrize(("effort", "temperature"), [("none", 0.1), ("low", None)])
def test_an_openai_model_that_does_not_reason_is_sent_its_temperature(effort, temperature):
    settings = ModelSettings("openai:gpt-6-luna", extra_body={"reasoning_effort": effort})
    body = Dialect(settings, "testee", OPENAI_URL).body(QUESTION, 512)
    assert (body.get("temperature"), body["max_completion_tokens"]) == (temperature, 512)
