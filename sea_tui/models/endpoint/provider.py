"""`openai:NAME`"""

import json
from typing import Any

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput, BadSetting
from sea_tui.models.address import SECRET_NAME, base_url, default_url, is_loopback
from sea_tui.models.base import name_of
from sea_tui.models.credentials import key_variable, read_credentials, refuse_secrets, variables_of
from sea_tui.models.endpoint.profiles import profile_at
from sea_tui.models.pricing.tariff import Tariff
from sea_tui.models.provider import Provider, Terms, refusal

# These would replace the question or multiply the bill.
_OURS = {"model", "messages", "stream", "n", "best_of", "max_tokens", "max_completion_tokens"}


def tariff_of(settings: ModelSettings) -> Tariff:
    url = base_url(settings)
    profile = profile_at(url)
    name = name_of(settings).removeprefix(profile.name_prefix)
    return Tariff(settings, name, profile.listed_at or url)


def _terms(settings: ModelSettings) -> Terms:
    url = base_url(settings)
    return Terms(
        url,
        tariff_of(settings).price,
        url,
        variables=variables_of(settings, key_variable(settings, url)),
        by_tokens=True,
        own_server=is_loopback(url),
    )


def _check(settings: ModelSettings, role: str) -> None:
    try:
        url = base_url(settings)
    except BadInput as error:
        raise BadSetting(f"{role}.base_url", str(error)) from None
    if settings.url and url == base_url(ModelSettings()):
        raise refusal(role, "url", "goes with rest:NAME; the address of openai:NAME is base_url")
    refuse_secrets(settings, role)
    _check_extra_body(settings.extra_body, role)
    if settings.tier in ("flex", "batch") and "service_tier" in settings.extra_body:
        raise refusal(role, "tier", "cannot go with extra_body.service_tier; keep one of them")


def _check_extra_body(extra: dict[str, Any], role: str) -> None:
    for key in extra:
        if key in _OURS:
            raise BadInput(
                f"[{role}] extra_body cannot set {key!r}: the budget depends on it. "
                "For the output cap, set max_tokens and max_tokens_field"
            )
        if SECRET_NAME.search(key) and key != "prompt_cache_key":
            raise BadInput(
                f"[{role}] extra_body.{key} looks like a secret, and settings are saved with "
                "the run: send it as a header, with api_key_env or headers_env"
            )
    try:
        json.dumps(extra, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise BadInput(f"[{role}] extra_body must be plain JSON: {error}") from None


ENDPOINT = Provider(
    "openai:NAME",
    "any OpenAI-compatible endpoint",
    opens="sea_tui.models.endpoint.chat:Endpoint",
    terms=_terms,
    fields=("base_url", "api_key_env", "price_in", "price_out", "tier"),
    check=_check,
    check_here=lambda settings, role: read_credentials(settings, base_url(settings), role),
    pinned=lambda: {"base_url": default_url()},
)
