"""`openai:NAME`"""

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput
from sea_tui.models.credentials import key_variable, read_credentials, refuse_secrets, variables_of
from sea_tui.models.endpoint.address import base_url, default_url, is_loopback
from sea_tui.models.pricing.listed import token_price
from sea_tui.models.provider import BadSetting, Provider, Terms, refusal


def _terms(settings: ModelSettings) -> Terms:
    url = base_url(settings)
    return Terms(
        url,
        token_price(settings, url),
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


ENDPOINT = Provider(
    "openai:NAME",
    "any OpenAI-compatible endpoint",
    opens="sea_tui.models.endpoint.chat:Endpoint",
    terms=_terms,
    fields=("base_url", "api_key_env", "price_in", "price_out"),
    check=_check,
    check_here=lambda settings, role: read_credentials(settings, base_url(settings), role),
    pinned=lambda: {"base_url": default_url()},
)
