"""A sentence-transformers model, run in full."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from sea_tui.errors import BadInput
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding.spec import Vectors, unit_rows


def prepare_torch(device: str | None) -> None:
    """Quiets the libraries, and refuses a device that cannot be used."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if device is not None:
        try:
            torch.zeros(1, device=device)
        except (RuntimeError, AssertionError, ImportError) as error:
            raise BadInput(
                f"cannot use the device {device!r}: {_first_line(error)}. "
                "Name another with --device, such as cpu."
            ) from error


def load_model(name: str, device: str | None) -> Any:
    """The model from the local cache, or else from the hub."""
    prepare_torch(device)
    with _scikit_learn_deferred():
        from sentence_transformers import SentenceTransformer

    # The hub and its loaders raise many unrelated types for a model that cannot be had.
    try:
        try:
            return SentenceTransformer(name, device=device, local_files_only=True)
        except Exception:
            return SentenceTransformer(name, device=device)
    except Exception as error:
        raise cannot_load(name, error) from error


@contextmanager
def _scikit_learn_deferred() -> Iterator[None]:
    """sentence-transformers imports scikit-learn's metrics for evaluators that sea never calls.

    That would load a second OpenMP runtime beside torch's (see `sea_tui.isolation`), so it gets
    functions that import the real ones only if they are called.
    """
    name = "sklearn.metrics"

    class Deferred(ModuleType):
        def __getattr__(self, metric: str) -> Any:
            if metric.startswith("_"):
                raise AttributeError(metric)
            return lambda *args, **kwargs: getattr(import_module(name), metric)(*args, **kwargs)

    stand_in = Deferred(name)
    sys.modules.setdefault(name, stand_in)
    try:
        yield
    finally:
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]


def cannot_load(name: str, error: Exception) -> BadInput:
    return BadInput(
        f"cannot load the embedder {name!r}: {_first_line(error)}. Check the name and the "
        "connection to Hugging Face, or give --embedder a model's folder."
    )


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")


class NeuralEmbedder:
    """Loads its model on first use, since a base that stores its vectors may never need it."""

    def __init__(self, spec: EmbedderSpec, device: str | None = None) -> None:
        self.spec = spec
        self._device = device
        self._model: Any = None
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.zeros((0, self.spec.dimensions), np.float32)
        with self._lock:
            if self._model is None:
                self._model = load_model(self.spec.model, self._device)
            vectors = self._model.encode(list(texts), show_progress_bar=False)
        return unit_rows(np.array(vectors, np.float32))
