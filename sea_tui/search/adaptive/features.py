"""What the surrogate sees of a passage: its meaning, its form, and where it is filed."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sea_tui.audit.values import Passage
from sea_tui.search.corpus import Corpus, Vectors

_REFERENCE = 1000  # passages that show what is usual in the corpus
_THEMES = 64
_KEYWORDS = 24  # of a passage
_VOCABULARY = 2**16  # slots that words are hashed into
_WORD = re.compile(r"\w\w+")


class Described(NamedTuple):
    """A row for each passage. The first three have unit length, and are centred on the corpus."""

    meaning: Vectors
    themes: Vectors  # the meaning, along the directions in which the corpus varies most
    script: Vectors  # the mix of characters, which tells formulas and tables from prose
    form: Vectors  # standard scores of length, digits, capitals, symbols and word length
    keywords: csr_array  # TF-IDF, since an embedding blurs the rare names that gaps gather on
    category: Vectors  # a hash
    document: Vectors
    hint: Vectors  # how much more than usual other testees missed it; 0 if none was asked

    def rows(self, which: NDArray[np.intp] | slice) -> "Described":
        return Described._make(each[which] for each in self)


class _Usual(NamedTuple):
    meaning: Vectors
    themes: Vectors
    script: Vectors
    form: Vectors
    form_spread: Vectors
    rarity: dict[str, float]  # a word's inverse document frequency; under "", an unseen one's


class Describer:
    """Keeps recent rows, since most passages return from one step to the next."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._kept: dict[str, Vectors] = {}

    def describe(self, passages: Sequence[Passage], hints: Mapping[str, float] = {}) -> Described:
        if new := [each for each in passages if each.id not in self._kept]:
            for passage, row in zip(new, self._rows(new), strict=True):
                self._kept[passage.id] = row.copy()
        rows = np.array([self._kept[each.id] for each in passages])
        ends = np.cumsum([*self._usual.themes.shape, len(self._usual.script)])
        dense, slots, weights, filed = np.split(rows, [-2 * _KEYWORDS - 2, -_KEYWORDS - 2, -2], 1)
        meaning, themes, script, form = np.split(dense, ends, axis=1)
        entries = (
            weights.flatten(),
            slots.astype(np.int32).ravel(),
            range(0, slots.size + 1, _KEYWORDS),
        )
        keywords = csr_array(entries, shape=(len(rows), _VOCABULARY))
        keywords.eliminate_zeros()
        lift = np.array([hints.get(each.id, 0.0) for each in passages], np.float32)
        category, document = filed.T.copy()
        return Described(meaning, themes, script, form, keywords, category, document, lift)

    def keep_only(self, passages: Sequence[Passage]) -> None:
        self._kept = {each.id: self._kept[each.id] for each in passages if each.id in self._kept}

    def _rows(self, passages: Sequence[Passage]) -> Vectors:
        usual, counts = self._usual, _byte_counts(passages)
        meaning = _unit(self._corpus.vectors(passages) - usual.meaning)
        script = _unit(_script(counts) - usual.script)
        form = np.clip((_form(counts) - usual.form) / usual.form_spread, -3, 3)
        filed = np.array([(_hash(p.category), _hash(p.document)) for p in passages], np.float32)
        keywords = np.array([_keywords(each.text, usual.rarity) for each in passages], np.float32)
        slots, weights = keywords[:, :, 0], _unit(keywords[:, :, 1])
        themes = _unit(meaning @ usual.themes)
        return np.hstack([meaning, themes, script, form, slots, weights, filed])

    @cached_property
    def _usual(self) -> _Usual:
        sample = self._corpus.sample(_REFERENCE, "reference")
        vectors, counts = self._corpus.vectors(sample), _byte_counts(sample)
        _, strengths, directions = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
        themes, form = (directions.T * strengths)[:, :_THEMES], _form(counts)
        holding = Counter(word for each in sample for word in set(_WORD.findall(each.text.lower())))
        holding[""] = 0
        rarity = {word: 1 + math.log((1 + len(sample)) / (1 + n)) for word, n in holding.items()}
        script = _script(counts).mean(0)
        return _Usual(vectors.mean(0), themes, script, form.mean(0), form.std(0) + 0.01, rarity)


def _keywords(text: str, rarity: dict[str, float]) -> list[tuple[int, float]]:
    """The slot and weight of each of the most telling words, padded to a fixed count."""
    counts, unseen = Counter(_WORD.findall(text.lower())), rarity[""]
    weighed = [(rarity.get(w, unseen) * (1 + math.log(n)), w) for w, n in counts.items()]
    best = [(_hash(w) % _VOCABULARY, weight) for weight, w in sorted(weighed)[-_KEYWORDS:]]
    return best + [(0, 0.0)] * (_KEYWORDS - len(best))


def _hash(name: str) -> int:
    return zlib.crc32(name.encode()) >> 8  # 24 bits, which a float32 holds exactly


def _unit(rows: Vectors) -> Vectors:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6))


def _byte_counts(passages: Sequence[Passage]) -> Vectors:
    texts = (np.frombuffer(each.text.encode(), np.uint8) for each in passages)
    return np.array([np.bincount(text, minlength=256) for text in texts], np.float32)


def _script(counts: Vectors) -> Vectors:
    return _unit(np.sqrt(np.column_stack([counts[:, 32:127], counts[:, 128:].sum(1)])))


def _form(counts: Vectors) -> Vectors:
    size = counts.sum(1) + 1
    digits, capitals = counts[:, 48:58].sum(1), counts[:, 65:91].sum(1)
    symbols = counts[:, 33:127].sum(1) - digits - capitals - counts[:, 97:123].sum(1)
    shares = np.sqrt(capitals / size), np.sqrt(symbols / size)
    word_length = size / (counts[:, 32] + 1)
    return np.column_stack([np.log(size), np.log1p(digits), *shares, np.log(word_length)])
