"""HTTP to one endpoint through the openai SDK, with the SDK's own habits turned off."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Mapping
from contextlib import AsyncExitStack
from typing import Any

import httpx2
import openai

from sea_tui.models.address import query
from sea_tui.models.endpoint import wire

_PLUMBING = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type"}
_PLUMBING.add("x-stainless-raw-response")  # by which the SDK knows to leave a file unparsed


def replace_headers(request: httpx2.Request, ours: Mapping[str, str]) -> None:
    """The SDK adds keys and headers from OPENAI_* variables, whatever the endpoint."""
    kept = {name: value for name, value in request.headers.items() if name in _PLUMBING}
    request.headers = httpx2.Headers({**kept, **ours})


async def _read_within_limit(response: httpx2.Response) -> None:
    """A file of results holds many replies, and is limited line by line."""
    if not (response.is_success and response.request.url.path.endswith("/content")):
        await wire.read_within_limit(response)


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
                event_hooks={"request": [self._set_headers], "response": [_read_within_limit]},
            ),
        )

    async def _set_headers(self, request: httpx2.Request) -> None:
        replace_headers(request, self._headers)

    async def send(self, path: str, body: dict[str, Any] | None, seconds: float) -> wire.Response:
        """POST `body`, or GET without one. Raises `NoResponse`."""
        if body is None:
            return await _exchange(self._client.get(path, cast_to=httpx2.Response), seconds)
        return await _exchange(self._client.post(path, cast_to=httpx2.Response, body=body), seconds)

    async def upload(self, name: str, lines: bytes, seconds: float) -> wire.Response:
        """The file of a batch. Raises `NoResponse`."""

        async def create() -> httpx2.Response:
            files = self._client.files.with_raw_response
            return (await files.create(file=(name, lines), purpose="batch")).http_response

        return await _exchange(create(), seconds)

    async def lines(self, file: str, seconds: float) -> AsyncGenerator[bytes, None]:
        """A file, with `seconds` for each line. Raises `NoResponse` or `Refused`."""
        with wire.failures(seconds, openai.APIConnectionError):
            async with AsyncExitStack() as stack:
                try:
                    async with asyncio.timeout(seconds):
                        content = self._client.files.with_streaming_response.content(file)
                        raw = await stack.enter_async_context(content)
                except openai.APIStatusError as error:
                    raise wire.Refused(wire.Response.of(error.response)) from None
                lines = wire.lines_within_limit(raw.iter_bytes())
                while (line := await asyncio.wait_for(anext(lines, None), seconds)) is not None:
                    yield line

    async def close(self) -> None:
        await self._client.close()


async def _exchange(request: Awaitable[httpx2.Response], seconds: float) -> wire.Response:
    with wire.failures(seconds, openai.APIConnectionError):
        try:
            # The SDK's timeout is per read, so a server that drips bytes never trips it.
            async with asyncio.timeout(seconds):
                raw = await request
        except openai.APIStatusError as error:
            raw = error.response
    return wire.Response.of(raw)
