"""Finds technical terms: defined ones, identifiers, and words of a recognisable family."""

import re
from collections.abc import Iterator

from sea_tui.questions.cloze.lexicon import family, tag
from sea_tui.questions.cloze.spans import Span, word_after, word_before
from sea_tui.questions.text import FUNCTION_WORDS, UNSPACED

LAST_RESORT = 0.1  # the merit of a term that is only blanked when a passage has little else

ENTRY = re.compile(r"(?P<owner>(?:\w+\.)*)(?P<name>[A-Za-z_]\w+)(?:\(\))?(?::| --) (?=\S+ \S+ \S+)")
_NOT_AN_ENTRY = frozenset(
    "note notes warning example examples returns raises args arguments parameters usage see todo "
    "background methods results conclusion conclusions objective availability caution nb".split()
)
_NOT_A_DEFINITION = re.compile(r"(?:The|An?|Note|If|This|It|See|When|For|By|In|On|Same|Like|All)\b")
_CODE = re.compile(
    r"(?<![\w.])(?:(?P<exception>[A-Z]\w+(?:Error|Warning|Exception)|StopIteration|SystemExit)"
    r"|(?P<special>__[a-z_]+__)|(?P<function>[a-z_][\w.]*[a-z](?=\(\))))(?!\w)"
)
_WORD = re.compile(r"(?<![\w'’./-])[a-z]{3,}(?:-[a-z]+)*(?![\w'’(/-]|\.\w)")
_ENDINGS = re.compile(
    r"\w{3,}(?:(?P<operation>ectomy|otomy|ostomy|plasty|pexy)|(?P<imaging>[^e]ography|oscopy|ometry)"
    r"|(?P<disease>itis|osis|opathy|a?emia|plasia|oma)|(?P<enzyme>[^eh]ase)|(?P<cells>cytes|blasts|phages)"
    r"|(?P<drug>mycin|cillin|azole|statin|olol|pril|mab|platin|caine|oxacin|azepam|parin|profen|isone))$"
)
_NOT_TECHNICAL = frozenset(
    "diagnosis prognosis diploma photography biography bibliography autobiography database "
    "lowercase uppercase showcase staircase paraphrase geometry academia".split()
)
_CALLED = re.compile(
    r"\b(?:(?:is|are) (?:called|termed|known as)|, (?:called|known as)) (?:an? |the )?\"?"
)
_FOREIGN_WORD = re.compile(rf"[ァ-ヺー]{{4,}}|(?<![\w-])[^\W\d_{UNSPACED}]{{7,}}(?![\w-])")
_FRAMES = {
    "creature": re.compile(r"\b(?:species|genus) of $|\bis an? $"),
    "direction": re.compile(r"\b(?:to the|km|miles|kilomet\w+|lies|located|just) $"),
    "diagonal": re.compile(r"\b(?:to the|km|miles|kilomet\w+|lies|located|just) $"),
    "subject": re.compile(
        r"\b(?:studied|study|(?:degree|Ph\.?D\.?|doctorate) in|[Pp]rofessor of) $"
    ),
}


def terms(sentence: str, english: bool) -> Iterator[Span]:
    entry = ENTRY.match(sentence)
    if entry and entry["name"].lower() not in _NOT_AN_ENTRY:
        name = entry["name"]
        defines = not _NOT_A_DEFINITION.match(sentence, entry.end()) or name[0].isupper()
        group = f"entry {name[0].isupper()} {bool(entry['owner'])}"
        yield Span(*entry.span("name"), name, "term", group, 1.3 * defines)
    for code in _CODE.finditer(sentence, entry.end() if entry else 0):
        merit = 0.5 if code.lastgroup == "function" else 1.0
        yield Span(*code.span(), code[0], "term", f"code {code.lastgroup}", merit)
    if english:
        yield from _english(sentence)
        return
    for word in _FOREIGN_WORD.finditer(sentence):
        if not word[0][0].isupper():
            # The same ending after the same word is the nearest thing to the same grammar.
            katakana = "ァ" <= word[0][0] <= "ー"
            frame = (
                "katakana"
                if katakana
                else f"{word_before(sentence, word.start())[-4:]} {word[0][-1]}"
            )
            yield Span(*word.span(), word[0], "term", frame, 0.5 if katakana else LAST_RESORT)


def _english(sentence: str) -> Iterator[Span]:
    defined = {cue.end() for cue in _CALLED.finditer(sentence)}
    phrase: list[re.Match[str]] = []
    for word in _WORD.finditer(sentence):
        text, (start, end) = word[0], word.span()
        if sort := family(text):
            frame = _FRAMES.get(sort)
            framed = frame is None or frame.search(sentence, max(start - 20, 0), start)
            yield Span(start, end, text, "term", sort, 0.7 * bool(framed))
        if not _nominal(text):
            continue
        phrase = [*phrase, word] if phrase and phrase[-1].end() + 1 == start else [word]
        after = word_after(sentence, end)
        if (after and _nominal(after.lower())) or tag(text) == "JJ" or len(phrase) > 3 or sort:
            continue
        start = phrase[0].start()
        text, number = sentence[start:end], "plural" if re.search("[^siu]s$", word[0]) else "one"
        ending = _ENDINGS.match(word[0]) if word[0] not in _NOT_TECHNICAL else None
        if ending:
            yield Span(start, end, text, "term", f"medical {ending.lastgroup}", 0.7)
        elif start in defined and not after:
            yield Span(start, end, text, "term", f"phrase {number} {len(phrase) > 1}", 0.9)
        elif len(text) > 4 and word_before(sentence, start) in _BEFORE_A_NOUN:
            yield Span(start, end, text, "term", f"phrase {number} {len(phrase) > 1}", LAST_RESORT)


_BEFORE_A_NOUN = frozenset(["the", "a", "an", "of", "by", "with", "in", "for", "from", "its"])


def _nominal(word: str) -> bool:
    """Whether it can be part of a noun phrase. A word that the lexicon lacks usually is."""
    found = tag(word)
    if word in FUNCTION_WORDS:
        return False
    return found in ("NN", "NNS", "JJ") or not (found or word.endswith(("ed", "ly", "ing")))
