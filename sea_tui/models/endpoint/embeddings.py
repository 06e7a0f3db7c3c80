"""Requests to an embeddings endpoint, in batches of the size that it takes."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import httpx2
import openai

from sea_tui.errors import BadInput, SeaError
from sea_tui.models.address import query
from sea_tui.models.credentials import Credentials
from sea_tui.models.endpoint import wire
from sea_tui.models.endpoint.failures import read_failure
from sea_tui.models.endpoint.profiles import means
from sea_tui.models.endpoint.transport import replace_headers

REPLY_LIMIT = 32_000_000  # bytes after unpacking; a batch of 8,192 dimensions takes about 12 MB

_BATCH = 64
_LONGEST = 4000  # characters of a text that are sent
_SHORTEST = 200  # a refusal of so little is not about its size
_RETRIES = 5
_TIMEOUT = httpx2.Timeout(120, connect=10)

Rows = list[list[float]]


class _Refused(BadInput):
    """The request itself was refused, so a smaller one may be taken."""


class Embeddings:
    def __init__(self, url: str, model: str, credentials: Credentials) -> None:
        self._url = url
        self._model = model
        self._credentials = credentials
        self._batch = _BATCH
        self._refusals = 0
        self._client = openai.OpenAI(
            base_url=url.partition("?")[0],
            default_query=query(url),
            api_key="replaced",
            max_retries=_RETRIES,
            timeout=_TIMEOUT,
            http_client=openai.DefaultHttpxClient(
                **wire.client_options(url),
                event_hooks={
                    "request": [partial(replace_headers, ours=credentials.headers)],
                    "response": [partial(wire.read_within, REPLY_LIMIT), _never_resend_too_large],
                },
            ),
        )

    def batches(self, texts: Sequence[str]) -> Iterator[Rows]:
        """One row a text, a request's worth at a time."""
        done = 0
        while batch := texts[done : done + self._batch]:
            done += len(batch)
            yield self._whole_or_in_parts([text[:_LONGEST] or " " for text in batch])

    def malformed(self) -> SeaError:
        return SeaError(
            f"{self._url} did not reply with one embedding of the expected size for each text. "
            f"Check that it serves {self._model} as an embedding model."
        )

    def _whole_or_in_parts(self, texts: list[str]) -> Rows:
        """Whatever a refusal's wording: half of the texts at a time, or less of a lone text."""
        try:
            return self._request(texts)
        except _Refused as refusal:
            if len(texts) == 1 and len(texts[0]) <= _SHORTEST:
                raise BadInput(str(refusal)) from None
        self._refusals += 1
        if len(texts) == 1:
            return self._whole_or_in_parts([texts[0][: len(texts[0]) * 3 // 4]])
        half, refusals = (len(texts) + 1) // 2, self._refusals
        parts = chain(self.batches(texts[:half]), self.batches(texts[half:]))
        rows = list(chain.from_iterable(parts))
        if self._refusals == refusals:  # no one text was to blame, so their number was
            self._batch = min(self._batch, half)
        return rows

    def _request(self, texts: list[str]) -> Rows:
        try:
            reply = self._client.embeddings.create(
                model=self._model, input=texts, encoding_format="float"
            )
            rows = [row.embedding for row in sorted(reply.data, key=lambda row: row.index or 0)]
        except wire.TooLarge as error:
            raise SeaError(f"{self._url} sent {error}.") from None
        except openai.APIConnectionError as error:
            raise SeaError(
                f"cannot reach {self._url}. Check --base-url and that the server is running."
            ) from error
        except openai.APIStatusError as error:
            raise self._refusal(wire.Response.of(error.response)) from None
        except (openai.OpenAIError, AttributeError, TypeError, ValueError) as error:
            raise self.malformed() from error
        if len(rows) != len(texts):
            raise self.malformed()
        return rows

    def _refusal(self, response: wire.Response) -> SeaError:
        failure = read_failure(response.status, response.body, response.headers)
        kind = BadInput if response.status in (400, 401, 403, 404) else SeaError
        if failure.cause in ("request", "too large") or means("too large", failure.said):
            kind = _Refused
        return kind(
            f"{self._url} refused to embed with {self._model}: {failure.quoted(self._credentials)}."
            " Check the model's name, --api-key-env and your quota."
        )


def _never_resend_too_large(response: httpx2.Response) -> None:
    """llama.cpp says so with a 500, which the SDK would retry."""
    if response.is_error and means("too large", response.read()[:2000].decode(errors="replace")):
        response.headers["x-should-retry"] = "false"
