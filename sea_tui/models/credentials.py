"""Secrets: read from variables, given to the one model they are for, and kept out of all else."""

import json
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, quote

from sea_tui.audit.settings import ModelSettings
from sea_tui.models.address import OPENAI_URL, SECRET_NAME, default_url, same_origin
from sea_tui.models.provider import MissingVariable, refusal
from sea_tui.plain import one_line

PROMPT = "{prompt}"
PICTURE, PICTURE_URL = "{picture}", "{picture_url}"

_BLANK = re.compile(r"\{(?:prompt|picture|picture_url)\}|\{env:([^{}]*)\}")
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_SECRET_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$", re.IGNORECASE)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_PART_OF_A_KEY = re.compile(r"\bsk-[\w*.-]{4,}|[\w-]*\*{3,}[\w-]*")
_A_KEY = re.compile(r"\bsk-[\w-]{16,}|\bBearer +[\w.~+/-]{8,}|://[^/\s:@]+:[^/\s@{]+@")
_NAMED_VALUE = re.compile(r"(?:^-*|[?&])([\w-]+)(?:=|: )([^&]+)")  # --key=a, X-Key: a, ?key=a
# A shorter key is a placeholder such as "EMPTY", and hiding it would damage replies.
_SHORTEST_SECRET = 8
_ACCOUNT_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_TEMPLATES = ("headers", "url", "body", "command", "options")  # these may hold {env:NAME}

Blanks = dict[str, str]  # what stands for `PROMPT` and the like


@dataclass(frozen=True)
class Credentials:
    headers: dict[str, str] = field(repr=False)
    values: dict[str, str] = field(repr=False)  # by variable
    secrets: tuple[str, ...] = field(repr=False)

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self.values)

    def hide(self, text: str) -> str:
        """`text` without the secrets, should a model echo them."""
        for secret in self.secrets:
            text = text.replace(secret, "[key]")
        return text

    def quote(self, error: str) -> str:
        """One short line. It also hides the partly masked keys that providers quote."""
        line = _PART_OF_A_KEY.sub("[key]", self.hide(one_line(self.hide(error)[:2000])))
        return line if len(line) <= 200 else line[:199] + "…"

    def fill(
        self, template: Any, blanks: Blanks | None = None, escape: Callable[[str], str] = str
    ) -> Any:
        return _fill(template, self.values, blanks or {}, escape)


def key_variable(settings: ModelSettings, url: str | None) -> str | None:
    """`url` is that of an OpenAI-compatible endpoint. Nothing else gets OpenAI's key unasked."""
    if settings.api_key_env or url is None or not same_origin(url, default_url()):
        return settings.api_key_env
    wanted = os.environ.get("OPENAI_API_KEY") or same_origin(url, OPENAI_URL)
    return "OPENAI_API_KEY" if wanted else None


def variables_of(settings: ModelSettings, key: str | None = None) -> tuple[str, ...]:
    return tuple(_wanted(settings, key or settings.api_key_env))


def refuse_secrets(settings: ModelSettings, role: str) -> None:
    """Settings are saved with the run, so whatever looks like a secret in them is refused."""
    for name, value in settings.headers.items():
        if SECRET_NAME.search(name) and not _BLANK.search(value):
            raise refusal(
                role,
                f"headers.{name}",
                "looks like a secret, and settings are saved with the run: put it in a variable "
                f'and write headers_env = {{ "{name}" = "VARIABLE" }}',
            )
    for key in _TEMPLATES:
        if any(_is_secret(name, text) for name, text in _named_texts(settings, key)):
            raise refusal(
                role,
                key,
                "seems to hold a secret, and settings are saved with the run: put it in a "
                "variable, and write {env:VARIABLE} in its place",
            )
    for variable, key in _wanted(settings, settings.api_key_env).items():
        unlikely = len(variable) > 24 and not variable.isupper()
        if variable not in os.environ and (unlikely or not _VARIABLE.fullmatch(variable)):
            # Most likely the key itself, so it is not quoted.
            raise refusal(
                role, key, "takes the name of an environment variable, not the key itself"
            )


