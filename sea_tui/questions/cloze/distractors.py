"""Chooses wrong options that are like the key, and that nothing at hand supports."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from sea_tui.audit.values import Passage
from sea_tui.questions.cloze.code import entry
from sea_tui.questions.cloze.items import named_in
from sea_tui.questions.cloze.lexicon import family, institution, listed, members
from sea_tui.questions.cloze.manual import Fact
from sea_tui.questions.cloze.scale import Scale
from sea_tui.questions.cloze.sentences import sentences, spans
from sea_tui.questions.cloze.spans import Span, word_before
from sea_tui.questions.words import contains, content_words, spaced

WANTED = 3
_NEAREST = 4  # passages searched for figures, which can also be made up


class Pool:
    """Similar passages, nearest first. Each is only read when the nearer ones fall short."""

    def __init__(self, passage: Passage, similar: Sequence[Passage], rng: random.Random) -> None:
        self._rng = rng
        self._topic = passage.title.partition(" (")[0]
        self._said = spaced(f"{passage.title} {passage.text}")
        self._words = content_words(self._said)
        self._own = passage.text
        self._related = [other.text for other in similar if other.title == passage.title]
        self._unrelated = [other.text for other in similar if other.title != passage.title]

    def distractors(self, key: Span, finder: str, sentence: str) -> list[str] | None:
        if finder == "figure":
            found = self._figures(key, sentence)
        elif key.group.startswith("entry"):
            found = self._entries(key, sentence)
        else:
            found = self._words_like(key, finder, sentence)
        chosen = list(islice(found, WANTED))
        return chosen if len(chosen) == WANTED else None

    def _offers(self, key: Span, finder: str, texts: list[str]) -> Iterator[tuple[str, str]]:
        """Spans of the key's group, each with its sentence."""
        # Where the group shows in the name itself, most passages need not be read.
        head = key.group.split()[1] if re.match("named [A-Z]", key.group) else ""
        for text in texts:
            if head not in text:
                continue
            found = [
                (span.text, at.text) for at, span in spans(text, finder) if span.group == key.group
            ]
            self._rng.shuffle(found)
            yield from found

    def _figures(self, key: Span, sentence: str) -> Iterator[str]:
        scale = Scale(key, sentence, self._rng)
        offers = self._offers(key, "figure", self._unrelated[:_NEAREST])
        chosen: list[str] = []
        for text in chain((text for text, _ in offers), scale.invented()):
            fits = scale.admits(text, chosen) and _agrees(text, key, sentence)
            if fits and spaced(text) not in self._said:
                chosen.append(text)
                yield text

    def _entries(self, key: Span, sentence: str) -> Iterator[str]:
        """Other defined names, each known to mean something else."""
        meaning = _meaning(sentence)
        siblings = list(self._offers(key, "code", [*self._related, self._own]))
        twins = (text != key.text and meaning <= _meaning(said) for text, said in siblings)
        if len(meaning) < 2 or any(twins):
            return
        taken = [key.text.lower()]
        for text, said in chain(siblings, self._offers(key, "code", self._unrelated)):
            if not any(text.lower() in other or other in text.lower() for other in taken):
                taken.append(text.lower())
                differs = 2 * len(meaning & _meaning(said)) <= len(meaning)
                if differs and spaced(text) not in spaced(sentence):
                    yield text

    def _words_like(self, key: Span, finder: str, sentence: str) -> Iterator[str]:
        taken = distinctive(key)
        for text in self._candidates(key, finder):
            own = distinctive(key._replace(text=text))
            fresh = own and not _akin(own, taken) and spaced(text) not in self._said
            if not fresh or (finder != "code" and own & self._words):
                continue
            if _agrees(text, key, sentence) and not self._may_be_true(text, key):
                taken |= own
                yield text

    def _candidates(self, key: Span, finder: str) -> Iterator[str]:
        yield from (text for text, _ in self._offers(key, finder, self._unrelated))
        if sort := family(key.text):
            yield from self._rng.sample(members(sort), len(members(sort)))
        # The passage's own document comes last, as what it mentions is more often true as well.
        yield from (text for text, _ in self._offers(key, finder, self._related))

    def _may_be_true(self, text: str, key: Span) -> bool:
        """What is mentioned beside the key or the topic may be an alias, or a second answer."""
        return any(
            text in sentence.text and (key.text in sentence.text or self._topic in sentence.text)
            for other in (*self._related, *self._unrelated)
            if text in other
            for sentence in sentences(other)
        )


def other_items(fact: Fact, passages: Sequence[Passage], rng: random.Random) -> list[str]:
    """Other flags, settings or commands, nearest first, that the answer's paragraph leaves out."""
    kinds = ("default", "value") if fact.kind in ("default", "value") else (fact.kind,)
    chosen = [fact.answer]
    pools = [[text for kind, text in named_in(p.text) if kind in kinds] for p in passages]
    # Where those run short, a flag's name makes a likely setting or variable.
    flags = [text[2:] for p in passages for kind, text in named_in(p.text) if kind == "flag"]
    if fact.kind == "setting":
        pools.append(flags)
    elif fact.kind == "variable":
        prefix = fact.answer.partition("_")[0]
        pools.append([f"{prefix}_{flag.upper().replace('-', '_')}" for flag in flags])
    for offered in pools:
        for text in rng.sample(offered, len(offered)):
            # `tool pip` is not wrong where `tool pip list` is right.
            nested = any(contains(text, each) or contains(each, text) for each in chosen)
            if not nested and text not in fact.paragraph:
                chosen.append(text)
        if len(chosen) > WANTED:
            break
    return chosen[1 : WANTED + 1]


def distinctive(span: Span) -> set[str]:
    """The words that tell it from others of its group: not "River", nor a given name."""
    if span.group.startswith("code"):
        return {span.text}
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
    opening = entry(sentence)
    return content_words(sentence[opening.end() if opening else 0 :])


def _agrees(text: str, key: Span, sentence: str) -> bool:
    """Whether it suits the "a" or "an" before the blank."""
    article = word_before(sentence, key.start)
    vowel = re.match(r"(?i)(?!u[kgnrst][aeiour]|eu)[aeiou]|8|1[18](?:\D|\d\d\b|$)", text)
    return article not in ("a", "an") or bool(vowel) == (article == "an")
