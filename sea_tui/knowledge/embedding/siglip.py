"""SigLIP, which places pictures and words in one space."""

import io
import threading
import warnings
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sea_tui.errors import BadInput
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding.neural import cannot_load, prepare_torch
from sea_tui.knowledge.embedding.spec import Vectors, unit_rows

SIGLIP = "google/siglip-base-patch16-224"
BATCH = 16


class SiglipEmbedder:
    """Loads its model on first use. An audit needs it only to steer by words."""

    def __init__(self, spec: EmbedderSpec, device: str | None = None) -> None:
        self.spec = spec
        self._device = device
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Vectors:
        def features(batch: Sequence[str]) -> Any:
            model, _, tokenizer = self._loaded
            # It was trained on texts padded to its full length, and reads the last position.
            length = model.config.text_config.max_position_embeddings
            ids = tokenizer(
                [f"This is a photo of {text}.".lower() for text in batch],
                padding="max_length",
                max_length=length,
                truncation=True,
                return_tensors="pt",
            )["input_ids"]
            return model.text_model(ids.to(model.device))

        return self._in_batches(texts, features)

    def embed_pictures(self, files: Sequence[bytes]) -> Vectors:
        from PIL import Image

        def features(batch: Sequence[bytes]) -> Any:
            model, processor, _ = self._loaded
            pixels = processor(
                [Image.open(io.BytesIO(each)) for each in batch], return_tensors="pt"
            )
            return model.vision_model(pixels["pixel_values"].to(model.device))

        return self._in_batches(files, features)

    def _in_batches(self, items: Sequence[Any], features: Callable[[Any], Any]) -> Vectors:
        if not items:
            return np.zeros((0, self.spec.dimensions), np.float32)
        with self._lock:
            batches = (items[start : start + BATCH] for start in range(0, len(items), BATCH))
            rows = [features(batch).pooler_output.float().cpu().numpy() for batch in batches]
        return unit_rows(np.concatenate(rows))

    @cached_property
    def _loaded(self) -> tuple[Any, Any, Any]:
        import torch

        prepare_torch(self._device)
        # The hub and its loaders raise many unrelated types for a model that cannot be had.
        try:
            try:
                model, *rest = _load(self.spec.model, local_files_only=True)
            except Exception:
                model, *rest = _load(self.spec.model, local_files_only=False)
        except Exception as error:
            raise cannot_load(self.spec.model, error) from error
        device = self._device or torch.accelerator.current_accelerator(check_available=True)
        return model.to(device or "cpu").eval().requires_grad_(False), *rest


def _load(name: str, **options: bool) -> tuple[Any, Any, Any]:
    import transformers

    with warnings.catch_warnings(action="ignore"):
        if transformers.AutoConfig.from_pretrained(name, **options).model_type != "siglip":
            raise BadInput("pictures need a SigLIP model")
        return (
            transformers.SiglipModel.from_pretrained(name, use_safetensors=True, **options),
            transformers.AutoImageProcessor.from_pretrained(name, **options),
            transformers.PreTrainedTokenizerFast.from_pretrained(name, **options),
        )
