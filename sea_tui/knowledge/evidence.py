"""Tells whether a question's evidence still stands in the documents."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby

from sea_tui.audit.listing import page_of
from sea_tui.audit.values import Passage
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.knowledge.paragraphs import UNSPACED

Quote = tuple[Passage, str]  # a passage as it was, and the evidence taken from it

# Words, numbers and the signs that change a fact. Markup, spacing and other punctuation do not.
_TOKEN = re.compile(rf"{UNSPACED.pattern}|\d+(?:[.,]\d+)+|[^\W_]+|[<>=+%$€£]|(?<![\w-])-+(?=\w)")
_BREAK = re.compile(r"(?<=[.!?])\s+(?![a-z])|(?<=[。！？])|\n\s*\n")
_REWRITTEN = 0.7  # the likeness at which a new sentence is taken for an old one, changed


def gone(base: KnowledgeBase, quotes: Iterable[Quote]) -> set[Quote]:
    """Those with a sentence that its own document now tells otherwise, or that none holds."""
    doubtful = [quote for quote in set(quotes) if base.get(quote[0].id) is None]
    if not doubtful:
        return set()
    if doubtful[0][0].picture:
        return _no_longer_said(base, doubtful)
    homes = _homes(base, {passage for passage, _ in doubtful})
    changed, strayed = set(), {}
    for quote in doubtful:
        passage, evidence = quote
        home = homes[page_of(passage)]
        whole = _normal(home)
        if missing := {each for each in _sentences(evidence) if each not in whole}:
            if any(_rewritten(each, passage.text, home) for each in missing):
                changed.add(quote)
            else:
                strayed[quote] = missing
    lost = _nowhere(base, set().union(*strayed.values()))
    return changed | {quote for quote, missing in strayed.items() if missing & lost}


def _no_longer_said(base: KnowledgeBase, quotes: list[Quote]) -> set[Quote]:
    """Of pictures: those that have gone, or have another label, or lost those words."""
    now = {each.picture: each for each in base}
    return {
        (old, evidence)
        for old, evidence in quotes
        if not (new := now.get(old.picture)) or new.label != old.label or evidence not in new.text
    }


def _homes(base: KnowledgeBase, passages: set[Passage]) -> defaultdict[str, str]:
    """The present text of the documents that the passages came from."""
    wanted = set(map(page_of, passages)) - {""}
    homes: defaultdict[str, str] = defaultdict(str)
    for first, rows in base.openings():
        for name in wanted.intersection((page_of(first), first.title)):
            homes[name] += "".join(f"{each.text}\n\n" for each in base.passages(rows))
    return homes


def _nowhere(base: KnowledgeBase, sentences: set[str]) -> set[str]:
    """It reads the whole base, a document at a time, since a sentence may span two passages."""
    sought = {sentence: max(sentence.split(), key=len) for sentence in sentences}
    for _, passages in groupby(base if sought else (), key=lambda passage: passage.document):
        text = " ".join(passage.text for passage in passages).casefold()
        if likely := [sentence for sentence, word in sought.items() if word in text]:
            whole = _normal(text)
            for sentence in filter(whole.__contains__, likely):
                del sought[sentence]
    return set(sought)


def _normal(text: str) -> str:
    return f" {' '.join(_TOKEN.findall(text.casefold()))} "


def _sentences(text: str) -> Iterator[str]:
    return filter(str.strip, map(_normal, _BREAK.split(text)))


def _rewritten(sentence: str, before: str, now: str) -> bool:
    """Whether a sentence much like it has taken its place, between the same neighbours."""
    old, new = ["", *_sentences(before), ""], ["", *_sentences(now), ""]
    at = next((at for at, each in enumerate(old) if sentence in each), 0)
    above, below = old[at - 1], old[at + 1]
    return any(
        _alike(old[at], new[place])
        for place in range(1, len(new) - 1)
        if at and (new[place - 1] == above or new[place + 1] == below or not (above or below))
    )


def _alike(one: str, other: str) -> bool:
    matcher = SequenceMatcher(None, one.split(), other.split(), autojunk=False)
    return matcher.quick_ratio() >= _REWRITTEN and matcher.ratio() >= _REWRITTEN
