"""Decides whether a sentence stands alone for a reader who knows only the title."""

import re
from collections.abc import Sequence

from sea_tui.audit.values import Passage
from sea_tui.questions.cloze.lexicon import is_common, is_english, listed, tag
from sea_tui.questions.cloze.names import NAME, person
from sea_tui.questions.cloze.sentences import Sentence
from sea_tui.questions.cloze.terms import ENTRY
from sea_tui.questions.text import UNSPACED, content_words, singular, words

# Gaps left where markup or a measurement was removed, and what is not a plain statement.
_DAMAGED = re.compile(
    r" [,.;)](?: |$)|\( ?[,;)]|,,|[{}|�]|____|https?:|\.\.\.|…|\[(?:citation|\d)"
    r"|\b(?:of|about|approximately|is|was|to|at|and|some|over|around|by|from|than|an?|the)"
    r" (?:(?:long|wide|tall|high|deep|thick)(?:[,.]| and\b| with\b)|in (?:length|diameter|height)\b|and\b|of\b)"
    r"|\b(?:of|about|approximately|at|and|the|an?|than)[,.](?: |$)|, (?:long|wide)\b[,. ]"
    r"|\b(?:located|lies|about|approximately) (?:from|above|away)\b"
)
_LEANS_BACK = re.compile(
    r"\b(?:however|therefore|thus|the (?:latter|former|same|others?|rest|remaining|above|two|three)"
    r"|(?:that|the (?:following|next|previous|preceding)) (?:year|month|week|day|season|time|period"
    r"|night|morning|summer|winter|decade)|(?:years?|months?|weeks?|days?) (?:later|earlier)"
    r"|another|again|instead|as follows|the following|(?:see|shown|described) (?:above|below)"
    r"|(?:both|either|each|two|three|all) (?:of the )?(?:groups?|arms)|groups? (?-i:[A-D1-4]|I+)"
    r"|figure \d|table \d|such(?! as))\b"
    r"|^(?:as a result|in (?:addition|contrast|turn|response|return|fact|particular|comparison)"
    r"|for (?:example|instance)|on the other hand|by contrast|at the time|after that|of (?:these|those|them)"
    r"|there(?! (?:is|are|was|were|ha[sv])\w*\b)|the (?:first|second|third|last) (?:is|was))\b",
    re.I,
)
_FOREIGN_LEANS_BACK = re.compile(
    r"他|她|它|这|此|该|其|但|然而|同年|彼|この|その|これ|それ|しかし|また|翌|그|이는"
)
_DEMONSTRATIVE = re.compile(
    r"\b(?:this|these|those(?! (?:who|with|of|that|in|without)\b))\b(?: (\w+))?(?: (\w+))?", re.I
)
_PRONOUN = re.compile(
    r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|him|[Ii]ts?|[Tt]hey|[Tt]heir|them|[Ww]e|[Oo]ur|I|[Mm]y|me)\b"
)
_PERSONAL = frozenset(["he", "she", "his", "her", "him"])
_DEFINITE = re.compile(r"\b[Tt]he ((?:[a-z-]+ ){0,2}?[a-z-]+)(?=[,.;'’]| (\S+))")
_DEFINES = re.compile(
    r"\b(?:is|was|are|were) (?:an?|the|one of) ([^.;]{3,90}?)(?: (?:in|by|that|which|who|from|with|located|based)\b|[.,;])"
)
_OPENER = re.compile(
    r"(?:(?:In|On|From|After|During|By|At|Since|Between|As|Following|Born)\b[^,]{2,60}(?:, \d{4})?, |In \d{4} )"
)
_STUDY = re.compile(
    r"\b(?:[Ww]e|patients|participants|[Tt]his study|subjects|respondents|[Pp] ?[<=])"
)
_ABBREVIATION = re.compile(r"\b[A-Z]{2,6}(?=s?\b)")


