import sys

import pytest

import sea_tui
from sea_tui.audit.values import Prompt
from sea_tui.engine import preflight
from sea_tui.models import registry
from sea_tui.models.estimate import describe, estimate
from tests.support.calls import fault_of
from tests.support.systems import install_plugin

SOURCE = """
import sea_tui
print("loading")

def provider(name, options):
    if name == "absent":
        raise LookupError("Acme has no such model")

    def ask(prompt):
        if prompt == "hurry":
            raise sea_tui.CallFault("busy", "too many calls", retry_after=7)
        return f"{name} {options['region']} {options['token']}"

    return sea_tui.Plugin(ask, "https://api.acme.example", price_per_call=0.01)
"""
TESTEE = {"model": "acme:large", "options": {"region": "north", "token": "{env:ACME_TOKEN}"}}


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    install_plugin(tmp_path / "site", SOURCE)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setenv("ACME_TOKEN", "a-long-enough-secret")
    yield
    sys.modules.pop("acme_sea", None)


def test_describing_a_plugins_model_imports_nothing_and_assumes_nothing():
    settings = preflight.resolve({"testee": TESTEE, "budget": {"usd": 1}})
    preflight.check(settings, keys=False)
    [party] = estimate(settings).parties
    [notice] = preflight.about_to_run(settings)
    assert (party.price, party.private) == (None, False)
    assert "imports acme_sea:provider" in notice
    assert registry.providers()["acme"].usage == "acme:NAME"
    assert "acme_sea" not in sys.modules


def test_a_loaded_plugin_states_its_price_and_destination(capsys):
    settings = preflight.resolve({"testee": TESTEE, "budget": {"usd": 1}})
    preflight.check(settings)
    text = describe(estimate(settings, load=True))
    for words in ("https://api.acme.example", "$0.01 a call (from acme_sea)", "100 testee calls"):
        assert words in text
    assert capsys.readouterr().out == ""


async def test_a_plugin_gets_its_name_and_options_and_may_ask_for_a_wait():
    model = registry.open_model(preflight.resolve({"testee": TESTEE}).testee, "testee")
    completion = await model.complete(Prompt("hello"))
    fault = await fault_of(model, Prompt("hurry"))
    await model.close()
    assert (completion.reply.text, completion.usd) == ("large north [key]", 0.01)
    assert (fault.kind, fault.retry_after, fault.usd) == ("busy", 7, 0)


def test_a_plugin_that_fails_is_named_with_its_own_words():
    with pytest.raises(sea_tui.BadInput, match=r"acme_sea cannot provide .* no such model"):
        preflight.check(preflight.resolve({"testee": {"model": "acme:absent"}}))


def test_no_package_can_take_over_a_prefix(tmp_path):
    install_plugin(tmp_path / "site", SOURCE, "openai", "greedy")
    install_plugin(tmp_path / "site", SOURCE, "acme", "rival")
    assert "greedy" not in registry.provider_of("openai:any").about
    with pytest.raises(sea_tui.BadInput, match="both provide acme"):
        preflight.check(preflight.resolve({"testee": TESTEE}))
