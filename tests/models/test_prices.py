import genai_prices
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sea_tui.audit.settings import Caps, ModelSettings, SearchSettings, Settings
from sea_tui.audit.values import Usage
from sea_tui.models.estimate import describe, estimate
from sea_tui.models.pricing.ceiling import Ceiling
from sea_tui.models.pricing.price import Price
from sea_tui.models.registry import price_of

LOCAL = "http://127.0.0.1:11434/v1"


def test_a_listed_price_agrees_with_the_library_on_cached_tokens():
    usage = genai_prices.Usage(input_tokens=1000, cache_read_tokens=400, output_tokens=50)
    listed = genai_prices.calc_price(usage, "gpt-4o-mini", provider_id="openai").total_price
    price = price_of(ModelSettings("openai:gpt-4o-mini"))
    assert price.cost(Usage(1000, 50, cached=400)) == pytest.approx(float(listed))
    assert listed > 0


@pytest.mark.parametrize("name", ["deepseek-r1:8b", "deepseek-r1", "my-claude-tune", "my-model"])
def test_a_local_tag_gets_no_hosted_price(name):
    assert price_of(ModelSettings(f"openai:{name}", LOCAL)) is None


@pytest.mark.parametrize("name", ["gpt-4o-mini", "gpt-4o-mini-2024-07-18"])
def test_an_exact_name_behind_a_proxy_gets_its_price(name):
    assert price_of(ModelSettings(f"openai:{name}", LOCAL)) == price_of(
        ModelSettings("openai:gpt-4o-mini")
    )


def test_the_config_overrides_the_library():
    price = price_of(ModelSettings("openai:gpt-4o", price_in=1, price_out=2))
    assert price.cost(Usage(10**6, 10**6, cached=500)) == 3
    assert price_of(ModelSettings("openai:gpt-4o", price_in=1)).output > 2
    assert price_of(ModelSettings("openai:mine", LOCAL, price_in=1)) is None


@given(st.integers(1, 10**5), st.integers(1, 10**4), st.data())
def test_no_call_within_its_cap_costs_more_than_its_ceiling(size, cap, data):
    price = Price(*(data.draw(st.floats(0.01, 100)) for _ in range(3)), "", cache_write=5)
    tokens = data.draw(st.integers(1, size + 40))
    usage = Usage(tokens, data.draw(st.integers(0, cap)), data.draw(st.integers(0, tokens)))
    written = tokens - usage.cached
    assert price.cost(usage, written) <= Ceiling(price, ModelSettings()).of(size, cap) + 1e-12


def test_a_call_charged_at_its_reservation_does_not_raise_the_next():
    ceiling = Ceiling(Price(1, 1, 1, ""), ModelSettings())
    before = ceiling.of(100, 100)
    ceiling.observe(100, Usage(), before)
    assert ceiling.of(100, 100) == before


def _settings(budget, strategy="adaptive", testee="openai:gpt-4o-mini"):
    return Settings(
        testee=ModelSettings(testee, LOCAL),
        generator=ModelSettings("openai:gpt-4o"),
        budget=budget,
        search=SearchSettings(strategy),
    )


def test_the_first_cap_reached_sets_the_reach():
    assert estimate(_settings(Caps(usd=1000, calls=2000), "paper")).passages == 80
    assert estimate(_settings(Caps(usd=1, calls=10**6))).usd == pytest.approx(1)


def test_the_estimate_names_who_receives_text_and_at_what_price():
    text = describe(estimate(_settings(Caps(usd=5), testee="openai:mine")))
    assert f"openai:mine at {LOCAL} receives titles and questions" in text
    assert "price_in and price_out in [testee]" in text
    assert "https://api.openai.com/v1 receives passages" in text
    assert "genai-prices, openai gpt-4o" in text


def test_a_local_audit_sends_nothing_anywhere():
    settings = Settings(
        testee=ModelSettings("hf:x"), generator=ModelSettings("cloze"), budget=Caps(usd=1)
    )
    assert [party.url for party in estimate(settings).parties] == [None]
    assert "until the passages run out" in describe(estimate(settings))


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("models/gemini-2.5-flash", "https://generativelanguage.googleapis.com/v1beta/openai"),
        ("meta-llama/Llama-3-8b-chat-hf", "https://api.together.ai/v1"),
    ],
)
def test_a_providers_other_spellings_find_its_listed_price(name, url):
    assert price_of(ModelSettings(f"openai:{name}", url)).output > 0  # contacts nothing
