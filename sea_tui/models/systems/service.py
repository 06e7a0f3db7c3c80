"""Calls the web service of a `rest:` model."""

import asyncio
import json
from functools import partial
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import getproxies

import httpx2
import jmespath

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Jpeg
from sea_tui.models.address import is_loopback
from sea_tui.models.base import CallFault
from sea_tui.models.credentials import PICTURE, PICTURE_URL, PROMPT, Credentials, read_credentials
from sea_tui.models.endpoint import wire
from sea_tui.models.endpoint.failures import read_failure
from sea_tui.models.endpoint.responses import parse
from sea_tui.models.provider import refusal
from sea_tui.models.systems.rest import blindness
from sea_tui.models.systems.system import System, blank_picture, broken, text_of

_REACH_SECONDS = 10.0
_KINDS = {dict: "an object", list: "a list", bool: "true or false"}


def open_service(settings: ModelSettings, role: str) -> System:
    credentials = read_credentials(settings, None, role)
    service = _Service(settings, role, credentials)
    return System(service, settings, role, credentials, settings.price_per_call)


class _Service:
    def __init__(self, settings: ModelSettings, role: str, credentials: Credentials) -> None:
        self.blind = blindness(settings)
        self._settings = settings
        self._role = role
        self._credentials = credentials
        self._url = (settings.url or "").strip()
        self._has_answered = False
        self._client = httpx2.AsyncClient(
            headers={**wire.USER_AGENT, **credentials.headers},
            timeout=wire.TIMEOUT,
            event_hooks={"response": [wire.read_within_limit]},
            **wire.client_options(self._url),
        )

    async def start(self) -> None:
        """Only connect, since any request might be billed."""
        if getproxies() and not is_loopback(self._url):
            return
        parts = urlsplit(self._url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
        try:
            async with asyncio.timeout(_REACH_SECONDS):
                _, writer = await asyncio.open_connection(parts.hostname, port)
        except (OSError, UnicodeError) as error:
            cause = str(error) or "timed out"
            problem = f"cannot be reached at {parts.netloc} ({cause}). Start it, or correct the url"
            raise refusal(self._role, "url", problem) from None
        writer.close()

    async def close(self) -> None:
        await self._client.aclose()

    async def ask(self, prompt: str, picture: Jpeg | None = None) -> str:
        settings, fill = self._settings, self._credentials.fill
        blanks = {PROMPT: prompt.encode(errors="replace").decode()}
        if not self.blind:
            picture = picture or blank_picture()
            blanks |= {PICTURE: picture.base64, PICTURE_URL: picture.data_url}
        url = fill(self._url, blanks, partial(quote, safe=""))
        body = fill(settings.body, blanks)
        try:
            with wire.failures(settings.timeout):
                async with asyncio.timeout(settings.timeout):
                    raw = await self._client.request(settings.method or "POST", url, json=body)
        except wire.NoResponse as silence:
            raise silence.fault(self._credentials.quote(str(silence))) from None
        except httpx2.InvalidURL:
            raise CallFault("refused", "the prompt does not fit in the url") from None
        if not raw.is_success:
            raise self._fault(wire.Response.of(raw))
        self._has_answered = True
        return self._reply(raw)

    def _fault(self, response: wire.Response) -> CallFault:
        failure = read_failure(
            response.status, response.body, response.headers, has_answered=self._has_answered
        )
        fault = failure.of_any_request(self._role, self._credentials)
        if fault is not None:
            fault.usd = None if failure.maybe_billed else 0.0
            return fault
        said = failure.quoted(self._credentials)
        if failure.cause == "address" and not self._has_answered:
            remedy = f"Check url and method in [{self._role}]"
            return CallFault("fatal", f"{self._url} gives {said}. {remedy}", bad_input=True)
        # It reached the service, whose own terms decide whether a refusal is paid for.
        return CallFault("refused", said, usd=None)

    def _reply(self, raw: httpx2.Response) -> str:
        path, body = self._settings.reply, parse(raw.content)
        is_json = "json" in raw.headers.get("content-type", "")
        text = text_of(raw.content, "utf-8" if path or is_json else raw.encoding or "utf-8")
        if not path:
            if isinstance(body, dict | list):
                raise broken(f"set reply to the path of the text in {self._shown(body)}")
            if text.lstrip().lower().startswith(("<!doctype", "<html")):
                raise broken("the service sent a web page")
            if is_json and not isinstance(body, str):
                raise broken(f"the service sent {self._shown(body)}, not text")
            return str(body) if is_json else text
        try:
            found = jmespath.search(path, body)
        except (ValueError, TypeError, RecursionError) as error:
            raise broken(f"reply {path!r} failed: {self._credentials.quote(str(error))}") from None
        if found is None:
            raise broken(f"reply {path!r} matches nothing in {self._shown(body)}")
        if not isinstance(found, str):
            kind = _KINDS.get(type(found), "a number")
            raise broken(f"reply {path!r} gives {kind}, not text: {self._shown(found)}")
        return found

    def _shown(self, value: Any) -> str:
        return self._credentials.quote(json.dumps(value))
