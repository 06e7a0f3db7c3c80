"""HTTP to one endpoint through the openai SDK, with the SDK's own habits turned off."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import httpx2
import openai

from sea_tui import __version__
from sea_tui.models.endpoint.address import is_loopback, query
from sea_tui.models.endpoint.responses import parse

_CONNECT_SECONDS = 10.0
_PLUMBING = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type"}
_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


@dataclass(frozen=True)
class Response:
    status: int
    body: Any
    headers: Mapping[str, str]


class NoResponse(Exception):
    def __init__(self, reason: str, *, sent: bool) -> None:
        super().__init__(reason)
        self.sent = sent  # whether the request may have arrived


def replace_headers(request: httpx2.Request, ours: Mapping[str, str]) -> None:
    """The SDK adds keys and headers from OPENAI_* variables, whatever the endpoint."""
    kept = {name: value for name, value in request.headers.items() if name in _PLUMBING}
    request.headers = httpx2.Headers({**kept, **ours})


class Transport:
    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self._headers = {"user-agent": f"sea/{__version__}", **headers}
        self._client = openai.AsyncOpenAI(
            base_url=url.partition("?")[0],
            default_query=query(url),
            api_key="replaced",
            max_retries=0,  # every attempt needs a reservation of its own
            timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
            http_client=openai.DefaultAsyncHttpxClient(
                follow_redirects=False,  # a redirect would take the headers and text elsewhere
                trust_env=not is_loopback(url),  # no proxy for this computer's own servers
                # Servers often close an idle connection after 5 s, and a call sent into
                # one would be charged in full.
                limits=httpx2.Limits(max_connections=None, keepalive_expiry=3.0),
                event_hooks={"request": [self._set_headers]},
            ),
        )

    async def _set_headers(self, request: httpx2.Request) -> None:
        replace_headers(request, self._headers)

    async def send(self, path: str, body: dict[str, Any] | None, seconds: float) -> Response:
        """POST `body`, or GET without one."""
        try:
            # The SDK's timeout is per read, so a server that drips bytes never trips it.
            async with asyncio.timeout(seconds):
                if body is None:
                    raw = await self._client.get(path, cast_to=httpx2.Response)
                else:
                    raw = await self._client.post(path, cast_to=httpx2.Response, body=body)
        except openai.APIStatusError as error:
            raw = error.response
        except TimeoutError:
            raise NoResponse(f"no reply within {seconds:g} s", sent=True) from None
        except (openai.APIConnectionError, httpx2.HTTPError, OSError) as error:
            cause = error.__cause__ or error
            if isinstance(cause, _NEVER_SENT):
                raise NoResponse(f"no connection ({cause or 'timed out'})", sent=False) from None
            raise NoResponse("the connection dropped", sent=True) from None
        return Response(raw.status_code, parse(raw.content), raw.headers)

    async def close(self) -> None:
        await self._client.close()
