"""Distils a sentence-transformers model into a static table, once, and caches it."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from sea_tui.errors import BadInput
from sea_tui.knowledge.embedding.neural import load_model
from sea_tui.knowledge.embedding.spec import Vectors
from sea_tui.knowledge.embedding.static import ROWS, TOKENIZER
from sea_tui.store.locations import cache_dir

_RECIPE = 1  # raise it when the table would come out differently
_BATCH = 512
_SMOOTHING = 1e-3  # a token this frequent counts half


def cached_table(model: str, device: str | None, say: Callable[[str], None]) -> Path:
    """The folder of `model`'s table."""
    digest = hashlib.sha256(model.encode()).hexdigest()[:12]
    table = cache_dir() / "tables" / f"{Path(model).name[:60]}-{digest}-{_RECIPE}"
    if table.is_dir():
        return table
    table.parent.mkdir(parents=True, exist_ok=True)
    say(f"Distilling a fast embedder from {model}; this happens once")
    with FileLock(f"{table}.lock"):
        if not table.is_dir():
            draft = Path(f"{table}.new")
            shutil.rmtree(draft, ignore_errors=True)
            rows, tokenizer = _distil(load_model(model, device), model, say)
            draft.mkdir()
            np.save(draft / ROWS, rows)
            tokenizer.save(str(draft / TOKENIZER))
            os.replace(draft, table)
    return table


def _distil(model: Any, name: str, say: Callable[[str], None]) -> tuple[Vectors, Any]:
    tokenizer = getattr(model.tokenizer, "backend_tokenizer", None)
    if tokenizer is None:
        raise BadInput(f"{name} cannot be distilled. Use --embedder full:{name}.")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokens = [tokenizer.id_to_token(i) or "" for i in range(tokenizer.get_vocab_size())]
    frequency = _frequencies(tokens, set(model.tokenizer.all_special_tokens))
    used = np.flatnonzero(frequency)
    vectors = _token_vectors(model, tokenizer, used, say)
    weights = (_SMOOTHING / (_SMOOTHING + frequency[used])).astype(np.float32)
    # What all text has in common says nothing of its topic.
    vectors -= np.average(vectors, axis=0, weights=weights * frequency[used])
    rows = np.zeros((len(tokens), vectors.shape[1]), np.float32)
    rows[used] = vectors * weights[:, None]
    return rows, tokenizer


def _frequencies(tokens: list[str], special: set[str]) -> Vectors:
    """Zipf's law over the vocabulary's order; zero for tokens that carry no meaning."""
    frequency = np.zeros(len(tokens), np.float32)
    rank = 1
    for index, token in enumerate(tokens):
        if token in special or token.startswith("[unused") or not any(map(str.isalnum, token)):
            continue
        if len(token) > 1:
            rank += 1
            frequency[index] = 1 / rank
        else:  # single characters are listed together, whatever their frequency
            frequency[index] = 1 / 20 if token.isascii() else 1 / max(rank, 1000)
    frequency /= frequency.sum()
    return frequency


def _token_vectors(model: Any, tokenizer: Any, ids: Any, say: Callable[[str], None]) -> Vectors:
    """What the model makes of each token as a sentence of its own."""
    import torch

    frame = tokenizer.encode("a")
    slot = frame.special_tokens_mask.index(0)
    batches = []
    with torch.inference_mode():
        for number, start in enumerate(range(0, len(ids), _BATCH), 1):
            batch = torch.as_tensor(ids[start : start + _BATCH])
            inputs = torch.tensor(frame.ids).repeat(len(batch), 1)
            inputs[:, slot] = batch
            inputs = inputs.to(model.device)
            output = model({"input_ids": inputs, "attention_mask": torch.ones_like(inputs)})
            batches.append(output["sentence_embedding"].float().cpu().numpy())
            if number % 20 == 0:
                say(f"Distilling: {(start + len(batch)) / len(ids):.0%}")
    return np.concatenate(batches)
