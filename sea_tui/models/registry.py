"""Every provider, and the one way from a model's settings to its terms or to the model."""

import pkgutil
from collections.abc import Mapping

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Role
from sea_tui.errors import BadInput, BadSetting
from sea_tui.models.base import Model, no_pictures
from sea_tui.models.endpoint.provider import ENDPOINT
from sea_tui.models.local.provider import LOCAL
from sea_tui.models.pricing.price import Price
from sea_tui.models.provider import Provider, Terms
from sea_tui.models.systems import function as functions
from sea_tui.models.systems import plugin
from sea_tui.models.systems.command import COMMAND
from sea_tui.models.systems.function import Function
from sea_tui.models.systems.python import PYTHON
from sea_tui.models.systems.python import table_for as table_for
from sea_tui.models.systems.rest import REST

Functions = Mapping[Role, Function]

_BUILT_IN = {
    provider.prefix: provider
    for provider in (
        ENDPOINT,
        LOCAL,
        PYTHON,
        REST,
        COMMAND,
    )
}

USAGE = ", ".join(provider.usage for provider in _BUILT_IN.values())


def providers() -> dict[str, Provider]:
    """By prefix. No other package can take a built-in one's."""
    added = {each.prefix: each for each in plugin.installed() if each.prefix not in _BUILT_IN}
    return _BUILT_IN | added


def find(model: str) -> Provider | None:
    prefix, colon, _ = model.strip().partition(":")
    return (_BUILT_IN.get(prefix) or providers().get(prefix)) if colon else None


def provider_of(model: str) -> Provider:
    provider = find(model)
    if provider is None or not model.partition(":")[2].strip():
        known = "; ".join(f"{each.usage} for {each.about}" for each in providers().values())
        raise BadInput(f"unknown model {model!r}: write {known}; or install its plug-in")
    return provider


def terms_of(settings: ModelSettings, *, load: bool = False) -> Terms:
    """`load` lets a plug-in be imported to state its own. Nothing else is ever imported or run."""
    provider = provider_of(settings.model)
    return ((load and provider.loaded_terms) or provider.terms)(settings)


def price_of(settings: ModelSettings, *, load: bool = False) -> Price | None:
    return terms_of(settings, load=load).price


def open_model(
    settings: ModelSettings, role: Role, function: Function | None = None, *, pictures: bool = False
) -> Model:
    """Check the settings and the key. No model is loaded or contacted before `start`.

    A `function` stands in for the one that the settings name, and is called in this process.
    """
    model: Model
    if function is not None:
        model = functions.open_here(function, settings, role)
    else:
        provider = provider_of(settings.model)
        provider.check(settings, role)
        provider.check_here(settings, role)
        model = pkgutil.resolve_name(provider.opens)(settings, role)
    if pictures:
        model.expect_pictures()
    return model


def check_sight(settings: ModelSettings, role: Role, function: Function | None = None) -> None:
    """Refuse a model that takes no pictures, if that shows before it is started."""
    provider = provider_of(settings.model)
    if cause := functions.blindness(function) if function else provider.blind(settings):
        raise BadSetting(f"{role}.model", no_pictures(role, settings, cause))