def read_credentials(
    settings: ModelSettings, url: str | None, role: str, *, inherits: bool = False
) -> Credentials:
    """`inherits`: the model sees the whole environment, so any secret there may be echoed."""
    refuse_secrets(settings, role)
    key = key_variable(settings, url)
    values = {name: _read(name, role, where) for name, where in _wanted(settings, key).items()}
    headers: dict[str, str] = _fill(settings.headers, values, {}, str)
    if url and not settings.api_key_env and same_origin(url, default_url()):
        headers |= {h: os.environ[v] for h, v in _ACCOUNT_HEADERS.items() if os.environ.get(v)}
    if key:
        headers["Authorization"] = f"Bearer {values[key]}"
    headers |= {name: values[variable] for name, variable in settings.headers_env.items()}
    for name, value in headers.items():
        if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
            raise refusal(role, "headers", f"{name!r} holds a character that HTTP cannot carry")

    seen = [v.strip() for k, v in os.environ.items() if inherits and _SECRET_VARIABLE.search(k)]
    forms = {
        form
        for value in filter(None, [*values.values(), *seen])
        if len(value) >= _SHORTEST_SECRET
        # "Bearer abc" may come back as just "abc".
        for form in (value, value.split()[-1], quote(value, safe=""), json.dumps(value)[1:-1])
    }
    secrets = sorted((f for f in forms if len(f) >= _SHORTEST_SECRET), key=len, reverse=True)
    lowered = {name.lower(): value.strip() for name, value in headers.items()}
    return Credentials(lowered, values, tuple(secrets))


def texts(value: Any, name: str = "") -> Iterator[tuple[str, str]]:
    """Every string in a table, with the key that it stands under."""
    if isinstance(value, str):
        yield name, value
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from texts(each, key)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from texts(each, name)


def _named_texts(settings: ModelSettings, key: str) -> Iterator[tuple[str, str]]:
    yield from texts(getattr(settings, key))
    if key == "url" and settings.url:
        yield from parse_qsl(settings.url.partition("?")[2])
    if key == "command":
        words = settings.command or ()
        for before, word in zip(("", *words), words, strict=False):
            yield from _NAMED_VALUE.findall(word)
            if before.startswith("--") and "=" not in before and not word.startswith("-"):
                yield before.lstrip("-"), word


def _is_secret(name: str, text: str) -> bool:
    # A key such as --api-key-file or token_env only says where a secret is.
    points = re.search(r"[-_](file|path|env|name|id)$", name, re.IGNORECASE)
    named = SECRET_NAME.search(name) and not points and text and not _BLANK.search(text)
    return bool(named or _A_KEY.search(text))


def _wanted(settings: ModelSettings, key: str | None) -> dict[str, str]:
    """Each variable to read, and the setting that names it."""
    wanted = {key: "api_key_env"} if key else {}
    wanted |= dict.fromkeys(settings.headers_env.values(), "headers_env")
    for setting in _TEMPLATES:
        for _, text in texts(getattr(settings, setting)):
            wanted |= {b[1]: setting for b in _BLANK.finditer(text) if b[1] is not None}
    return wanted


def _fill(
    template: Any, values: dict[str, str], blanks: Blanks, escape: Callable[[str], str]
) -> Any:
    """In one pass, so that a prompt which itself holds {env:NAME} stays as it is."""
    if isinstance(template, str):
        return _BLANK.sub(
            lambda b: escape(blanks.get(b[0], b[0]) if b[1] is None else values[b[1]]), template
        )
    if isinstance(template, dict):
        return {key: _fill(each, values, blanks, escape) for key, each in template.items()}
    if isinstance(template, list | tuple):
        return [_fill(each, values, blanks, escape) for each in template]
    return template


def _read(variable: str, role: str, key: str) -> str:
    if value := os.environ.get(variable, "").strip():
        return value
    raise MissingVariable(
        f"{role}.{key}",
        f"the key is missing: set the environment variable {variable}, "
        f"or name another in [{role}] {key}",
        variable,
    )
