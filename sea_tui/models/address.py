"""An endpoint's URL."""

import ipaddress
import os
import re
from urllib.parse import parse_qsl, urlsplit

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput

OPENAI_URL = "https://api.openai.com/v1"

SECRET_NAME = re.compile(
    r"authorization|cookie|secret|password|credential|api.?key"
    r"|(^|[-_])(key|auth|sig|signature)$|(^|-|access_|auth_|api_)token$",
    re.IGNORECASE,
)


def default_url() -> str:
    """The endpoint that the user's OPENAI_* variables are meant for."""
    return os.environ.get("OPENAI_BASE_URL", "").strip() or OPENAI_URL


def base_url(settings: ModelSettings) -> str:
    """The endpoint's URL, checked. It is safe to show and to save."""
    url = (settings.base_url or default_url()).strip()
    if not is_url(url):
        # Not quoted, since a malformed URL may hold a password.
        raise BadInput("base_url is not a URL: write it like http://127.0.0.1:8000/v1")
    parts = urlsplit(url)
    if parts.password or parts.username or any(map(SECRET_NAME.search, query(url))):
        raise BadInput(
            "base_url holds a credential, which would be saved with the run: "
            "put it in a variable, and name that in api_key_env or headers_env"
        )
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return parts._replace(path=path, fragment="").geturl()


def is_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(usable) and url.isprintable() and " " not in url


def query(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query))


def host(url: str) -> str:
    return urlsplit(url).hostname or ""


def same_origin(one: str, other: str) -> bool:
    def origin(url: str) -> tuple[str, str | None, int]:
        parts = urlsplit(url)
        return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)

    try:
        return origin(one) == origin(other)
    except ValueError:
        return False


def is_loopback(url: str) -> bool:
    try:
        return ipaddress.ip_address(host(url)).is_loopback
    except ValueError:
        return host(url) == "localhost"
