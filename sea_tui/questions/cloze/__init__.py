"""Writes fill-in-the-blank questions without a language model.

A stem is always a verbatim piece of its passage, with one name, date, number or term blanked.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sea_tui.audit.values import Draft, Passage
from sea_tui.questions.cloze.distractors import Pool, distinctive
from sea_tui.questions.cloze.sentences import LONGEST, Sentence, sentences
from sea_tui.questions.cloze.spans import Span, one_of_several
from sea_tui.questions.cloze.standing import Topic, is_whole
from sea_tui.questions.cloze.terms import LAST_RESORT
from sea_tui.questions.text import BLANK, contains, content_words
from sea_tui.questions.validity import vet

SIMILAR = 12

_WITH_CONTEXT = 0.45  # the standing of a sentence that is shown after the one it leans on
_PER_SENTENCE = 2
# Many things are found, used or popular in a place, and one thing in many places.
_HOLDS_OF_MANY = re.compile(
    r"\b(?:(?:is|are|be|been) (?:\w+ly |also )?(?:found|used|known from|grown|spoken|seen|recorded)"
    r"|occurs?|popular|common|widespread|native to|often|usually|may|can|many|some|various|also"
    r"|one of|toured|visited|travell?ed|borders?)\b"
)


class _Blank(NamedTuple):
    span: Span
    sentence: Sentence
    start: int  # where in the passage the stem begins
    merit: float


def write_cloze(passage: Passage, similar: Sequence[Passage], count: int, seed: str) -> list[Draft]:
    """Up to `count` questions that pass `vet`, the same for the same arguments."""
    rng = random.Random(f"{seed}/{passage.id}")
    others = [other for other in similar if other.text != passage.text]
    topic = Topic(passage, [other for other in others if other.title == passage.title])
    blanks = list(_blanks(passage, topic, rng))
    if not blanks:
        return []
    pool = Pool(passage, others, rng)
    drafts: list[Draft] = []
    used: Counter[object] = Counter()
    while blanks and len(drafts) < count:
        # Spread the questions over sentences and kinds.
        blank = max(
            blanks,
            key=lambda b: b.merit * 0.4 ** used[b.sentence.start] * 0.75 ** used[b.span.kind],
        )
        blanks.remove(blank)
        span = blank.span
        if used[blank.sentence.start] >= _PER_SENTENCE or used[span.text,]:
            continue
        if span.merit <= LAST_RESORT and drafts:
            continue
        if (draft := _draft(blank, passage, pool, rng)) and vet(draft, passage) is None:
            drafts.append(draft)
            used.update([blank.sentence.start, span.kind, (span.text,)])
    return drafts


def _blanks(passage: Passage, topic: Topic, rng: random.Random) -> Iterator[_Blank]:
    found = sentences(passage.text)
    standing = topic.standing(found)
    for index, sentence in enumerate(found):
        start, score = sentence.start, standing[index]
        if not score and index and standing[index - 1] and is_whole(sentence.text):
            start, score = found[index - 1].start, _WITH_CONTEXT
        stem = passage.text[start : sentence.end]
        if not score or len(stem) > LONGEST or "\n" in stem:
            continue
        for span in sentence.spans:
            if span.merit and _has_one_answer(span, sentence.text, passage):
                yield _Blank(span, sentence, start, span.merit * score * rng.uniform(0.8, 1.2))


def _has_one_answer(span: Span, sentence: str, passage: Passage) -> bool:
    if span.kind in ("date", "number") or span.group.startswith("entry"):
        return True
    if one_of_several(sentence, span.start, span.end):
        return False
    if span.merit <= LAST_RESORT:
        # A word that the passage keeps coming back to is one of its terms.
        return passage.text.count(span.text) > 1
    return span.group.startswith("code") or not _HOLDS_OF_MANY.search(sentence, 0, span.start)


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
    wrong = pool.distractors(span, sentence.text)
    if wrong is None:
        return None
    options = [span.text, *wrong]
    rng.shuffle(options)
    return Draft(stem, tuple(options), options.index(span.text), evidence, span.kind)
