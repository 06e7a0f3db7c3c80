"""An endpoint's files and batches, trusting none of their fields to be there or well typed."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from sea_tui.models.base import CallFault
from sea_tui.models.credentials import Credentials
from sea_tui.models.endpoint.failures import read_failure
from sea_tui.models.endpoint.responses import dig, parse
from sea_tui.models.endpoint.wire import NoResponse, Refused, Response

if TYPE_CHECKING:
    from sea_tui.models.endpoint.transport import Transport

MOST_LINES = 50_000
MOST_BYTES = 200_000_000
ROUTE = "/v1/chat/completions"

_OVER = ("completed", "failed", "expired", "cancelled")
_TOO_MUCH = r"token.limit|enqueued|too large|too many (lines|tasks)|http 413"
_SLOWEST_UPLOAD = 100_000  # bytes a second
_CLOCK_SKEW = 86_400  # seconds


class NotFound(CallFault):
    """The endpoint has no such route, batch or file."""


@dataclass(frozen=True)
class Batch:
    id: str
    status: str
    done: int | None  # requests that were answered, if it says
    output: str  # the ids of its files of results
    errors: str
    said: str  # why it failed

    @property
    def over(self) -> bool:
        return self.status in _OVER


@dataclass(frozen=True)
class Outcome:
    """One line of results. Without a `response`, the request was never run."""

    name: str
    response: Response | None
    code: str
    said: str


class BatchApi:
    """Each method makes one attempt, and raises `CallFault`.

    Its `usd` is None where the request may have taken effect all the same.
    """

    def __init__(
        self, connect: Callable[[], "Transport"], credentials: Credentials, role: str, wait: float
    ) -> None:
        self._connect, self._credentials, self._role = connect, credentials, role
        self.wait = wait  # seconds, for one request

    async def exists(self) -> bool:
        """False only if the endpoint says so. Any other trouble will show in its place."""
        try:
            await self._send("/batches?limit=1")
        except CallFault as fault:
            return not isinstance(fault, NotFound)
        return True

    async def upload(self, name: str, lines: bytes) -> str:
        seconds = self.wait + len(lines) / _SLOWEST_UPLOAD
        return _id(await self._body(self._connect().upload(f"{name}.jsonl", lines, seconds)))

    async def create(self, file: str) -> Batch:
        order = {"input_file_id": file, "endpoint": ROUTE, "completion_window": "24h"}
        return self._batch(await self._send("/batches", order))

    async def find(self, file: str, since: float) -> Batch | None:
        """The batch that was made of `file` after the time `since`, if one was."""
        after, seen = "", set()
        while after not in seen:
            seen.add(after)
            page = await self._send("/batches?limit=100" + (after and f"&after={quote(after)}"))
            if not isinstance(listed := dig(page, "data"), list):
                raise CallFault("flaky", "its list of batches cannot be read")
            if found := [each for each in listed if dig(each, "input_file_id") == file]:
                return self._batch(found[0])
            made = [dig(each, "created_at") for each in listed]
            older = all(isinstance(at, int) and at < since - _CLOCK_SKEW for at in made)
            if older or not dig(page, "has_more"):
                return None
            after = _id(listed[-1])
        raise CallFault("flaky", "its list of batches has no end")

    async def look(self, batch: str) -> Batch:
        return self._batch(await self._send(f"/batches/{quote(batch, safe='')}"))

    async def cancel(self, batch: str) -> None:
        await self._send(f"/batches/{quote(batch, safe='')}/cancel", {})

    async def outcomes(self, file: str, most: int) -> AsyncIterator[Outcome]:
        """The readable ones among its first `most` lines."""
        try:
            async with aclosing(self._connect().lines(file, self.wait)) as lines:
                async for line in lines:
                    if outcome := self._outcome(parse(line)):
                        yield outcome
                    if (most := most - 1) <= 0:
                        return
                    await asyncio.sleep(0)
        except Refused as refused:
            raise self._fault(refused.response) from None
        except NoResponse as silence:
            raise silence.fault(self._credentials.quote(str(silence))) from None

    def _outcome(self, line: Any) -> Outcome | None:
        if not isinstance(name := dig(line, "custom_id"), str):
            return None
        status, body = dig(line, "response", "status_code"), dig(line, "response", "body")
        if not body and not dig(line, "error"):
            return None
        response = Response(status if isinstance(status, int) else 200, body, {}) if body else None
        code, said = (str(dig(line, "error", key) or "") for key in ("code", "message"))
        return Outcome(name, response, code, self._credentials.quote(said or code))

    def _batch(self, body: Any) -> Batch:
        done, error = dig(body, "request_counts", "completed"), dig(body, "errors", "data", 0)
        said = ": ".join(str(each) for key in ("code", "message") if (each := dig(error, key)))
        return Batch(
            _id(body),
            self._credentials.quote(str(dig(body, "status") or "validating").lower())[:40],
            done if isinstance(done, int) and 0 <= done <= MOST_LINES else None,
            str(dig(body, "output_file_id") or ""),
            str(dig(body, "error_file_id") or ""),
            self._credentials.quote(said),
        )

    async def _send(self, path: str, body: dict[str, Any] | None = None) -> Any:
        return await self._body(self._connect().send(path, body, self.wait))

    async def _body(self, exchange: Awaitable[Response]) -> Any:
        try:
            response = await exchange
        except NoResponse as silence:
            raise silence.fault(self._credentials.quote(str(silence))) from None
        if response.status // 100 != 2 or dig(response.body, "error"):
            raise self._fault(response)
        return response.body

    def _fault(self, response: Response) -> CallFault:
        failure = read_failure(response.status, response.body, response.headers)
        said = failure.quoted(self._credentials)
        if response.status in (404, 405, 501):
            return NotFound("fatal", said)
        fault = failure.of_any_request(self._role, self._credentials) or CallFault("refused", said)
        if not 400 <= response.status < 500 or failure.maybe_billed:
            fault.usd = None
        return fault


def over_the_queue_limit(said: str) -> bool:
    """Whether a batch was turned away for its size, or for what is queued already."""
    return bool(re.search(_TOO_MUCH, said.lower()))


def _id(body: Any) -> str:
    if isinstance(id := dig(body, "id"), str) and 0 < len(id) < 500 and id.isprintable():
        return id
    raise CallFault("flaky", "its answer names no file or batch", usd=None)
