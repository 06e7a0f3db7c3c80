"""Finds passages by a topic that a person or the generator named."""

from itertools import islice

from sea_tui.audit.values import Passage
from sea_tui.knowledge.base import KnowledgeBase


def untested_about(kb: KnowledgeBase, topic: str, most: int, picked: set[str]) -> list[Passage]:
    """The untested passages nearest to a topic; fewer than `most` only if the base runs out."""
    depth = 2 * most
    while True:
        fresh = (passage for passage, _ in kb.search(topic, depth) if passage.id not in picked)
        found = list(islice(fresh, most))
        if len(found) == most or depth >= len(kb):
            return found
        depth *= 4
