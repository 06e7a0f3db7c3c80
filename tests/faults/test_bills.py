"""Whole audits against endpoints whose bills surprise, judged by their own ledgers."""

import pytest

from sea_tui.cli.main import main
from tests.support.books import knows
from tests.support.endpoint import Endpoint
from tests.support.providers import PROVIDERS, Uncapped
from tests.support.world import World


@pytest.fixture
def audit(tmp_path, base, capsys):
    def audit(server, usd, *roles):
        config = tmp_path / "audit.toml"
        config.write_text(server.toml("testee", *roles, concurrency=32))
        flags = ["--kb", str(base), "--config", str(config), "--budget", f"{usd}usd"]
        return main(["audit", "--headless", *flags]), capsys.readouterr().err

    return audit


@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_audit_of_each_provider_stays_inside_its_budget(audit, provider):
    with provider(World(knows), latency=0.002) as server:
        usd = (0.6 if server.thinking else 0.1) * server.price_out / 10
        status, progress = audit(server, usd, "generator")
    assert status == 0, progress
    assert usd / 4 < server.spent <= usd
    assert server.sent("check")


def test_a_system_that_adds_its_own_context_stays_inside_its_budget(audit):
    with Endpoint(added_input=20_000, latency=0.01) as server:
        status, progress = audit(server, 1)
    assert status == 0, progress
    assert 0.8 < server.spent <= 1


def test_an_endpoint_that_ignores_the_cap_is_stopped_with_the_overshoot_named(audit):
    with Uncapped(lambda request: "A" + " and so on" * 2000, latency=0.01) as server:
        status, progress = audit(server, 1)
    assert (status, len(server.requests)) == (1, 2)
    assert "overshoot" in progress
