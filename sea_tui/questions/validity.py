"""The checks that a question passes before it costs a testee call."""

import re
from collections import defaultdict

from sea_tui.audit.values import Draft, Passage
from sea_tui.questions.words import BLANK, contains, content_words, spaced, words

OPTIONS = 4

_SOURCE = r"(?:passage|text|excerpt|extract|paragraph|article|document|context|snippet|abstract)"
_NEEDS_PASSAGE = re.compile(
    rf"\b(?:according to|based on|as per|(?:mention|describ|discuss|stat|list|cit|provid|not|nam"
    rf"|referenc|highlight|present|outlin|report)ed (?:in|by)|(?:given|shown) in) "
    rf"(?:the|this) (?:\w+ )?(?:{_SOURCE}|author|information)\b(?! of\b| [A-Z\"“'])"
    r"|\b(?:the|this) (?:passage|excerpt|snippet)\b(?! of\b| through| between| to\b| from)"
    rf"|\b(?:this|the (?:above|given|provided|preceding)) {_SOURCE}\b"
    rf"|\b(?:in|from) the {_SOURCE} ?[,?]"
    rf"|\bthe (?:{_SOURCE}|author) (?:say|state|mention|describe|suggest|discuss|impl[yi]|indicate)"
    r"|\b(?:mentioned|described|stated|discussed|listed|shown) (?:above|below|earlier|here)\b"
    r"|\b(?:is|are|was|were)(?: not)? mentioned ?\?|\baforementioned\b"
    r"|\b(?:laut|gemäß|nach) (?:dem |des )?(?:text|abschnitt|passage)|\bim (?:text|abschnitt)\b"
    r"|\b(?:selon|d['’]après|dans) (?:le|ce) (?:texte|passage)\b(?! d)"
    r"|\b(?:según|de acuerdo con|en) (?:el|este) (?:texto|pasaje)\b(?! de)"
    r"|\b(?:segundo|de acordo com) o (?:texto|trecho)|\bsecondo il (?:testo|brano)"
    r"|\bvolgens de tekst|согласно (?:тексту|отрывку)|\bв (?:тексте|отрывке)"
    r"|根据(?:上文|本文|文章|文本|段落|这段)|文中(?:提到|所)|(?:本文|文章)(?:によると|によれば)|(?:지문|본문)에",
    re.I,
)
_ABOUT_OTHER_OPTIONS = re.compile(
    r"\b(?:all|none|any|both|neither|either) (?:of )?(?:the )?(?:above|below|these|those|them"
    r"|options|choices|answers|listed|others)\b\W*(?:$|are|is|options|answers)"
    r"|^(?:both |neither |options? )?\(?[A-D]\)?(?:,| and| or| nor| &) \(?[A-D]\)?(?:$|,"
    r"| and| only)"
    r"|^not (?:mentioned|stated|specified|given|enough information)|^cannot be determined"
    r"|\b(?:todas|ninguna de|nenhuma d)\w* (?:las |as )?anteriores|\b(?:alle|keine) "
    r"(?:der )?(?:oben )?genannten"
    r"|\b(?:toutes les|aucune de ces|aucune des) réponses|(?:вс[её]|ничего из) (?:выше)?перечисленн"
    r"|以上(?:都|皆|均|全)|上記(?:の)?(?:すべて|いずれ)",
    re.I,
)
_PLACEHOLDER = re.compile(
    r"(?:(?:option|choice|answer) ?[A-D1-4]|(?-i:[A-D])|\.{3}|…|(?:wrong|distractor) ?\d)\.?", re.I
)
_NEAR = 0.75  # share of content words in common that makes two stems one question


def vet(draft: Draft, passage: Passage) -> str | None:
    """Why the question must not be asked, or None if it may be."""
    options = draft.options
    if len(options) != OPTIONS or not all(option.strip() for option in options):
        return "not four options"
    if not 0 <= draft.key < OPTIONS:
        return "no answer key"
    if len({_identity(option) for option in options}) < OPTIONS:
        return "options not distinct"
    if any(_ABOUT_OTHER_OPTIONS.search(option) for option in options):
        return "all or none of the above"
    # A reply of "B" could mean either the letter or the text of such an option.
    if any(_PLACEHOLDER.fullmatch(option.strip()) for option in options):
        return "placeholder options"
    return evidence_fault(draft, passage) or stem_fault(draft.stem, draft, passage.title)


