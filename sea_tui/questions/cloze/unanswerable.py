"""Writes plausible questions about things that do not exist, from the parts of things that do."""

import random
import re
from collections.abc import Iterator, Sequence

from sea_tui.audit.values import Draft, Passage
from sea_tui.questions.cloze.items import named_in
from sea_tui.questions.cloze.lexicon import is_common, is_english
from sea_tui.questions.words import contains

_TRIES = 6  # of each kind; the base may turn out to hold some of them
_ASKED = {
    "flag": ("What does the `{}` flag do?", "When should I pass `{}`?"),
    "variable": ("What does the `{}` environment variable control?",),
    "setting": ("What does the `{}` setting do?", "What is the default of the `{}` setting?"),
}
_OF_A_NAME = ("How is {} connected with {}?", "What part does {} play in {}?")


def write_unanswerable(passage: Passage, similar: Sequence[Passage], seed: str) -> list[Draft]:
    """Each holds its invented term as its evidence, to be looked for in the whole base."""
    rng = random.Random(f"{seed}/{passage.id}/unanswerable")
    texts = [each.text for each in (passage, *similar)]
    near = "\n".join(texts)
    invented = list(_code(texts, rng)) or list(_names(passage, near, rng))
    rng.shuffle(invented)
    drafts = {
        term: Draft(stem, (), 0, term, f"invented {kind}", ask="open")
        for kind, term, stem in invented
        if not contains(near, term)
    }
    return list(drafts.values())


def _code(texts: list[str], rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """A whole name with a word from another. Exchanging words could make a mere synonym."""
    named = list(dict.fromkeys(each for text in texts for each in named_in(text)))
    parts = {
        w for kind, text in named if kind in _ASKED for w in re.findall("[a-z]{4,}", text.lower())
    }
    for kind, stems in _ASKED.items():
        real = [text for sort, text in named if sort == kind and len(text) < 24][:_TRIES]
        for text in real:
            if others := sorted(word for word in parts if word[:4] not in text.lower()):
                word = rng.choice(others)
                joint = "_" if "_" in text else "-"
                term = f"{text}{joint}{word.upper() if kind == 'variable' else word}"
                yield kind, term, rng.choice(stems).format(term)


def _names(passage: Passage, near: str, rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """The first syllables of one name with the last of another."""
    found = set(re.findall(r"(?<=[a-z] )[A-Z][a-z]{5,}\b", near))
    names = sorted(name for name in found if not is_common(name))
    for _ in range(_TRIES if len(names) > 1 and is_english(near) else 0):
        one, other = rng.sample(names, 2)
        head = re.match(r".{2,}?[aeiouy][^aeiouy]", one)
        tail = re.search(r"[aeiou][^aeiou]+[aeiou]+[^aeiou]*$", other[1:])
        # Nearly a real name would be taken for a misspelling of it, and rightly answered.
        if head and tail and len(head[0]) <= len(one) - 3 and len(tail[0]) <= len(other) - 3:
            name = head[0] + tail[0]
            yield "name", name, rng.choice(_OF_A_NAME).format(name, passage.title)
