"""HTTP to one endpoint through the openai SDK, with the SDK's own habits turned off."""

import asyncio
from collections.abc import Mapping
from typing import Any

import httpx2
import openai

from sea_tui.models.address import query
from sea_tui.models.endpoint import wire

_PLUMBING = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type"}


def replace_headers(request: httpx2.Request, ours: Mapping[str, str]) -> None:
    """The SDK adds keys and headers from OPENAI_* variables, whatever the endpoint."""
    kept = {name: value for name, value in request.headers.items() if name in _PLUMBING}
    request.headers = httpx2.Headers({**kept, **ours})


class Transport:
    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self._headers = {**wire.USER_AGENT, **headers}
        self._client = openai.AsyncOpenAI(
            base_url=url.partition("?")[0],
            default_query=query(url),
            api_key="replaced",
            max_retries=0,  # every attempt needs a reservation of its own
            timeout=wire.TIMEOUT,
            http_client=openai.DefaultAsyncHttpxClient(
                **wire.client_options(url),
                event_hooks={"request": [self._set_headers], "response": [wire.read_within_limit]},
            ),
        )

    async def _set_headers(self, request: httpx2.Request) -> None:
        replace_headers(request, self._headers)

    async def send(self, path: str, body: dict[str, Any] | None, seconds: float) -> wire.Response:
        """POST `body`, or GET without one. Raises `NoResponse`."""
        with wire.failures(seconds, openai.APIConnectionError):
            try:
                # The SDK's timeout is per read, so a server that drips bytes never trips it.
                async with asyncio.timeout(seconds):
                    if body is None:
                        raw = await self._client.get(path, cast_to=httpx2.Response)
                    else:
                        raw = await self._client.post(path, cast_to=httpx2.Response, body=body)
            except openai.APIStatusError as error:
                raw = error.response
        return wire.Response.of(raw)

    async def close(self) -> None:
        await self._client.close()
