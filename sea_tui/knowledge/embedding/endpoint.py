"""Embeddings from an OpenAI-compatible endpoint."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sea_tui.audit.settings import ModelSettings
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding.spec import Vectors, unit_rows
from sea_tui.models.address import base_url
from sea_tui.models.credentials import read_credentials
from sea_tui.models.endpoint.embeddings import Embeddings


class EndpointEmbedder:
    """Needs its key only once it embeds: a base that stores its vectors may never do so."""

    def __init__(self, spec: EmbedderSpec) -> None:
        self.spec = spec
        self._settings = ModelSettings(base_url=spec.base_url, api_key_env=spec.api_key_env)
        self._url = base_url(self._settings)

    @cached_property
    def _endpoint(self) -> Embeddings:
        credentials = read_credentials(self._settings, self._url, "embedder")
        return Embeddings(self._url, self.spec.model, credentials)

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.zeros((0, self.spec.dimensions), np.float32)
        try:
            batches = [np.array(rows, np.float32) for rows in self._endpoint.batches(texts)]
            vectors = np.concatenate(batches)
        except (TypeError, ValueError) as error:
            raise self._endpoint.malformed() from error
        if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
            raise self._endpoint.malformed()
        if self.spec.dimensions not in (0, vectors.shape[1]):
            raise self._endpoint.malformed()
        return unit_rows(vectors)
