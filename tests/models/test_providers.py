import asyncio

import pytest

from sea_tui.audit.values import Prompt, Usage
from sea_tui.models.endpoint.chat import PROMPT_CUT
from sea_tui.questions.llm.writing import read_drafts, write_prompt
from tests.support import providers
from tests.support.calls import PASSAGE, QUESTION, fault_of, settle
from tests.support.faults import error


def says_b(request):
    return "B"


@pytest.mark.parametrize("provider", providers.PROVIDERS)
async def test_each_provider_answers_and_is_charged_as_its_ledger_says(provider, connect):
    with provider(says_b) as server:
        model = await connect(server, price_cached=0.25)
        completion, attempts = await settle(model)
        _, later = await settle(model)
    assert (completion.reply.text, completion.reply.flaw, completion.over_cap) == ("B", "", False)
    assert all(charged <= reserved for reserved, charged in attempts + later)
    assert sum(charged for _, charged in attempts + later) == pytest.approx(server.spent)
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
