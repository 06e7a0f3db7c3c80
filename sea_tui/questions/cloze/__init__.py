"""Writes fill-in-the-blank questions without a language model.

A stem is always a verbatim piece of its passage, with one name, date, number or term blanked.
"""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sea_tui.audit.values import Draft, Passage
from sea_tui.questions.cloze.distractors import Pool, distinctive
from sea_tui.questions.cloze.names import PEOPLE
from sea_tui.questions.cloze.sentences import FINDERS, Sentence, spans
from sea_tui.questions.cloze.spans import Span, one_of_several
from sea_tui.questions.cloze.standing import UNPLACED, stems
from sea_tui.questions.cloze.terms import COMPOUND, ORDINARY, TECHNICAL
from sea_tui.questions.cloze.topic import Topic
from sea_tui.questions.validity import vet
from sea_tui.questions.words import BLANK, contains, content_words

SIMILAR = 16

_PER_SENTENCE = 2
# Many things are found, used or popular in a place, and one thing in many places.
_HOLDS_OF_MANY = re.compile(
    r"\b(?:(?:is|are|be|been) (?:\w+ly |also )?(?:found|used|known from|grown|spoken|seen|recorded)"
    r"|occurs?|popular|common|widespread|native to|often|usually|may|can|many|some|various"
    r"|one of|toured|visited|travell?ed|borders?)\b"
)


class _Blank(NamedTuple):
    span: Span
    finder: str
    sentence: Sentence
    start: int  # where in the passage the stem begins
    merit: float
    last_resort: bool


def write_cloze(
    passage: Passage, similar: Sequence[Passage], count: int, seed: str, *, open: bool = False
) -> list[Draft]:
    """Up to `count` questions that pass `vet`, the same for the same arguments."""
    rng = random.Random(f"{seed}/{passage.id}")
    others = [other for other in similar if other.text != passage.text]
    topic = Topic(passage, [other for other in others if other.title == passage.title])
    blanks = list(_blanks(passage, topic, rng))
    pool = Pool(passage, others, rng)
    drafts: list[Draft] = []
    asked: list[_Blank] = []
    while blanks and len(drafts) < count:
        blank = max(blanks, key=lambda each: _appeal(each, asked))
        blanks.remove(blank)
        if not _appeal(blank, asked):
            break
        if (draft := _draft(blank, passage, pool, rng)) and vet(draft, passage) is None:
            drafts.append(replace(draft, ask="open") if open else draft)
            asked.append(blank)
    return drafts


def write_unanswerable(passage: Passage, similar: Sequence[Passage], seed: str) -> list[Draft]:
    """Questions on names made of the halves of real ones. Each holds its name as its evidence."""
    rng = random.Random(f"{seed}/{passage.id}/unanswerable")
    text = " ".join(each.text for each in (passage, *similar))
    names = sorted(set(re.findall(r"(?<=[a-z] )[A-Z][a-z]{5,}", text)))
    pairs = (rng.sample(names, 2) for _ in range(8 if len(names) > 1 else 0))
    invented = dict.fromkeys(one[:4] + other[-4:] for one, other in pairs)
    stem = "What part does {} play in {}?"
    return [Draft(stem.format(name, passage.title), (), 0, name, ask="open") for name in invented]


def _appeal(blank: _Blank, asked: list[_Blank]) -> float:
    """Spreads the questions over sentences and kinds, and keeps weak ones for lean passages."""
    repeats = sum(each.sentence == blank.sentence for each in asked)
    if repeats >= _PER_SENTENCE or any(each.span.text == blank.span.text for each in asked):
        return 0
    if blank.span.merit <= TECHNICAL and (repeats or len(asked) >= 3):
        return 0
    if blank.last_resort:
        return 0 if asked else blank.merit / 100
    return blank.merit * 0.4**repeats * 0.75 ** sum(e.span.kind == blank.span.kind for e in asked)


def _blanks(passage: Passage, topic: Topic, rng: random.Random) -> Iterator[_Blank]:
    standing = {sentence: (start, score) for sentence, start, score in stems(passage.text, topic)}
    lower = passage.text.lower()
    for finder in FINDERS if standing else ():
        for sentence, span in spans(passage.text, finder):
            start, score = standing.get(sentence, (0, 0.0))
            merit = span.merit * score * rng.uniform(0.8, 1.2)
            if not merit or sentence.start + span.start < start:
                continue
            # Everyday words make a term only if the passage keeps coming back to them.
            once = span.merit <= COMPOUND and lower.count(span.text.removesuffix("s")) < 2
            ordinary = span.merit <= ORDINARY
            unplaced = score <= UNPLACED
            if (once and (ordinary or unplaced)) or (unplaced and finder == "figure"):
                continue
            if _has_one_answer(span, sentence.text):
                yield _Blank(span, finder, sentence, start, merit, once or ordinary or unplaced)


def _has_one_answer(span: Span, sentence: str) -> bool:
    if span.kind in ("date", "number") or span.group.startswith("entry"):
        return True
    if one_of_several(sentence, span.start, span.end):
        return False
    particular = span.group in PEOPLE or span.group.startswith(("code", "work"))
    return particular or not _HOLDS_OF_MANY.search(sentence, 0, span.start)


def _draft(blank: _Blank, passage: Passage, pool: Pool, rng: random.Random) -> Draft | None:
    span, sentence = blank.span, blank.sentence
    evidence = passage.text[blank.start : sentence.end]
    lead = sentence.start - blank.start
    stem = evidence[: lead + span.start] + BLANK + evidence[lead + span.end :]
    shown = f"{passage.title} {stem}"
    if contains(shown, span.text):
        return None
    literal = span.group.startswith(("entry", "code"))
    if not literal and span.kind != "number" and distinctive(span) & content_words(shown):
        return None
    wrong = pool.distractors(span, blank.finder, sentence.text)
    if wrong is None:
        return None
    options = [span.text, *wrong]
    rng.shuffle(options)
    return Draft(stem, tuple(options), options.index(span.text), evidence, span.kind)
