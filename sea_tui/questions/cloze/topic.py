"""What a title lets a reader resolve: its own words, "the album", "she" or "we"."""

import re
from collections.abc import Sequence

from sea_tui.audit.values import Passage
from sea_tui.questions.cloze.lexicon import is_common, is_english, listed
from sea_tui.questions.cloze.names import person
from sea_tui.questions.words import content_words

_DEFINES = re.compile(
    r"\b(?:is|was|are|were) (?:an?|the|one of) ([^.;]{3,90}?)"
    r"(?: (?:in|by|that|which|who|from|with|located|based|for|at|on)\b|[.,;])"
)
_STUDY = re.compile(r"\b(?:[Ww]e|patients|participants|[Tt]his study|respondents)\b|[Pp] ?[<=]")
_HE_OR_SHE = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er)\b")
_SYNONYMS = [
    frozenset(nouns.split())
    for nouns in (
        "club team side",
        "band group",
        "film movie",
        "series show programme program",
        "song single track",
        "city town village municipality settlement commune",
        "country nation republic",
        "company firm",
        "book novel",
        "ship vessel",
        "storm hurricane cyclone",
    )
]


class Topic:
    """`relatives` are other passages of the document, one of which may say what the topic is."""

    def __init__(self, passage: Passage, relatives: Sequence[Passage]) -> None:
        text = passage.text
        self.title = passage.title
        self.english = is_english(text)
        self._name = name = re.sub(r" \(.*|,.*", "", passage.title)
        self._words = content_words(passage.title)
        parts = name.split()
        self.is_study = self.english and (
            passage.title.endswith("?") or (len(parts) > 6 and bool(_STUDY.search(text)))
        )
        self.is_person = bool(person(parts[:2])) or (
            0 < len(parts) <= 5
            and parts[-1][0].isupper()
            and not any(is_common(part) for part in parts if part[0].isupper())
            and len(_HE_OR_SHE.findall(text)) >= 2
            and (len(parts) > 1 or "born" in text)
        )
        self.opens_here = self._defined_as(text) is not None
        self.nouns = set(self._words) | (listed("study") if self.is_study else set())
        for each in (passage, *relatives):
            self.nouns |= self._defined_as(each.text) or set()
        if not self.is_person:
            known = " ".join(each.text for each in (passage, *relatives))
            self.nouns |= {
                noun
                for noun in ("band", "club", "company", "country")
                if known.count(f"he {noun}") > 1 + 3 * known.count(f" a {noun}")
            }
        for synonyms in _SYNONYMS:
            if self.nouns & synonyms:
                self.nouns |= synonyms

    def named_in(self, text: str) -> bool:
        if not self.english:
            # Endings change with case, so the start of a word has to do.
            found = "".join(content_words(text))
            starts = (word[:5] for word in self._words if len(word) > 3)
            return self._name in text or any(start in found for start in starts)
        shared = self._words & content_words(text)
        return 2 * len(shared) >= len(self._words) > 0 or any(
            self.is_person or not is_common(word) for word in shared if word.isalpha()
        )

    def _defined_as(self, text: str) -> set[str] | None:
        """The nouns of an opening such as "Osmium is a chemical element"."""
        defined = _DEFINES.search(text, 0, 300)
        if defined and ". " not in text[15 : defined.start()]:
            return content_words(defined[1]) if self.named_in(text[: defined.start()]) else None
        return None
