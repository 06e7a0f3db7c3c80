"""Finds terms: words of a recognisable family, defined ones, and technical phrases."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sea_tui.questions.cloze.lexicon import family, listed, tag
from sea_tui.questions.cloze.spans import Span, word_before
from sea_tui.questions.words import FUNCTION_WORDS, UNSPACED

# The merits of phrases that are known by their grammar alone.
TECHNICAL = 0.3
COMPOUND = 0.25
ORDINARY = 0.1

_WORD = re.compile(r"[^\s,;:.()\"“”]+")
_ENDINGS = re.compile(
    r"\w{3,}(?:(?P<operation>ectomy|otomy|ostomy|plasty|pexy)"
    r"|(?P<imaging>ography|oscopy|ometry)|(?P<disease>itis|osis|opathy|a?emia|plasia|oma)"
    r"|(?P<enzyme>[^eh]ase)|(?P<cells>cytes|blasts|phages)"
    r"|(?P<drug>mycin|cillin|azole|statin|olol|pril|mab|platin|caine|oxacin|azepam|parin|profen))$"
)
_NOT_MEDICAL = re.compile(r"gnosis|diploma|(?:photo|bio|biblio|choreo|disco)graphy|[bc]ase$|phrase")
_CALLED = re.compile(r"(?:\b(?:is|are) |, )(?:called|termed|known as) (?:an? |the )?\"?$")
_FOREIGN_WORD = re.compile(rf"[ァ-ヺー]{{4,}}|(?<![\w-])[^\W\d_{UNSPACED}]{{7,}}(?![\w-])")
_BEARING = re.compile(r"\b(?:to the|km|miles|kilomet\w+|lies|located|just) $")
_FRAMES = {
    "creature": re.compile(r"\b(?:species|genus) of $|\bis an? $"),
    "direction": _BEARING,
    "diagonal": _BEARING,
    "subject": re.compile(r"\b(?:studied|study|(?:degree|PhD|doctorate) in|rofessor of) $"),
}


def terms(sentence: str, english: bool) -> Iterator[Span]:
    return _english(sentence) if english else _foreign(sentence)


def _english(sentence: str) -> Iterator[Span]:
    phrase: list[re.Match[str]] = []
    for word in _WORD.finditer(sentence):
        text = word[0]
        role = _role(text)
        joined = phrase and sentence[phrase[-1].end() : word.start()] == " "
        if phrase and not (joined and role in ("noun", "adjective")):
            if not (joined and role == "name") and (span := _phrase(sentence, phrase)):
                yield span
            phrase = []
        if role in ("noun", "adjective"):
            phrase.append(word)
            if sort := family(text):
                frame = _FRAMES.get(sort)
                framed = not frame or frame.search(
                    sentence, max(word.start() - 20, 0), word.start()
                )
                yield Span(*word.span(), text, "term", sort, 0.7 * bool(framed))
    if phrase and (span := _phrase(sentence, phrase)):
        yield span


@lru_cache(maxsize=50_000)
def _role(word: str) -> str:
    """Its part in a noun phrase. A word that the lexicon lacks is usually a technical noun."""
    if not re.fullmatch(r"(?!re-)[a-z]{2,}(?:-[a-z]+)*", word):
        return "name"
    if word in FUNCTION_WORDS or word in listed("vague"):
        return "name" if word in listed("vague") and tag(word).startswith("NN") else ""
    found = tag(word)
    if found == "JJ" or (
        not found and re.search(r"(?:al|ic|ous|ive|ar|ary|ble|like)$|-.*ed$", word)
    ):
        return "adjective"
    noun = found in ("NN", "NNS") or not (found or word.endswith(("ed", "ly", "ing", "ize", "ise")))
    return "noun" if noun else ""


def _phrase(sentence: str, words: list[re.Match[str]]) -> Span | None:
    head, start, end = words[-1][0], words[0].start(), words[-1].end()
    text = sentence[start:end]
    if len(words) > 3 or len(text) < 5 or _role(head) != "noun" or family(text):
        return None
    before = word_before(sentence, start)
    if len(head) < 4:
        return None
    if sentence[end : end + 2].strip().startswith("(") or sentence[start - 1 : start] == ".":
        return None  # a gloss or an abbreviation follows, or it is code
    if (ending := _ENDINGS.match(head)) and not _NOT_MEDICAL.search(head):
        return Span(start, end, text, "term", f"medical {ending.lastgroup}", 0.6)
    number = "plural" if re.search("[^siu]s$", head) else "one" if before in ("a", "an") else "any"
    rare = any(not tag(word[0]) and "-" not in word[0] for word in words)
    if _CALLED.search(sentence, max(start - 25, 0), start):
        merit = 0.9
    elif before not in listed("before_nouns") or sentence.startswith(" of ", end):
        return None
    elif rare:
        merit = TECHNICAL
    elif len(words) > 1:
        # "Earth contact" names a thing, while "initial plans" only describes one.
        merit = COMPOUND if _role(words[-2][0]) == "noun" else ORDINARY
    else:
        merit = 0  # an everyday word has too many near synonyms
    return Span(
        start, end, text, "term", f"phrase {number} {'rare' if rare else len(words) > 1}", merit
    )


def _foreign(sentence: str) -> Iterator[Span]:
    for word in _FOREIGN_WORD.finditer(sentence):
        if "ァ" <= word[0][0] <= "ー":
            yield Span(*word.span(), word[0], "term", "katakana", 0.5)
        elif not word[0][0].isupper():
            # The same ending after the same word is the nearest thing to the same grammar.
            frame = f"phrase {word_before(sentence, word.start())[-4:]} {word[0][-1]}"
            yield Span(*word.span(), word[0], "term", frame, ORDINARY)
