"""What an endpoint's error means, whichever provider's words it comes in."""

import json
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Literal

from sea_tui.models.base import CallFault
from sea_tui.models.credentials import Credentials
from sea_tui.models.endpoint.profiles import means
from sea_tui.models.endpoint.responses import dig

Cause = Literal[
    "key", "quota", "model", "address", "rate", "server", "filtered", "too large", "request"
]

_LONGEST_WAIT = 3600.0
_CREDENTIALS = r"\bkeys?\b|api.?key|token|credential|expired|revoked|suspended|disabled|authenticat"
_RETRY_DELAY = re.compile(r'"retrydelay": "([\d.]+)s"')


@dataclass(frozen=True)
class Failure:
    status: int
    cause: Cause
    said: str  # the endpoint's own words, which may echo a key
    retry_after: float | None

    @property
    def maybe_billed(self) -> bool:
        """A server that broke down, unlike one that turned us away, may have done the work."""
        return self.cause == "server"

    def quoted(self, credentials: Credentials) -> str:
        return f"HTTP {self.status}: {credentials.quote(self.said)}".removesuffix(": ")

    def of_any_request(self, role: str, credentials: Credentials) -> CallFault | None:
        """The fault, if it has nothing to do with what was asked for."""
        said = self.quoted(credentials)
        where, table, wait = f"the {role}'s endpoint", f"[{role}]", self.retry_after
        match self.cause:
            case "rate" | "server" if wait and wait > _LONGEST_WAIT:
                return CallFault("fatal", f"{where} asks us to wait {wait / 3600:.1f} h ({said})")
            case "rate":
                return CallFault("busy", said, retry_after=wait)
            case "server":
                return CallFault("flaky", said, retry_after=wait)
            case "quota":
                return CallFault("fatal", f"{where} has no quota left ({said}). Add credit")
            case "key":
                names = " and ".join(credentials.variables)
                problem = f"refused the key in {names}" if names else "wants a key"
                remedy = "Correct the key" if names else f"Name its variable in {table} api_key_env"
                return CallFault("fatal", f"{where} {problem} ({said}). {remedy}")
        return None


def read_failure(
    status: int, body: Any, headers: Mapping[str, str], *, has_answered: bool = False
) -> Failure:
    """`has_answered` says whether the endpoint has taken another request with the same key."""
    body = dig(body, 0) or body  # Gemini wraps its error in a list
    error = dig(body, "error") or dig(body, "choices", 0, "error") or dig(body, "detail") or body
    whole = (error if isinstance(error, str) else json.dumps(error))[:4000].lower()
    said = _words(error)
    if status == 200:
        code = str(dig(error, "code"))
        if re.fullmatch(r"[45]\d\d", code):  # OpenRouter's real status
            status = int(code)
        elif said == _WEB_PAGE or not (dig(body, "error") or dig(body, "choices", 0, "error")):
            page = f"{_WEB_PAGE}; is base_url right?"
            return Failure(status, "server", page if said == _WEB_PAGE else "no reply in it", None)
    wait = _retry_after(headers, whole)
    cause = _cause(status, "" if said == _WEB_PAGE else whole, wait)
    if has_answered and (status, cause) == (403, "key") and not re.search(_CREDENTIALS, whole):
        cause = "filtered"  # by a firewall or a moderator, which one prompt must not end a run for
    return Failure(status, cause, said, wait)


_WEB_PAGE = "a web page"


def _words(error: Any) -> str:
    message = dig(error, "message") or error
    text = message if isinstance(message, str) else json.dumps(message)
    if text.lstrip().startswith("<"):
        return _WEB_PAGE
    param, upstream = dig(error, "param"), dig(error, "metadata", "raw")
    return " ".join([text, *(f"({x})" for x in (param, upstream) if x and str(x) not in text)])


def _cause(status: int, words: str, wait: float | None) -> Cause:
    # Gemini says "exceeded your current quota" of a limit per minute too, but then names a wait.
    spent = "exceeded your current quota" in words and (wait is None or "perday" in words)
    if (status == 402 and wait is not None) or means("rate", words):
        return "rate"  # money that is gone does not come back after a wait
    if status == 402 or (status < 500 and (spent or means("quota", words))):
        return "quota"
    if status == 429 and "too large" in words and means("too large", words):
        return "too large"  # one request that is over the limit by itself
    if status in (429, 503, 529) or (status == 200 and re.search("rate.?limit|overload", words)):
        return "rate"
    if status >= 500 or status in (408, 409, 425):
        return "server"
    if status == 401 or means("key", words):
        return "key"
    if means("model", words):
        return "model"
    if means("filtered", words):
        return "filtered"
    if status == 413 or means("too large", words):
        return "too large"
    if status in (403, 407):
        return "key"
    if status in (404, 405) or 300 <= status < 400:
        return "address"
    return "server" if status == 200 else "request"


def _retry_after(headers: Mapping[str, str], words: str) -> float | None:
    in_body = _RETRY_DELAY.search(words)
    for value, unit in (
        (headers.get("retry-after-ms"), 0.001),
        (headers.get("retry-after"), 1.0),
        (in_body and in_body[1], 1.0),
    ):
        if not value:
            continue
        try:
            seconds = float(value) * unit
        except ValueError:
            try:
                seconds = parsedate_to_datetime(value).timestamp() - time.time()
            except (ValueError, OverflowError):
                continue
        if math.isfinite(seconds):
            return max(seconds, 0.0)
    return None
