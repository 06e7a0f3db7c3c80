"""One HTTP exchange, bounded in time and in size."""

import ssl
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import aclosing, contextmanager
from dataclasses import dataclass
from typing import Any

import httpx2

from sea_tui import __version__
from sea_tui.models.address import is_loopback
from sea_tui.models.base import REPLY_LIMIT, CallFault, too_large, too_slow
from sea_tui.models.endpoint.responses import parse

TIMEOUT = httpx2.Timeout(None, connect=10.0)
USER_AGENT = {"user-agent": f"sea/{__version__}"}

_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)


@dataclass(frozen=True)
class Response:
    status: int
    body: Any
    headers: Mapping[str, str]

    @classmethod
    def of(cls, raw: httpx2.Response) -> "Response":
        return cls(raw.status_code, parse(raw.content), raw.headers)


class NoResponse(Exception):
    def __init__(self, reason: str, *, sent: bool) -> None:
        super().__init__(reason)
        self.sent = sent  # whether the request may have arrived

    def fault(self, said: str) -> CallFault:
        return CallFault("flaky", said, usd=None if self.sent else 0.0)


class TooLarge(Exception):
    """A body that passed its limit, and was read no further."""


class Refused(Exception):
    """A download that was answered with an error."""

    def __init__(self, response: Response) -> None:
        self.response = response


def client_options(url: str) -> dict[str, Any]:
    return {
        "follow_redirects": False,  # a redirect would take the headers and text elsewhere
        "trust_env": not is_loopback(url),  # no proxy for this computer's own servers
        # Plain HTTP needs no certificates, which are slow to load: this context trusts nobody.
        "verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if url.startswith("http:") else True,
        # Servers often close an idle connection after 5 s, and a call sent into one would be
        # charged in full.
        "limits": httpx2.Limits(max_connections=None, keepalive_expiry=3.0),
    }


async def read_within_limit(response: httpx2.Response) -> None:
    """A response hook. It runs before the client or the SDK would read a body whole."""
    body = bytearray()
    async with aclosing(_unread(response).aiter_bytes()) as parts:
        async for part in parts:
            _add(body, part, REPLY_LIMIT)
    _put_back(response, body)


def read_within(limit: int, response: httpx2.Response) -> None:
    """The same hook, for a client that blocks."""
    body = bytearray()
    for part in _unread(response).iter_bytes():
        _add(body, part, limit)
    _put_back(response, body)


async def lines_within_limit(parts: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Each line is a reply. One that is over the limit is passed over, and never held whole."""
    line = bytearray()
    async for part in parts:
        *ends, rest = part.split(b"\n")
        for end in ends:
            yield bytes(line + end) if len(line) + len(end) <= REPLY_LIMIT else b""
            line.clear()
        if len(line) <= REPLY_LIMIT:
            line += rest
    yield bytes(line) if len(line) <= REPLY_LIMIT else b""


def _unread(response: httpx2.Response) -> httpx2.Response:
    return httpx2.Response(
        200, headers=response.headers, stream=response.stream, request=response.request
    )


def _add(body: bytearray, part: bytes, limit: int) -> None:
    body += part
    if len(body) > limit:
        raise TooLarge(too_large(limit))


def _put_back(response: httpx2.Response, body: bytearray) -> None:
    response.headers.pop("content-encoding", None)
    response.stream = httpx2.ByteStream(bytes(body))


@contextmanager
def failures(seconds: float, *wrappers: type[Exception]) -> Iterator[None]:
    """Turns whatever kept a response from arriving into `NoResponse`."""
    caught: tuple[type[Exception], ...] = (*wrappers, httpx2.HTTPError, OSError)
    try:
        yield
    except TimeoutError:
        raise NoResponse(too_slow(seconds), sent=True) from None
    except TooLarge as error:
        raise NoResponse(str(error), sent=True) from None
    except caught as error:
        cause = error.__cause__ or error if isinstance(error, wrappers) else error
        if isinstance(cause, _NEVER_SENT):
            raise NoResponse(f"no connection ({str(cause) or 'timed out'})", sent=False) from None
        raise NoResponse("the connection dropped", sent=True) from None