class Topic:
    """What a title lets a reader resolve: its own words, "the album", or "she"."""

    def __init__(self, passage: Passage, relatives: Sequence[Passage]) -> None:
        self._text = text = passage.text
        self._title = passage.title
        self._english = is_english(text)
        self._words = content_words(passage.title)
        self._name = name = re.sub(r" \(.*|,.*", "", passage.title)
        self._study = self._english and (
            passage.title.endswith("?") or (name.count(" ") > 5 and bool(_STUDY.search(text)))
        )
        self._nouns = self._words | (listed("study") if self._study else listed("attributes"))
        parts = name.split()
        personal = len(re.findall(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er)\b", text))
        capitalised = 0 < len(parts) <= 5 and parts[0].istitle() and parts[-1][0].isupper()
        self._person = bool(person(parts[:2])) or (
            capitalised and personal >= 2 and not any(map(is_common, parts))
            and (len(parts) > 1 or "born" in text)
        )  # fmt: skip
        self._opening = False
        for each in (passage, *relatives):
            lead = each.text[:300]
            defined = _DEFINES.search(lead) if self._english else None
            if (
                defined
                and ". " not in lead[15 : defined.start()]
                and self.named_in(lead[: defined.start()])
            ):
                self._nouns |= content_words(defined[1])
                self._opening |= each is passage
        for alike in _ALIKE:
            if self._nouns & alike:
                self._nouns |= alike

    def named_in(self, text: str) -> bool:
        if not self._english:
            # Endings change with case, so the start of a word has to do.
            stems = [word[:5] for word in self._words if len(word) > 3]
            return self._name in text or any(stem in text.casefold() for stem in stems)
        shared = self._words & content_words(text)
        return 2 * len(shared) >= len(self._words) > 0 or any(
            not is_common(word) or self._person for word in shared if word.isalpha()
        )

    def standing(self, sentences: Sequence[Sentence]) -> list[float]:
        """For each sentence: 1 if it is plainly about the topic, less if it only stands alone
        through its own names, and 0 if it leans on its neighbours."""
        scores = []
        on_topic = self._opening or self._person  # is the topic the subject so far?
        for sentence in sentences:
            text = sentence.text
            if not is_whole(text):
                scores.append(0.0)
            elif self._english:
                scores.append(self._english_score(sentence, on_topic))
            else:
                scores.append(self._foreign_score(sentence))
            opener = _OPENER.match(text)
            subject = " ".join(text[opener.end() if opener else 0 :].split()[:4])
            if not _PRONOUN.match(subject) or re.match(
                r"H(?:is|er) (?:father|mother|son|wife)", subject
            ):
                head = re.split(r" (?:is|was|of|ha[sd]|\w+ed)\b|['’]s ", subject)[0]
                on_topic = self.named_in(head) or (
                    head.lower().startswith("the ") and singular(head.split()[-1]) in self._nouns
                )
                on_topic |= (
                    self._person
                    and not NAME.search(head.removeprefix("The"), 1)
                    and is_common(head.split(" ")[0])
                    and not _PRONOUN.match(subject)
                )
        return scores

    def _english_score(self, sentence: Sentence, on_topic: bool) -> float:
        text = sentence.text
        if ENTRY.match(text):
            return 1.0
        if words(text)[0] in listed("connectives") - _ALSO_ENGLISH or _LEANS_BACK.search(text):
            return 0
        named = self.named_in(text)
        for pointer in _DEMONSTRATIVE.finditer(text):
            if not {singular(word or "") for word in pointer.groups()} & self._nouns:
                return 0
            named = True
        for pronoun in _PRONOUN.finditer(text):
            word, earlier = pronoun[0].lower(), text[: pronoun.start()]
            if word in ("we", "our", "i", "my", "me"):
                if not self._study and (word != "i" or not re.search(r"[A-Z]\w+ $", earlier)):
                    return 0
            elif not self._has_antecedent(word, earlier, text):
                if not on_topic or (word in _PERSONAL) != self._person or self._study:
                    return 0
                named = True
        if self._study:
            return 0.0 if self._unexplained(text) else 1.0
        for definite in _DEFINITE.finditer(text):
            noun = singular(definite[1].split()[-1])
            if noun in self._nouns:
                named |= noun not in listed("attributes") or self._opening
            elif self._points_back(definite, sentence, named):
                return 0
        if named:
            return 1.0
        anchors = {
            name[0] for name in NAME.finditer(text) if name.start() or not is_common(name[0])
        }
        anchors -= listed("months")
        return 0.6 if len(anchors) + bool(re.search(r"\d{4}", text)) >= 3 else 0

    def _has_antecedent(self, pronoun: str, earlier: str, text: str) -> bool:
        opener = _OPENER.match(earlier)
        if opener and not self.named_in(opener[0]):
            earlier = earlier[opener.end() :]
        if pronoun in _PERSONAL:
            if not earlier.strip() or (self._person and not self.named_in(earlier)):
                return self._person and self.named_in(text) and pronoun in ("his", "her")
            return any(not is_common(name[0]) for name in NAME.finditer(earlier))
        return len(earlier.split()) > 2

    def _points_back(self, definite: re.Match[str], sentence: Sentence, named: bool) -> bool:
        """Whether "the battle" means one that only an earlier sentence identifies."""
        noun, after = definite[1].split()[-1], definite[2] or ""
        specified = after in ("of", "that", "which", "who", "between") or re.match(
            r"[A-Z\"“\d]", after
        )
        if specified or tag(noun) not in ("NN", "NNS") or tag(after) in ("NN", "NNS"):
            return False
        if noun in sentence.text[: definite.start()] or noun in _ALWAYS_KNOWN:
            return False
        opener = _OPENER.match(sentence.text)
        subject = definite.start() == (opener.end() if opener else 0)
        introduced = re.search(rf"\b{re.escape(noun)}\b", self._text[: sentence.start], re.I)
        return bool(introduced) or noun in _EVENTS or (subject and not self._opening)

    def _unexplained(self, text: str) -> bool:
        """Whether it uses an abbreviation of the study's own, which the title does not explain."""
        initials = "".join(word[0] for word in words(self._title)).upper()
        return any(
            not (short in self._title or short in initials or f"({short}" in text or tag(short))
            and short not in _STATISTICS
            for short in _ABBREVIATION.findall(text)
        )

    def _foreign_score(self, sentence: Sentence) -> float:
        text = sentence.text
        if words(text)[0] in _plain_connectives() or _FOREIGN_LEANS_BACK.match(text):
            return 0
        if self.named_in(text):
            return 1.0
        anchors = sum(span.kind in ("name", "date") for span in sentence.spans)
        return 0.6 if anchors >= 3 else 0


def is_whole(text: str) -> bool:
    """Whether it is a complete, undamaged statement with enough words to pin a fact down."""
    enough = len(words(text)) >= (10 if re.search(f"[{UNSPACED}]", text) else 6)
    balanced = text.count("(") == text.count(")") and text.count('"') % 2 == 0
    ended = text.rstrip("\"”’')」』").endswith((".", "。", "।", "۔")) or bool(
        re.search("[ก-๛]", text)
    )
    begun = (
        ENTRY.match(text) or (text[0].isalnum() and not text[0].islower()) or text[0] in '"“《「'
    )
    return enough and balanced and ended and bool(begun) and not _DAMAGED.search(text)


def _plain_connectives() -> set[str]:
    return set(words(" ".join(listed("connectives"))))


_ALSO_ENGLISH = frozenset(["sin", "dies", "dort", "este", "ella", "elle"])
_ALWAYS_KNOWN = frozenset(
    "world age end time century country public year north south east west sun earth title name "
    "beginning role area government population sea body".split()
)
_EVENTS = frozenset(
    "battle war game match film album song book show series project team club company band group "
    "election race event incident attack season tournament ship treaty case plan bill act episode "
    "campaign expedition storm novel play work system program line station school".split()
)
_STATISTICS = frozenset(
    ["CI", "OR", "SD", "HR", "RR", "BMI", "MRI", "CT", "ICU", "HIV", "II", "III"]
)
_ALIKE = [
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
