import pytest

import sea_tui
from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Prompt
from sea_tui.errors import BadInput
from sea_tui.models.registry import price_of
from tests.support.calls import QUESTION, fault_of
from tests.support.endpoint import Endpoint
from tests.support.faults import error
from tests.support.tiers import NO_CAPACITY, Tiered


@pytest.mark.parametrize("serves", ["flex", "default", None])
async def test_a_flex_call_is_reserved_in_full_and_charged_as_it_was_served(connect, serves):
    with Tiered(lambda request: "B", serves=serves) as server:
        model = await connect(server, tier="flex")
        done = await model.complete(QUESTION)
        standard = await connect(server)
        assert model.worst_case(QUESTION) == standard.worst_case(QUESTION)
        share = done.usd / (await standard.complete(QUESTION)).usd
    assert server.requests[0].body["service_tier"] == "flex"
    assert done.usd == pytest.approx(server.requests[0].usd)
    assert share == pytest.approx(0.5 if serves == "flex" else 1)


async def test_a_model_with_no_flex_tier_blames_the_setting(connect):
    with Tiered(faults=[error(400, "Invalid service_tier argument")]) as server:
        fault = await fault_of(await connect(server, tier="flex"))
    assert fault.bad_input and "Change tier in [testee]" in str(fault)


async def test_a_line_of_a_batch_is_the_ordinary_request_at_half_its_worst_case(connect):
    with Tiered(lambda request: "B") as server:
        model = await connect(server, tier="batch", max_tokens=100, system_prompt="Be brief.")
        await model.complete(QUESTION)
    assert model.line(QUESTION).body == server.requests[0].body
    assert model.line(QUESTION).usd == pytest.approx(model.worst_case(QUESTION) / 2)


async def test_a_reply_of_one_letter_does_not_lower_the_cap_of_a_list_of_answers(connect):
    letter, several = Prompt("Which?", "Check.", choices=5), Prompt("1. Which? 2. Who?", "Check.")
    with Tiered(lambda request: "B") as server:
        model = await connect(server, tier="batch")
        await model.complete(letter)
    assert (model.line(letter).cap, model.line(several).cap) == (32, 512)


@pytest.mark.parametrize(
    ("name", "tier", "share"),
    [("gpt-4o", "batch", 0.5), ("gpt-5", "flex", 0.5), ("gpt-4o", "flex", 1)],
)
def test_a_listed_price_has_only_the_discount_that_is_listed(name, tier, share):
    standard, cheap = (price_of(ModelSettings(f"openai:{name}", tier=t)) for t in (None, tier))
    assert (cheap.input, cheap.output) == (standard.input * share, standard.output * share)
    assert ("no discount" in cheap.source) == (share == 1)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"model": "hf:x", "tier": "batch"}, "goes with openai:NAME"),
        ({"model": "openai:x", "tier": "cheap"}, "one of standard, flex, batch"),
        ({"model": "openai:x", "tier": "flex", "extra_body": {"service_tier": "auto"}}, "one of"),
    ],
)
def test_a_tier_that_cannot_apply_is_refused(table, words):
    with pytest.raises(BadInput, match=words):
        sea_tui.run_audit(config={"testee": table}, dry_run=True)


@pytest.mark.parametrize(
    ("server", "tier", "ok", "words"),
    [
        (Tiered(lambda request: "1"), "batch", True, "it has a batch API"),
        (Endpoint(lambda request: "1"), "batch", False, "has no batch API"),
        (Endpoint(lambda request: "1"), "flex", True, "there is no discount"),
        (Tiered(faults=[NO_CAPACITY]), "flex", True, "has no room now"),
    ],
)
def test_the_doctor_says_whether_a_tier_is_to_be_had(server, tier, ok, words):
    with server:
        [checkup] = sea_tui.check_models(config={"testee": server.table()}, tier=tier)
    assert checkup.ok == ok
    assert words in f"{checkup.observations} {checkup.error}"