def evidence_fault(draft: Draft, passage: Passage) -> str | None:
    if len(words(draft.evidence)) < 2 or draft.evidence not in passage.text:
        return "evidence not in passage"
    return "evidence contradicts key" if _quotes_a_distractor(draft) else None


def stem_fault(stem: str, draft: Draft, title: str = "") -> str | None:
    """What is wrong with `stem` as a wording of `draft`, if anything."""
    if len(words(stem)) < 3:
        return "no question"
    if _NEEDS_PASSAGE.search(stem):
        return "does not stand alone"
    if _singles_out(stem, draft) or _singles_out(title, draft):
        return "leaks its answer"
    return None


def _identity(option: str) -> str:
    """Ignores case, articles and digit grouping, but not the symbols in "C++" or "-1"."""
    text = re.sub(r"^(?:the|an?) |(?<=\d),(?=\d{3})", "", option.casefold().strip())
    return "".join(text.rstrip(".").split()) or text


def _named(text: str, draft: Draft) -> list[int]:
    haystack = spaced(text)
    phrases = (spaced(re.sub(r"(?i)^(?:the|an?) ", "", option)) for option in draft.options)
    return [index for index, phrase in enumerate(phrases) if phrase.strip() and phrase in haystack]


def _singles_out(text: str, draft: Draft) -> bool:
    """Naming several options, as "Which came first, X or Y?" does, gives nothing away."""
    return _named(text, draft) == [draft.key]


def _quotes_a_distractor(draft: Draft) -> bool:
    """The evidence names another option and not the key: the mark of a misplaced key."""
    if re.search(r"\b(?:not|except|never)\b", draft.stem, re.I):
        return False
    key = content_words(draft.options[draft.key])
    named = [i for i in _named(draft.evidence, draft) if not contains(draft.stem, draft.options[i])]
    return bool(named) and draft.key not in named and not key <= content_words(draft.evidence)


class Seen:
    """The questions so far, for telling whether a new one repeats any of them.

    A repeat has the same answer and nearly the same words, so only questions with that answer
    are compared. Stems that differ in a number, or lean on different titles, are different.
    """

    def __init__(self) -> None:
        self._stems: set[tuple[str, str]] = set()
        self._by_answer: defaultdict[str, list[tuple[str, tuple[str, ...]]]] = defaultdict(list)

    def add(self, draft: Draft, title: str) -> None:
        self._stems.add(_wording(draft, title))
        self._by_answer[_answer(draft)].append((title, tuple(content_words(draft.stem))))

    def holds(self, draft: Draft, title: str) -> bool:
        if _wording(draft, title) in self._stems:
            return True
        new = content_words(draft.stem)
        topic = content_words(title)
        for other_title, old in self._by_answer.get(_answer(draft), ()):
            if len(new.intersection(old)) * 3 < min(len(new), len(old)):
                continue
            if other_title == title:
                ours, theirs = new - topic, set(old) - topic
            elif len(new) >= 8 or (topic | content_words(other_title)) & new:
                ours, theirs = new, set(old)
                if (topic | content_words(other_title)) & (ours ^ theirs):
                    continue  # one template, filled in for two subjects
            else:
                continue
            renumbered = all(any(w[0].isdigit() for w in s) for s in (ours - theirs, theirs - ours))
            shared = 2 * len(ours & theirs)
            if not renumbered and shared >= _NEAR * (len(ours) + len(theirs)):
                return True
        return False


def _answer(draft: Draft) -> str:
    return _identity(draft.answer)


def _wording(draft: Draft, title: str) -> tuple[str, str]:
    # "Which of these is true?" is a new question with each set of options.
    options = sorted(map(_identity, draft.choices))
    return title, spaced(draft.stem.replace(BLANK, " blank ")) + "|".join(options)
