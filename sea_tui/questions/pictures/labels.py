"""Asks what a picture shows, with other labels as the wrong options.

Were each label offered with its own nearest, the key would be the option in the middle, and a blind
model could find it. So the labels are dealt into hands, and all in a hand get the same options.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from sea_tui.audit.values import Draft, Passage
from sea_tui.questions.pictures.rivals import Floats, Rivals
from sea_tui.questions.validity import OPTIONS

KIND = "label"
STEM = "What is the main subject of this picture?"

_DEALS = 12
_DECK = 512  # labels that are dealt together; they are sorted by category
_NEAREST = 6  # each card is drawn from this many of the most alike

Hand = tuple[int, ...]


class LabelWriter:
    def __init__(self, rivals: Rivals) -> None:
        self._rivals = rivals
        names, categories = rivals.names, rivals.categories
        order = sorted(range(len(names)), key=lambda label: (categories[label], names[label]))
        self._decks = [each.tolist() for each in np.array_split(order, 1 + len(order) // _DECK)]
        self._places = {
            names[label]: (label, number)
            for number, deck in enumerate(self._decks)
            for label in deck
        }
        self._deals: dict[tuple[int, int], dict[int, Hand]] = {}

    def write(self, passage: Passage, vector: Floats, seed: str) -> Draft | None:
        """None if it has no label, or no others are certainly wrong."""
        if passage.label not in self._places:
            return None
        key, deck = self._places[passage.label]
        chance = random.Random(seed)
        hands = (self._deal(deck, deal)[key] for deal in chance.sample(range(_DEALS), _DEALS))
        fair = (hand for hand in hands if len(hand) > 1 and self._rivals.clear(vector, key, hand))
        if not (hand := _fullest(fair)):
            return None
        options = [self._rivals.names[label] for label in chance.sample(hand, len(hand))]
        evidence = passage.text.partition("\n")[0]
        return Draft(STEM, tuple(options), options.index(passage.label), evidence, KIND)

    def _deal(self, deck: int, deal: int) -> dict[int, Hand]:
        if (deck, deal) not in self._deals:
            self._deals[deck, deal] = self._dealt(self._decks[deck], random.Random(deal))
        return self._deals[deck, deal]

    def _dealt(self, deck: Sequence[int], chance: random.Random) -> dict[int, Hand]:
        """The last few borrow from other hands, where too few are left to fill their own."""
        hands: dict[int, Hand] = {}
        for first in chance.sample(deck, len(deck)):
            if first in hands:
                continue
            hand, nearest = [first], self._rivals.nearest(first, deck)
            for pool in ([each for each in nearest if each not in hands], nearest):
                while len(hand) < OPTIONS and (cards := self._fitting(hand, pool)):
                    hand.append(chance.choice(cards))
            for label in hand:
                hands.setdefault(label, tuple(hand))
        return hands

    def _fitting(self, hand: Sequence[int], pool: Sequence[int]) -> list[int]:
        cards: list[int] = []
        for card in pool:
            if len(cards) == _NEAREST:
                break
            if all(self._rivals.exclude_each_other(card, held) for held in hand):
                cards.append(card)
        return cards


def _fullest(hands: Iterator[Hand]) -> Hand:
    best: Hand = ()
    for hand in hands:
        if len(hand) == OPTIONS:
            return hand
        best = max(best, hand, key=len)
    return best
