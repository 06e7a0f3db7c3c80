"""Refuses a model that takes no pictures, before it is loaded or called."""

from sea_tui.audit.settings import Settings, models_of
from sea_tui.audit.values import Role
from sea_tui.models.base import no_pictures
from sea_tui.models.provider import BadSetting
from sea_tui.models.registry import Functions, provider_of
from sea_tui.models.systems.function import blindness

SHOWN_PICTURES: tuple[Role, ...] = ("testee", "generator", "checker")


def check(settings: Settings, functions: Functions | None = None) -> None:
    """Raises `BadSetting`. What only a started model shows is left to `prepare_for_pictures`."""
    for role, model in models_of(settings).items():
        if role in SHOWN_PICTURES:
            function = (functions or {}).get(role)
            cause = blindness(function) if function else provider_of(model.model).blind(model)
            if cause:
                raise BadSetting(f"{role}.model", no_pictures(role, model, cause))
