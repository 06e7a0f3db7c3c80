"""Writes fill-in-the-blank questions without a language model.

Prose has a name, date, number or term blanked, and a manual a flag, setting, command or default.
"""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import filterfalse, islice
from typing import NamedTuple

from sea_tui.audit.values import Draft, Passage
from sea_tui.questions.cloze.distractors import Pool, distinctive, other_items
from sea_tui.questions.cloze.items import named_in
from sea_tui.questions.cloze.manual import facts
from sea_tui.questions.cloze.names import PEOPLE
from sea_tui.questions.cloze.sentences import FINDERS, Sentence, spans
from sea_tui.questions.cloze.spans import Span, one_of_several
from sea_tui.questions.cloze.standing import UNPLACED, stems
from sea_tui.questions.cloze.terms import COMPOUND, ORDINARY, TECHNICAL
from sea_tui.questions.cloze.topic import Topic
from sea_tui.questions.cloze.unanswerable import write_unanswerable
from sea_tui.questions.validity import evidence_fault, stem_fault, vet
from sea_tui.questions.words import BLANK, contains, content_words

__all__ = ["SIMILAR", "write_cloze", "write_unanswerable"]

SIMILAR = 16

_BEST_FEW = 5
_PER_SENTENCE = 2
_MEASURED = re.compile(
    r"[ -]?(?:%|(?:[KMGT]i?B|ms|min|times|retries"
    r"|(?:(?:milli)?second|minute|hour|day|week|month|byte|character)s?)\b)"
)
_LIMITED = re.compile(
    r"\b(?:defaults to|limited to|at most"
    r"|(?:default|limit|m(?:ax|in)imum)\b[^,.]{0,40}\b(?:is|of)) $"
)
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
    """Up to `count` sound questions, the same for the same arguments.

    An `open` one is asked without options, so it needs one answer and no distractors.
    """
    rng = random.Random(f"{seed}/{passage.id}")
    others = [other for other in similar if other.text != passage.text]
    # Drawing from the best few gives one question the same mix of kinds as several.
    wanted = max(count, _BEST_FEW)
    ready = _of_a_manual(passage, others, rng, open)[:wanted]
    blanks = _of_prose(passage, others, rng, open) if len(ready) < wanted else []
    pool = Pool(passage, others, rng)

    @cache
    def written(blank: _Blank) -> Draft | None:
        draft = _draft(blank, passage, pool, rng, open)
        return draft if draft and _is_sound(draft, passage) else None

    # Distractors are most of the work, so the draw comes first, and only its winners get any.
    lottery = random.Random(f"{seed}/{passage.id}/lots")
    lots = {each: lottery.random() for each in (*ready, *blanks)}
    while True:
        best = list(islice(_by_appeal(blanks), wanted - len(ready)))
        drawn = sorted((*ready, *best), key=lots.__getitem__)[:count]
        winners = [each for each in best if each in drawn]
        if (unsound := next(filterfalse(written, winners), None)) is None:
            drafts = [
                *(each for each in ready if each in drawn),
                *filter(None, map(written, winners)),
            ]
            return rng.sample(drafts, len(drafts))
        blanks.remove(unsound)


def _of_a_manual(
    passage: Passage, others: list[Passage], rng: random.Random, open: bool
) -> list[Draft]:
    drafts: dict[str, Draft] = {}
    found = list(facts(passage))
    for fact in rng.sample(found, len(found)):
        if open:
            draft = Draft(fact.question, (fact.answer,), 0, fact.evidence, fact.kind, ask="open")
        else:
            options = [fact.answer, *other_items(fact, (passage, *others), rng)]
            rng.shuffle(options)
            key = options.index(fact.answer)
            draft = Draft(fact.stem, tuple(options), key, fact.evidence, fact.kind)
        if _is_sound(draft, passage):
            drafts.setdefault(fact.answer, draft)
    return list(drafts.values())


def _of_prose(
    passage: Passage, others: list[Passage], rng: random.Random, open: bool
) -> list[_Blank]:
    topic = Topic(passage, [other for other in others if other.title == passage.title])
    technical = 3 * sum(bool(named_in(each.text)) for each in (passage, *others)) > len(others) + 1
    return [
        blank
        for blank in _blanks(passage, topic, rng)
        if not technical or _suits_a_manual(blank)
        if not open or not (blank.last_resort or blank.span.merit <= TECHNICAL)
    ]


def _by_appeal(blanks: list[_Blank]) -> Iterator[_Blank]:
    """Each is the best to ask after those before it."""
    asked: list[_Blank] = []
    while blanks:
        blank = max(blanks, key=lambda each: _appeal(each, asked))
        if not _appeal(blank, asked):
            return
        asked.append(blank)
        yield blank


def _is_sound(draft: Draft, passage: Passage) -> bool:
    if draft.ask == "choice":
        return vet(draft, passage) is None
    return not (evidence_fault(draft, passage) or stem_fault(draft.stem, draft, passage.title))


def _suits_a_manual(blank: _Blank) -> bool:
    """Its names and phrases are mostly the words of links, which leaves limits and definitions."""
    span, text = blank.span, blank.sentence.text
    cut = text.count("`", 0, span.start) % 2 or re.match(r"[./-]\w", text[span.end :])
    if cut or re.search(r"\b(?:[Ss]ee|example|e\.g)\b", text):
        return False
    if span.kind == "number":
        return bool(_MEASURED.match(text, span.end) or _LIMITED.search(text, 0, span.start))
    return span.group.startswith(("entry False", "code exception", "code special"))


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


def _draft(
    blank: _Blank, passage: Passage, pool: Pool, rng: random.Random, open: bool
) -> Draft | None:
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
    if open:
        return Draft(stem, (span.text, *(wrong or ())), 0, evidence, span.kind, ask="open")
    if wrong is None:
        return None
    options = [span.text, *wrong]
    rng.shuffle(options)
    return Draft(stem, tuple(options), options.index(span.text), evidence, span.kind)
