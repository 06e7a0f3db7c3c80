"""Which embedder a base was built with."""

import hashlib
from typing import Literal

from msgspec import Struct

Kind = Literal["static", "quick", "full", "openai", "siglip"]


class EmbedderSpec(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    model: str
    dimensions: int = 0
    base_url: str | None = None
    api_key_env: str | None = None

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.model}"

    @property
    def space(self) -> str:
        """Equal for two embedders whose vectors can be mixed."""
        return hashlib.sha256(f"{self.name} {self.dimensions}".encode()).hexdigest()[:8]

    @property
    def has_table(self) -> bool:
        return self.kind in ("static", "quick")

    @property
    def stores_passages(self) -> bool:
        """Whether passages are embedded when indexed, as retrieval could not wait for them."""
        return not self.has_table
