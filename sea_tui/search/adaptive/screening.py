"""Predicts which questions the testee will miss, so that a free generator's drafts can be sifted.

It is a ridge regression on how a question's key stands out from its distractors. A model that
lacks the fact falls back on such cues, and each model has its own.
"""

import math
import re
import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sea_tui.audit.values import Draft
from sea_tui.search.corpus import Vectors

FEWEST = 60  # decided questions; with fewer, nothing is sifted out
REMEMBERED = 2000

_NUMBER = re.compile(r"\d{1,12}(?:,\d{3}){0,4}")
_KINDS = 31  # slots that the kinds of blank are hashed into
_PENALTY = 40.0


class Offer(NamedTuple):
    title: str
    draft: Draft


class Sieve(NamedTuple):
    weights: Vectors
    centre: Vectors

    def lift(self, rows: Vectors) -> Vectors:
        """How much likelier each is to be missed than the questions asked so far."""
        return np.asarray((rows - self.centre) @ self.weights)


class Screener:
    def __init__(self, embed: Callable[[Sequence[str]], Vectors]) -> None:
        self._embed = embed
        self._rows: dict[Offer, Vectors] = {}

    def learn(self, decided: Sequence[tuple[Offer, bool]]) -> Sieve | None:
        """`decided` says of each question whether it became a finding. An open one has no cues."""
        decided = [each for each in decided if each[0].draft.choices]
        if len(decided) < FEWEST:
            return None
        offers, missed = zip(*decided, strict=True)
        rows = self.describe(offers)
        self._rows = {offer: self._rows[offer] for offer in offers}
        centre = rows.mean(0)
        rows -= centre
        gram = rows.T @ rows + _PENALTY * np.eye(len(centre), dtype=np.float32)
        return Sieve(np.linalg.solve(gram, rows.T @ np.array(missed, np.float32)), centre)

    def sift(self, sieve: Sieve, offers: Sequence[Offer], most: int) -> list[Draft]:
        """The best draft, and any others that would raise the run's rate of findings."""
        lift = sieve.lift(self.describe(offers))
        best, *others = np.argsort(-lift, kind="stable")[:most]
        return [offers[at].draft for at in sorted([best, *(at for at in others if lift[at] > 0)])]

    def describe(self, offers: Sequence[Offer]) -> Vectors:
        if new := [offer for offer in offers if offer not in self._rows]:
            texts = [(f"{title} {draft.stem}", *draft.options) for title, draft in new]
            vectors = self._embed([text for group in texts for text in group])
            ends = np.cumsum([len(group) for group in texts])
            for offer, own in zip(new, np.split(vectors, ends[:-1]), strict=True):
                self._rows[offer] = _row(offer, own[0], own[1:])
        return np.array([self._rows[offer] for offer in offers])


def _row(offer: Offer, stem: Vectors, options: Vectors) -> Vectors:
    """The scales say how much each cue is expected to matter."""
    title, draft = offer
    is_key = np.arange(len(options)) == draft.key
    values = [_numbers(option)[-1:] for option in draft.options]
    numeric = all(values)
    cues = [8 * options @ stem, 2 * options @ options.sum(0)]
    cues.append(np.array([math.log1p(len(option)) for option in draft.options]))
    if numeric:
        numbers = np.array(values, float)[:, 0]
        shown = _numbers(f"{title} {draft.stem}")
        gaps = np.abs(numbers[:, None] - shown).min(1) if shown else np.zeros(len(numbers))
        cues += [
            _ranks(numbers) / 2,
            _ranks(np.abs(numbers - np.median(numbers))) / 2,
            _ranks(gaps) / 1.5,
            (numbers % 5 == 0) * 1.0 + (numbers % 10 == 0) * 0.5,
        ]
    margins = np.zeros((2, 7, 2))
    for at, cue in enumerate(cues):
        key, others = cue[draft.key], cue[~is_key]
        margins[int(numeric), at] = np.clip([key - others.mean(), key - others.max()], -3, 3) / 2
    kind = np.zeros(_KINDS)
    kind[zlib.crc32(draft.kind.encode()) % _KINDS] = 1.5
    wording = options[draft.key] - options[~is_key].mean(0)
    return np.concatenate([[2.0 * numeric], kind, margins.ravel(), 2 * wording], dtype=np.float32)


def _numbers(text: str) -> list[int]:
    return [int(each.replace(",", "")) for each in _NUMBER.findall(text)]


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.asarray((values[:, None] > values).sum(1), float)
