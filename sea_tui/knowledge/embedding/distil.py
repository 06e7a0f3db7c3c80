"""Makes a static table from a sentence-transformers model, once, and caches it."""

import hashlib
import os
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sea_tui.errors import BadInput
from sea_tui.files import replacing
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding.neural import cannot_load, load_model
from sea_tui.knowledge.embedding.spec import Vectors
from sea_tui.knowledge.embedding.static import LARGEST, ROWS, TOKENIZER
from sea_tui.knowledge.progress import Progress
from sea_tui.store.locations import cache_dir

_RECIPE = 2  # raise it when the table would come out differently
_BATCH = 512
_SMOOTHING = 5e-4  # a token this frequent counts half
_NEGLIGIBLE = 0.15  # a weight; such tokens are a third of all text


def cached_table(spec: EmbedderSpec, device: str | None, progress: Progress) -> Path:
    """The folder of the table for `spec`."""
    digest = hashlib.sha256(spec.name.encode()).hexdigest()[:12]
    table = cache_dir() / "tables" / f"{Path(spec.model).name[:60]}-{digest}-{_RECIPE}"
    if table.is_dir():
        return table
    table.parent.mkdir(parents=True, exist_ok=True)
    progress.say(f"Making a fast embedder from {spec.model}; this happens once")
    with FileLock(f"{table}.lock"):
        if not table.is_dir():
            if spec.kind == "quick":
                tokenizer, vectors = _input_vectors(spec.model)
            else:
                tokenizer, vectors = _output_vectors(spec.model, device, progress)
            tokenizer.no_padding()
            tokenizer.no_truncation()
            with replacing(table) as draft:
                draft.mkdir()
                np.save(draft / ROWS, _rows(vectors, _frequencies(tokenizer)))
                (draft / TOKENIZER).write_text(tokenizer.to_str(), "utf-8")
    return table


def _output_vectors(name: str, device: str | None, progress: Progress) -> tuple[Tokenizer, Vectors]:
    """What the model makes of each token as a sentence of its own."""
    import torch

    model = load_model(name, device)
    tokenizer = getattr(model.tokenizer, "backend_tokenizer", None)
    if tokenizer is None:
        raise BadInput(f"{name} cannot be distilled. Use --embedder full:{name}.")
    tokenizer.no_padding()
    frame = tokenizer.encode("a")
    size = tokenizer.get_vocab_size()
    batches = []
    progress.begin("Distilling", size)
    with torch.inference_mode():
        for start in range(0, size, _BATCH):
            tokens = torch.arange(start, min(start + _BATCH, size))
            inputs = torch.tensor(frame.ids).repeat(len(tokens), 1)
            inputs[:, frame.special_tokens_mask.index(0)] = tokens
            inputs = inputs.to(model.device)
            output = model({"input_ids": inputs, "attention_mask": torch.ones_like(inputs)})
            # Before the model's own scaling, where it has one: length says how much a token means.
            pooled = output["token_embeddings"].mean(dim=1)
            batches.append(pooled.float().cpu().numpy())
            progress.advance(start + len(tokens))
    return tokenizer, np.concatenate(batches)


def _input_vectors(name: str) -> tuple[Tokenizer, Vectors]:
    """The model's own token embeddings: a little worse, but read from its file in a second."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from safetensors import safe_open

    def fetch(file: str) -> str:
        if os.path.isdir(name):
            return os.path.join(name, file)
        cached = try_to_load_from_cache(name, file)
        return cached if isinstance(cached, str) else str(hf_hub_download(name, file))

    try:
        tokenizer = Tokenizer.from_file(fetch("tokenizer.json"))
        with safe_open(fetch("model.safetensors"), "numpy") as weights:
            vectors = weights.get_tensor("embeddings.word_embeddings.weight")
    except Exception as error:  # the hub and both loaders raise many unrelated types
        raise cannot_load(name, error) from error
    return tokenizer, vectors[: tokenizer.get_vocab_size()].astype(np.float32)


def _frequencies(tokenizer: Tokenizer) -> Vectors:
    """Zipf's law over the vocabulary's order; zero for tokens that carry no meaning."""
    frequency = np.zeros(tokenizer.get_vocab_size(), np.float32)
    added = tokenizer.get_added_tokens_decoder()
    rank = 1
    for index in range(len(frequency)):
        token = tokenizer.id_to_token(index) or ""
        if index in added or token.startswith("[unused") or not any(map(str.isalnum, token)):
            continue
        if len(token) > 1:
            rank += 1
            frequency[index] = 1 / rank
        else:  # single characters are listed together, whatever their frequency
            frequency[index] = 1 / 40 if token.isascii() else 1 / max(rank, 1000)
    frequency /= frequency.sum()
    return frequency


def _rows(vectors: Vectors, frequency: Vectors) -> NDArray[np.int16]:
    """Centred, partly whitened and weighted, so that what all text shares counts for little."""
    weights = _SMOOTHING / (_SMOOTHING + frequency) * (frequency > 0)
    weights[weights < _NEGLIGIBLE] = 0
    vectors -= np.average(vectors, axis=0, weights=weights * frequency)
    vectors *= weights[:, None]
    variances, axes = np.linalg.eigh((vectors * frequency[:, None]).T @ vectors)
    floor = np.quantile(variances, 0.05)  # some directions are unused, and hold only noise
    rows = vectors @ (axes * np.maximum(variances, floor) ** -0.25) @ axes.T
    rows *= LARGEST / np.quantile(np.abs(rows).max(axis=1), 0.99)
    return np.asarray(rows.round().clip(-LARGEST, LARGEST), np.int16)
