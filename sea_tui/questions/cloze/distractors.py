"""Chooses wrong options that are like the key, and that nothing at hand supports."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sea_tui.audit.values import Passage
from sea_tui.questions.cloze.figures import Scale
from sea_tui.questions.cloze.lexicon import family, institution, listed, members
from sea_tui.questions.cloze.sentences import sentences
from sea_tui.questions.cloze.spans import Span, word_before
from sea_tui.questions.cloze.terms import ENTRY
from sea_tui.questions.text import content_words, spaced

WANTED = 3


class _Offer(NamedTuple):
    text: str
    sentence: str
    related: bool  # from the passage's own document, so more likely to be true as well


class Pool:
    """The spans of similar passages, by group."""

    def __init__(self, passage: Passage, similar: Sequence[Passage], rng: random.Random) -> None:
        self._rng = rng
        self._title = passage.title
        self._said = spaced(f"{passage.title} {passage.text}")
        self._words = content_words(self._said)
        self._offers: defaultdict[str, list[_Offer]] = defaultdict(list)
        for other in (*similar, passage):
            for sentence in sentences(other.text):
                for span in sentence.spans:
                    offer = _Offer(span.text, sentence.text, other.title == passage.title)
                    self._offers[span.group].append(offer)

    def distractors(self, key: Span, sentence: str) -> list[str] | None:
        offers = list(self._offers[key.group])
        self._rng.shuffle(offers)
        if key.kind in ("date", "number"):
            chosen = self._figures(key, sentence, offers)
        elif key.group.startswith("entry"):
            chosen = self._entries(key, sentence, offers)
        else:
            chosen = self._words_like(key, sentence, offers)
        return chosen if len(chosen) == WANTED else None

    def _figures(self, key: Span, sentence: str, offers: list[_Offer]) -> list[str]:
        scale = Scale(key, sentence, self._rng)
        chosen: list[str] = []
        for source in ((offer.text for offer in offers), scale.invented()):
            for text in source:
                fits = scale.admits(text, chosen) and _agrees(text, key, sentence)
                if fits and spaced(text) not in self._said:
                    chosen.append(text)
                    if len(chosen) == WANTED:
                        return chosen
        return chosen

    def _entries(self, key: Span, sentence: str, offers: list[_Offer]) -> list[str]:
        """Other defined names, each known to mean something else."""
        meaning = _meaning(sentence)
        alike = {
            offer.text
            for offer in offers
            if 2 * len(meaning & _meaning(offer.sentence)) > len(meaning)
        }
        if len(meaning) < 3 or any(
            offer.related and offer.text != key.text and meaning <= _meaning(offer.sentence)
            for offer in offers
        ):
            return []
        offers.sort(key=lambda offer: (spaced(offer.text) in self._said, not offer.related))
        ours = key.text.lower()
        return [
            text
            for text in dict.fromkeys(offer.text for offer in offers)
            if text not in alike
            and text.lower() not in ours
            and ours not in text.lower()
            and spaced(text) not in spaced(sentence)
        ][:WANTED]

    def _words_like(self, key: Span, sentence: str, offers: list[_Offer]) -> list[str]:
        chosen: list[str] = []
        taken = distinctive(key)
        for text in self._unsupported(key, offers):
            own = distinctive(key._replace(text=text))
            if key.group.startswith("code"):
                fresh = spaced(text) not in self._said and text not in (key.text, *chosen)
            else:
                fresh = bool(own) and not own & self._words and not _akin(own, taken)
            if fresh and _agrees(text, key, sentence):
                chosen.append(text)
                taken |= own
                if len(chosen) == WANTED:
                    break
        return chosen

    def _unsupported(self, key: Span, offers: list[_Offer]) -> Iterator[str]:
        """What is mentioned beside the key or the topic may be an alias, or true as well."""
        topic = self._title.partition(" (")[0]
        beside = {o.text for o in offers if key.text in o.sentence or topic in o.sentence}
        related = {offer.text for offer in offers if offer.related}
        yield from (offer.text for offer in offers if offer.text not in beside | related)
        if sort := family(key.text):
            rest = [text for text in members(sort) if text not in beside | related]
            yield from self._rng.sample(rest, len(rest))
        yield from (offer.text for offer in offers if offer.related and offer.text not in beside)


def distinctive(span: Span) -> set[str]:
    """The words that tell it from others of its group: not "River", nor a given name."""
    parts = span.text.split()
    if len(parts) > 1 and span.kind == "name":
        given = parts[0] in listed("men") or parts[0] in listed("women")
        parts = [
            part for part in parts[given and span.group != "monarch" :] if not institution(part)
        ]
    return content_words(" ".join(parts))


def _akin(ours: set[str], theirs: set[str]) -> bool:
    """Whether any two words begin alike, as two spellings of one name do."""
    return bool({word[:5] for word in ours} & {word[:5] for word in theirs})


def _meaning(sentence: str) -> set[str]:
    entry = ENTRY.match(sentence)
    return content_words(sentence[entry.end() if entry else 0 :])


def _agrees(text: str, key: Span, sentence: str) -> bool:
    """Whether it suits the "a" or "an" before the blank."""
    article = word_before(sentence, key.start)
    vowel = re.match(r"(?i)(?!u[kgnrst][aeiour]|eu)[aeiou]|8|1[18](?:\D|\d\d\b|$)", text)
    return article not in ("a", "an") or bool(vowel) == (article == "an")
