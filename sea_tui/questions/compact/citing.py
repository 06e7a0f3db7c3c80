"""Numbers the sentences of several passages, so that a question can cite its evidence."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from sea_tui.audit.values import Draft, Passage
from sea_tui.questions.cloze.sentences import sentences
from sea_tui.questions.llm.drafts import snapped
from sea_tui.questions.words import content_words, words

_SHORTEST = 40  # characters; a heading or a line of code proves nothing alone
_ROOT = 4  # letters of a word that its inflections are taken to share
_CITATION = re.compile(r"\W{0,3}(?:sentences? |s)?(\d{1,4})(?:\W{1,3}(\d{1,4}))?\W{0,3}", re.I)
_MOST_CITED = 3  # sentences in a row


class Numbered:
    """The numbers run on from one passage to the next, so each also names its passage."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        places = ((at, *span) for at, each in enumerate(passages) for span in _pieces(each.text))
        self._places = dict(enumerate(places, 1))

    def shown(self, at: int) -> Passage:
        """A passage with each sentence on a line, after its number."""
        passage = self._passages[at]
        lines = (
            f"[{number}] {passage.text[start:end]}"
            for number, (owner, start, end) in self._places.items()
            if owner == at
        )
        return replace(passage, text="\n".join(lines))

    def place(self, draft: Draft) -> tuple[int, Draft] | None:
        """The passage that a draft cites or quotes, and the draft with that text as its evidence.

        Any number is easy to write, so a sentence that does not bear the question out is no
        evidence. None if nothing says which passage is meant.
        """
        if cited := self._cited(draft.evidence):
            at, text = cited
            borne_out = _states(text, draft) and self._is_about(draft, self._passages[at])
            return at, replace(draft, evidence=text if borne_out else "")
        quotes = [snapped(draft.evidence, passage) for passage in self._passages]
        found = [
            at for at, quote in enumerate(quotes) if quote and quote in self._passages[at].text
        ]
        if len(found) != 1 and len(quotes) > 1:
            return None
        at = found[0] if found else 0
        return at, replace(draft, evidence=quotes[at] if draft.answerable else "")

    def _is_about(self, draft: Draft, cited: Passage) -> bool:
        """Or it would be asked under the wrong title, where two passages hold the same answer."""
        asked = _roots(content_words(draft.stem))

        def fit(passage: Passage) -> int:
            return len(asked & _roots(content_words(f"{passage.title} {passage.text}")))

        others = (each for each in self._passages if each.title != cited.title)
        return fit(cited) >= max([1, *(fit(each) for each in others if draft.answer in each.text)])

    def _cited(self, evidence: str) -> tuple[int, str] | None:
        numbers = _CITATION.fullmatch(evidence)
        first, last = (int(numbers[1]), int(numbers[2] or numbers[1])) if numbers else (0, 0)
        if not {first, last} <= self._places.keys() or not 0 <= last - first < _MOST_CITED:
            return None
        (at, start, _), (also_at, _, end) = self._places[first], self._places[last]
        return (at, self._passages[at].text[start:end]) if at == also_at else None


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence lies. One that is short is joined to its neighbour."""
    start, last = None, len(text.rstrip())
    for sentence in sentences(text):
        start = sentence.start if start is None else start
        if sentence.end == last or min(sentence.end - start, last - sentence.end) >= _SHORTEST:
            yield start, sentence.end
            start = None


def _states(text: str, draft: Draft) -> bool:
    """Whether `text` has the answer's figures, and most of its words."""
    answer = _roots(content_words(draft.answer) or set(words(draft.answer)))
    if not answer:  # such as "&&"
        return draft.answerable and draft.answer in text
    stated = _roots(content_words(text) | set(words(text)))
    figures = {word for word in answer if word[0].isdigit()}
    return figures <= stated and 2 * len(answer & stated) > len(answer)


def _roots(found: set[str]) -> set[str]:
    return {word[:_ROOT] if word.isalpha() else word for word in found}
