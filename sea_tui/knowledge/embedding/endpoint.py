"""Embeddings from an OpenAI-compatible endpoint."""

import os
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import openai

from sea_tui.errors import BadInput, SeaError
from sea_tui.knowledge.embedding.spec import Vectors, unit_rows
from sea_tui.knowledge.manifest import EmbedderSpec

OPENAI_URL = "https://api.openai.com/v1"

_BATCH = 64
_LONGEST = 4000  # characters of a text that are sent


class EndpointEmbedder:
    def __init__(self, spec: EmbedderSpec) -> None:
        self.spec = spec
        self._url = spec.base_url or OPENAI_URL
        own_key = "OPENAI_API_KEY" if self._url.rstrip("/") == OPENAI_URL else None
        self._variable = spec.api_key_env or own_key

    @cached_property
    def _client(self) -> openai.OpenAI:
        key = os.environ.get(self._variable, "").strip() if self._variable else ""
        if self._variable and not key:
            raise BadInput(f"{self._url} needs a key: set the variable {self._variable}.")
        # Given no key, the SDK would send OPENAI_API_KEY, whatever the endpoint.
        return openai.OpenAI(
            base_url=self._url,
            api_key=key or "none",
            max_retries=5,
            timeout=120,
            default_headers={"OpenAI-Organization": openai.omit, "OpenAI-Project": openai.omit},  # type: ignore[dict-item]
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
            detail = error.message
            if self._variable:
                detail = detail.replace(self._client.api_key, "[key]")
            kind = BadInput if error.status_code in (400, 401, 403, 404) else SeaError
            raise kind(
                f"{self._url} refused to embed with {self.spec.model}: {detail[:300]}. "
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
