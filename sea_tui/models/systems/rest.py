"""`rest:NAME`: a web service with its own JSON."""

import json
import re
from urllib.parse import urlsplit

from sea_tui.audit.settings import ModelSettings
from sea_tui.models.address import is_url
from sea_tui.models.credentials import (
    PICTURE,
    PICTURE_URL,
    PROMPT,
    read_credentials,
    refuse_secrets,
    texts,
    variables_of,
)
from sea_tui.models.pricing.price import by_the_call
from sea_tui.models.provider import Provider, Terms, refusal


def _terms(settings: ModelSettings) -> Terms:
    # Even on this computer, a service may pass its prompts on, and pay for doing so.
    url = (settings.url or "").strip()
    return Terms(url, by_the_call(settings.price_per_call), url, variables=variables_of(settings))


def blindness(settings: ModelSettings) -> str:
    placed = any(PICTURE in text or PICTURE_URL in text for _, text in texts(settings.body))
    return "" if placed else f"its body holds neither {PICTURE} nor {PICTURE_URL}"


def _check(settings: ModelSettings, role: str) -> None:
    url = (settings.url or "").strip()
    if re.match(r"(\w+://)?[^/?]*\{", url):
        raise refusal(role, "url", "must name its host outright, so that you can be shown it")
    if not is_url(url):
        problem = "is not a URL" if url else "is missing"
        raise refusal(role, "url", f"{problem}: write it like http://127.0.0.1:8000/ask")
    if "@" in urlsplit(url).netloc:
        raise refusal(role, "url", "holds a credential: send it with api_key_env or headers_env")
    if not any(PROMPT in text for _, text in texts([url.partition("#")[0], settings.body])):
        example = 'body = { question = "{prompt}" }'
        raise refusal(role, "body", f"has no place for the prompt: write it like {example}")
    if PICTURE in url or PICTURE_URL in url:
        raise refusal(role, "url", "cannot hold a picture: put it in the body")
    if settings.method == "GET" and settings.body is not None:
        raise refusal(role, "body", f"is not sent with GET: put {PROMPT} in the url")
    try:
        json.dumps(settings.body, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise refusal(role, "body", f"must be plain JSON: {error}") from None
    if settings.reply:
        _check_path(settings.reply, role)
    refuse_secrets(settings, role)


def _check_path(path: str, role: str) -> None:
    import jmespath

    try:
        jmespath.compile(path)
    except (ValueError, RecursionError):
        problem = f"{path!r} is not a JMESPath: write it like data.answer or choices[0].text"
        raise refusal(role, "reply", problem) from None


REST = Provider(
    "rest:NAME",
    "a web service",
    opens="sea_tui.models.systems.service:open_service",
    terms=_terms,
    fields=("url", "body", "reply", "api_key_env", "price_per_call"),
    check=_check,
    check_here=lambda settings, role: read_credentials(settings, None, role),
    blind=blindness,
)
