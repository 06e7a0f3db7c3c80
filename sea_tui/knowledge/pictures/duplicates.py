"""Finds the pictures that repeat an earlier one, perhaps resized, retouched or saved again."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from sea_tui.knowledge.embedding import Vectors

_BLOCK = 512  # pictures that are compared with all the others at once
_CANDIDATES = 4
_ALIKE = 0.85  # by the embedder, for two to be compared at all
_THUMBNAIL = 24  # pixels a side
# The correlation of two thumbnails. The embedder alone would take all of one product for copies.
_NEAR, _SAME = 0.95, 0.998


class Copy(NamedTuple):
    number: int
    of: int
    exact: bool  # to the eye; a near one may still show another product in the same pack


def copies(paths: Sequence[Path], vectors: Vectors) -> Iterator[Copy]:
    """In the order of `number`, and `of` is always the earlier."""

    @lru_cache(maxsize=20_000)
    def thumbnail(number: int) -> Vectors:
        with Image.open(paths[number]) as image:
            image.draft(None, (4 * _THUMBNAIL, 4 * _THUMBNAIL))
            small = image.resize((_THUMBNAIL, _THUMBNAIL), Image.Resampling.BOX)
        pixels = np.asarray(small, np.float32).ravel()
        pixels -= pixels.mean()
        return np.asarray(pixels / (np.linalg.norm(pixels) + 1e-6))

    for start in range(0, len(paths), _BLOCK):
        likeness = vectors[start : start + _BLOCK] @ vectors[: start + _BLOCK].T
        for number, row in enumerate(likeness, start):
            alike = np.flatnonzero(row[:number] >= _ALIKE)
            for earlier in alike[np.argsort(-row[alike], kind="stable")[:_CANDIDATES]].tolist():
                same = paths[number] == paths[earlier]
                if (match := 1 if same else thumbnail(number) @ thumbnail(earlier)) >= _NEAR:
                    yield Copy(number, earlier, bool(match >= _SAME))
