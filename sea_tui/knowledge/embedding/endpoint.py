"""Embeddings from an OpenAI-compatible endpoint."""

from collections.abc import Sequence
from functools import cached_property, partial

import httpx2
import numpy as np
import openai

from sea_tui.audit.settings import ModelSettings
from sea_tui.errors import BadInput, SeaError
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding.spec import Vectors, unit_rows
from sea_tui.models.credentials import Credentials, read_credentials
from sea_tui.models.endpoint.address import base_url, is_loopback, query
from sea_tui.models.endpoint.transport import replace_headers

_BATCH = 64
_LONGEST = 4000  # characters of a text that are sent
_RETRIES = 5
_TIMEOUT = httpx2.Timeout(120, connect=10)


class EndpointEmbedder:
    """Needs its key only once it embeds: a base that stores its vectors may never do so."""

    def __init__(self, spec: EmbedderSpec) -> None:
        self.spec = spec
        self._settings = ModelSettings(base_url=spec.base_url, api_key_env=spec.api_key_env)
        self._url = base_url(self._settings)

    @cached_property
    def _credentials(self) -> Credentials:
        return read_credentials(self._settings, self._url, "embedder")

    @cached_property
    def _client(self) -> openai.OpenAI:
        set_headers = partial(replace_headers, ours=self._credentials.headers)
        return openai.OpenAI(
            base_url=self._url.partition("?")[0],
            default_query=query(self._url),
            api_key="replaced",
            max_retries=_RETRIES,
            timeout=_TIMEOUT,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                trust_env=not is_loopback(self._url),
                event_hooks={"request": [set_headers]},
            ),
        )

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.zeros((0, self.spec.dimensions), np.float32)
        batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
        return unit_rows(np.concatenate([self._request(batch) for batch in batches]))

    def _request(self, texts: Sequence[str]) -> Vectors:
        try:
            reply = self._client.embeddings.create(
                model=self.spec.model,
                input=[text[:_LONGEST] or " " for text in texts],
                encoding_format="float",
            )
            rows = sorted(reply.data, key=lambda row: row.index or 0)
            vectors = np.array([row.embedding for row in rows], np.float32)
        except openai.APIConnectionError as error:
            raise SeaError(
                f"cannot reach {self._url}. Check --base-url and that the server is running."
            ) from error
        except openai.APIStatusError as error:
            detail = self._credentials.hide_in_error(error.message)[:300]
            kind = BadInput if error.status_code in (400, 401, 403, 404) else SeaError
            raise kind(
                f"{self._url} refused to embed with {self.spec.model}: {detail}. "
                "Check the model's name, --api-key-env and your quota."
            ) from error
        except (openai.OpenAIError, AttributeError, TypeError, ValueError) as error:
            raise self._malformed() from error
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise self._malformed()
        if not vectors.size or self.spec.dimensions not in (0, vectors.shape[1]):
            raise self._malformed()
        return vectors

    def _malformed(self) -> SeaError:
        return SeaError(
            f"{self._url} did not reply with one embedding of the expected size for each text. "
            f"Check that it serves {self.spec.model} as an embedding model."
        )
