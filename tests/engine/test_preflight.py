import pytest

from sea_tui.engine.preflight import check, resolve
from sea_tui.errors import BadInput

HERE = {"model": "openai:mine", "base_url": "http://127.0.0.1:9/v1"}
PAID = HERE | {"price_in": 1.0, "price_out": 2.0}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"testee": {"model": "gpt-4o"}}, "openai:NAME"),
        ({"testee": {"model": "cloze"}}, "unknown model"),
        ({"testee": HERE | {"api_key_env": "UNSET_KEY"}}, "UNSET_KEY"),
        ({"testee": HERE, "budget": {"usd": 1}}, r"price_in and price_out under \[testee\]"),
        ({"generator": PAID}, "paid generator needs a dollar cap"),
        ({"checker": PAID}, "paid checker needs a dollar cap"),
        ({"search": {"strategy": "acd"}}, "needs an LLM generator"),
        ({"kb": "/no/such/base"}, "sea index"),
    ],
)
def test_what_cannot_work_is_refused_with_the_remedy(table, message):
    with pytest.raises(BadInput, match=message):
        check(resolve(table))


def test_the_checker_is_the_generator_unless_told_otherwise():
    generator = PAID | {"api_key_env": "KEY"}
    assert resolve({"generator": generator}).checker == resolve({"generator": generator}).generator
    cheaper = resolve({"generator": generator, "checker": {"model": "openai:small"}}).checker
    assert (cheaper.api_key_env, cheaper.price_in) == ("KEY", None)
    elsewhere = resolve({"generator": generator, "checker": {"base_url": "http://127.0.0.1:8"}})
    assert elsewhere.checker.api_key_env is None
    assert resolve({}).checker is None
