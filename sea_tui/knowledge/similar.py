"""Finds the passages like each of several others, here or in a process of its own."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import msgspec

from sea_tui.audit.values import Passage
from sea_tui.isolation import Remote
from sea_tui.knowledge.base import KnowledgeBase

Finder = Callable[[Sequence[Passage]], list[list[Passage]]]


def finder(base: KnowledgeBase, k: int, *, apart: bool) -> Finder:
    """Being `apart` changes no result. It takes a second to start, and spares this process."""
    # Only a base with a table embeds what it reads. The others store their vectors.
    if apart and base.manifest.embedder.has_table:
        twin = Remote(__name__, "Twin", os.fsencode(base.folder.absolute()))
        if twin.call("generation") == base.manifest.generation:  # or it was updated meanwhile
            return lambda some: msgspec.convert(twin.call("similar", k, some), list[list[Passage]])
    return partial(_similar, base, k)


def _similar(base: KnowledgeBase, k: int, passages: Sequence[Passage]) -> list[list[Passage]]:
    return [[each for each, _ in found] for found in base.neighbours(passages, k)]


class Twin:
    """The same base, open in the other process."""

    def __init__(self, folder: bytes) -> None:
        self._base = KnowledgeBase.open(os.fsdecode(folder))

    def generation(self) -> int:
        return self._base.manifest.generation

    def similar(self, k: int, passages: Any) -> list[list[Passage]]:
        return _similar(self._base, k, msgspec.convert(passages, list[Passage]))
