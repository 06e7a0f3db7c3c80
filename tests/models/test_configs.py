import pytest

from sea_tui.audit.settings import models_of
from sea_tui.engine import preflight
from sea_tui.models.estimate import estimate
from sea_tui.models.registry import open_model
from sea_tui.store import config
from sea_tui.store.locations import bundled


@pytest.mark.parametrize(
    "name", ["openai", "local-server", "paper", "deployed-system", "web-service"]
)
def test_each_example_config_is_ready_to_run(name, monkeypatch):
    for variable in ("OPENAI_API_KEY", "HELP_DESK_KEY"):
        monkeypatch.setenv(variable, "a key for this test")
    settings = preflight.resolve(config.read(bundled("configs") / f"{name}.toml"))
    preflight.check(settings)
    for role, model in models_of(settings).items():
        assert open_model(model, role).warnings() == []  # contacts nothing
    assert estimate(settings).passages > 50
