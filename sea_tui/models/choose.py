"""From a model's settings to the model."""

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Role
from sea_tui.models.base import Model
from sea_tui.models.endpoint.address import split_name
from sea_tui.models.endpoint.chat import Endpoint
from sea_tui.models.local.model import LocalModel


def open_model(settings: ModelSettings, role: Role) -> Model:
    """Check the settings and the key. Nothing is loaded or contacted before `start`."""
    kind, _ = split_name(settings.model)
    return Endpoint(settings, role) if kind == "openai" else LocalModel(settings, role)
