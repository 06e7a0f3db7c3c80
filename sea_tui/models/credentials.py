"""The headers that one endpoint receives, and keeping their secrets out of everything else."""

import os
import re
from dataclasses import dataclass, field

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput
from sea_tui.models.endpoint.address import OPENAI_URL, SECRET_NAME, default_url, same_origin

_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_PART_OF_A_KEY = re.compile(r"\bsk-[\w*.-]{4,}|[\w-]*\*{3,}[\w-]*")
# A shorter key is a placeholder such as "EMPTY", and hiding it would damage replies.
_SHORTEST_SECRET = 8
_ACCOUNT_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}


@dataclass(frozen=True)
class Credentials:
    headers: dict[str, str] = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    variables: tuple[str, ...]  # the names that the secrets were read from

    def hide(self, text: str) -> str:
        """`text` without the secrets, should an endpoint echo them."""
        for secret in self.secrets:
            text = text.replace(secret, "[key]")
        return text

    def hide_in_error(self, text: str) -> str:
        """Also hides the partly masked keys that providers quote in their errors."""
        return _PART_OF_A_KEY.sub("[key]", self.hide(text))


def read_credentials(settings: ModelSettings, url: str, role: str) -> Credentials:
    headers = dict(settings.headers)
    for name in headers:
        if SECRET_NAME.search(name):
            raise BadInput(
                f"[{role}] headers.{name} looks like a secret, and settings are saved with the "
                f'run: put it in a variable and write headers_env = {{ "{name}" = "VARIABLE" }}'
            )
    key_variable = settings.api_key_env
    if not key_variable and same_origin(url, default_url()):
        headers |= {h: os.environ[v] for h, v in _ACCOUNT_HEADERS.items() if os.environ.get(v)}
        if os.environ.get("OPENAI_API_KEY") or same_origin(url, OPENAI_URL):
            key_variable = "OPENAI_API_KEY"

    found: dict[str, str] = {}
    if key_variable:
        found[key_variable] = _read(key_variable, f"[{role}] api_key_env")
        headers["Authorization"] = f"Bearer {found[key_variable]}"
    for name, variable in settings.headers_env.items():
        headers[name] = found[variable] = _read(variable, f"[{role}] headers_env")
    for name, value in headers.items():
        if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
            raise BadInput(f"[{role}] header {name!r} holds a character that HTTP cannot carry")

    # "Bearer abc" may come back as just "abc".
    parts = {part for value in found.values() for part in (value, value.split()[-1])}
    secrets = sorted((p for p in parts if len(p) >= _SHORTEST_SECRET), key=len, reverse=True)
    return Credentials(
        {name.lower(): value.strip() for name, value in headers.items()},
        tuple(secrets),
        tuple(found),
    )


def _read(variable: str, setting: str) -> str:
    if value := os.environ.get(variable, "").strip():
        return value
    if not _VARIABLE.fullmatch(variable) or (len(variable) > 24 and not variable.isupper()):
        # Most likely the key itself, so it is not quoted.
        raise BadInput(f"{setting} takes the name of an environment variable, not the key itself")
    raise BadInput(
        f"the key is missing: set the environment variable {variable}, or name another in {setting}"
    )
