"""What an embedder is, and how a user names one."""

from collections.abc import Sequence
from typing import Protocol, get_args

import numpy as np
from numpy.typing import NDArray

from sea_tui.knowledge.embedder_spec import EmbedderSpec, Kind

Vectors = NDArray[np.float32]

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_KINDS: dict[str, Kind] = {kind: kind for kind in get_args(Kind)} | {"hf": "full"}
_ALIASES = {"auto": "", "english": ENGLISH, "minilm": ENGLISH, "multilingual": MULTILINGUAL}


class Embedder(Protocol):
    spec: EmbedderSpec

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit row for each text."""


def parse_name(name: str) -> tuple[Kind | None, str]:
    """The kind and the model in `KIND:MODEL`. Either may be left out, to be chosen."""
    prefix, _, rest = name.partition(":")
    kind = _KINDS.get(prefix)
    model = rest if kind else name
    return kind, model if kind == "openai" else _ALIASES.get(model.lower(), model)


def unit_rows(vectors: Vectors) -> Vectors:
    """Scales rows to length one, in place. A text with no known token gets a fixed direction."""
    vectors[~vectors.any(axis=1)] = 1.0
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors
