"""The topics that could be planted in a base. None owes anything to the embedder."""

import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from typing import Literal, NamedTuple

from sea_tui.audit.values import Passage
from sea_tui.errors import BadInput
from sea_tui.questions.words import FUNCTION_WORDS
from sea_tui.search.corpus import Corpus

Kind = Literal["word", "mention", "category", "folder", "page"]
Half = Literal["reporting", "tuning"]

_WORD = re.compile(r"[^\W\d_]{4,}")
_OPENING = 300  # characters
_REPEATS = 3  # times that a document uses a word, to be about it
_TOPICAL = 0.4  # of the documents that open with a word go on about it, or it names no subject
_SHARED = 0.1  # of a topic, at most, lies in the others


class Topic(NamedTuple):
    name: str
    documents: frozenset[int]


class Catalogue:
    """`word`: the documents that open with a word. `mention`: those that use it often, anywhere."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.count = corpus.document_count
        self.numbers = {corpus.opening(each).document: each for each in range(self.count)}
        self.topics = cache(self._topics)

    def fitting(self, kind: Kind, sizes: tuple[int, int], half: Half) -> list[Topic]:
        """Words are split for good between the two halves."""
        return [
            each
            for each in self.topics(kind)
            if sizes[0] <= len(each.documents) <= sizes[1]
            if kind not in ("word", "mention")
            or zlib.crc32(each.name[:4].encode()) % 2 == (half == "tuning")
        ]

    def plant(
        self, kind: Kind, count: int, sizes: tuple[int, int], seed: int, half: Half
    ) -> list[Topic]:
        """Up to `count` that barely overlap."""
        if not count:
            return []
        if not (fit := self.fitting(kind, sizes, half)):
            raise BadInput(
                f"the base has no {kind} with {sizes[0]:,} to {sizes[1]:,} documents; "
                "give another --by or --size"
            )
        chosen: list[Topic] = []
        used: set[int] = set()
        for topic in random.Random(f"{seed}/topics").sample(fit, len(fit)):
            if len(chosen) < count and len(topic.documents & used) <= _SHARED * len(
                topic.documents
            ):
                chosen.append(topic)
                used |= topic.documents
        return chosen

    def named(self, word: str) -> Topic:
        word = word.lower()
        found = frozenset(
            each for each in range(self.count) if word in _opening(self._corpus.opening(each))
        )
        if not found:
            raise BadInput(f"no document opens with the word {word!r} (of four letters or more)")
        return Topic(word, found)

    def _topics(self, kind: Kind) -> list[Topic]:
        members: dict[str, set[int]] = defaultdict(set)
        for number in range(self.count):
            for name in self._names(kind, number):
                members[name].add(number)
        if kind == "word":
            about = {each.name: each.documents for each in self.topics("mention")}
            members = {
                word: found
                for word, found in members.items()
                if len(found.intersection(about.get(word, ()))) >= _TOPICAL * len(found)
            }
        return [Topic(name, frozenset(members[name])) for name in sorted(members)]

    def _names(self, kind: Kind, number: int) -> Iterable[str]:
        if kind == "mention":
            text = " ".join(each.text for each in self._corpus.passages_of(number))
            return (word for word, uses in Counter(_words(text)).items() if uses >= _REPEATS)
        opening = self._corpus.opening(number)
        if kind == "word":
            return _opening(opening)
        if kind == "folder":
            return accumulate(f"{each}/" for each in opening.origin.split("/")[:-1])
        return filter(None, [opening.category if kind == "category" else opening.origin])


def _opening(passage: Passage) -> set[str]:
    return set(_words(passage.text[:_OPENING]))


def _words(text: str) -> Iterator[str]:
    return (word for word in _WORD.findall(text.lower()) if word not in FUNCTION_WORDS)
