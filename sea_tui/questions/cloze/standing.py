"""Decides whether a sentence stands alone for a reader who knows only the title."""

import re
from collections.abc import Iterator

from sea_tui.questions.cloze.code import entry
from sea_tui.questions.cloze.lexicon import family, is_common, listed, tag
from sea_tui.questions.cloze.names import NAME
from sea_tui.questions.cloze.sentences import LONGEST, Sentence, sentences
from sea_tui.questions.cloze.topic import Topic
from sea_tui.questions.words import UNSPACED, singular, words

UNPLACED = 0.1  # the standing of a sentence that only its own wording identifies
_WITH_CONTEXT = 0.45  # the standing of a sentence that is shown after those it leans on

# Gaps left where markup or a measurement was removed, and what is not a plain statement.
_DAMAGED = re.compile(
    r"^\d{1,3}, | [,.;)](?: |$)|\( ?[,;)]|,,|[{}|�^]|____|https?:|\.\.|…|\[(?:citation|\d)"
    r"|, (?:long|wide)[,. ]"
    r"| (?:of|about|approximately|is|was|to|at|and|some|over|around|by|from|than|an?|the) "
    r"(?:(?:long|wide|tall|high|deep|thick)(?:[,.]| and\b| with\b)|in (?:length|diameter|height)\b)"
    r"| (?:of|about|approximately|at|and|the|an?|than)(?:[,.](?: |$)| (?:and|of) )"
    r"| (?:located|lies|about|approximately) (?:from|above|away)\b"
)
# Dropping one of these leaves the same statement.
_SPARE_OPENING = re.compile(
    r"(?:However|Moreover|Furthermore|Additionally|In addition|Also|Thus|Therefore|Hence|Indeed"
    r"|Nevertheless|Nonetheless|In fact|Meanwhile|Similarly|Likewise|Finally|Eventually|Later"
    r"|Subsequently|Consequently|As a result|In contrast|By contrast|Conversely|Accordingly"
    r"|On the other hand|Interestingly|For example|For instance), |(?:But|Then(?= in)|Note that) "
)
_LEANS_BACK = re.compile(
    r"\b(?:however|the (?:latter|former(?! \w)|same|others?|rest|remaining|above|two|three)"
    r"|(?:that|the (?:following|next|previous|preceding)) (?:year|month|week|day|season|time"
    r"|period|night|morning|summer|winter|decade)|(?:years?|months?|weeks?|days?) (?:later|earlier)"
    r"|another|instead(?! of)|as follows|the following|(?:see|shown|described|stated) "
    r"(?:above|below)"
    r"|(?:both|either|each|two|three|all) (?:of the )?(?:groups?|arms)|groups? (?:[a-d1-4]|i+)"
    r"|(?:first|second|third) group|both times|below(?=[,.])|of that"
    r"|figure \d|table \d|such(?! as)|(?:all|both|many|some|most|none|each) (?:were|are|was|had))\b"
    r"|^(?:as a result|in (?:addition|contrast|turn|response|return|particular|comparison)"
    r"|at the time|after that|there(?! (?:is|are|was|were|ha[sv])\w*\b)"
    r"|the (?:first|second|third|last) (?:is|was)|different|similar)\b"
)
_FOREIGN_LEANS_BACK = re.compile(
    r"[他她它这此该其但彼翌그]|然而|同年|[こそ][のれ]|しかし|また|이는"
)
_DEMONSTRATIVE = re.compile(
    r"\b(?:this|these|those(?! (?:who|with|of|that|in|without)\b))\b(?: (\w+))?(?: (\w+))?"
)
_PRONOUN = re.compile(
    r"\b(?:(?P<person>s?he|his|her|him)|(?P<thing>its?|they|their|them)|(?P<writer>we|our|my|me))\b"
)
_EMPTY_IT = re.compile(r"it (?:is|was|has been) (?:\w+ ){1,2}(?:that|to) ")
_DEFINITE = re.compile(r"\bthe ((?:[a-z-]+ ){0,2}?[a-z-]+)(?=[,.;'’]| (\S+))", re.I)
_OPENER = re.compile(
    r"(?:In|On|From|After|During|By|At|Since|Between|As|Following|Born)\b[^,]{2,60}(?:, \d{4})?, "
    r"|(?:In|On) (?:\w+ ){0,2}\d{4} "
)
_ABBREVIATION = re.compile(r"\b[A-Z]{2,6}(?=s?\b)")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def stems(text: str, topic: Topic) -> Iterator[tuple[Sentence, int, float]]:
    """Each sentence that can be asked, where its stem must start, and how well that stands."""
    start = None  # of the latest sentence that stood alone
    on_topic = topic.opens_here or topic.is_person  # whether the topic is the running subject
    for sentence in sentences(text):
        spare = _SPARE_OPENING.match(sentence.text)
        skip = spare.end() if spare else 0
        own = Sentence(sentence.start + skip, sentence.text[skip:])
        if not _is_whole(sentence.text, own.text):
            start = None
        else:
            score = _english(own, text, topic, on_topic) if topic.english else _foreign(own, topic)
            start = own.start if score > UNPLACED else start
            stem = "\n" if start is None else text[start : own.end]
            fits = len(stem) <= LONGEST and "\n" not in stem
            if (
                start is not None
                and fits
                and not (topic.is_study and _unexplained(stem, topic.title))
            ):
                yield sentence, start, score if start == own.start else _WITH_CONTEXT
            elif score and len(own.text) <= LONGEST:
                yield sentence, own.start, score
        on_topic = _is_about_topic(own.text, topic, on_topic)


def _is_whole(sentence: str, own: str) -> bool:
    """Whether it is a complete, undamaged statement with enough words to pin a fact down."""
    enough = len(words(own)) >= (10 if _UNSPACED.search(own) else 5)
    balanced = own.count("(") == own.count(")") and own.count('"') % 2 == 0
    ended = own.rstrip("\"”’')」』").endswith((".", "。", "।", "۔")) or re.search("[ก-๛]", own)
    begun = sentence[0].isalnum() or sentence[0] in "\"'“《「"
    return enough and balanced and bool(ended) and begun and not _DAMAGED.search(own)


def _is_about_topic(text: str, topic: Topic, so_far: bool) -> bool:
    opener = _OPENER.match(text)
    subject = " ".join(text[opener.end() if opener else 0 :].split()[:4])
    if re.match(
        r"(?i)h(?:is|er) (?:father|mother|son|daughter|wife|husband|brother|sister)", subject
    ):
        return False
    if _PRONOUN.match(subject.lower()):
        return so_far
    name = NAME.match(subject)
    if name and not is_common(name[0]):
        head = name[0]
    else:
        head = re.split(r" (?:is|was|of|ha[sd]|\w+ed)\b|['’]s ", subject)[0]
    if topic.named_in(head) or singular(head.rpartition(" ")[2]) in topic.nouns:
        return True
    # A sentence about a thing does not change who "she" is.
    return topic.is_person and (so_far or topic.named_in(text)) and not _names(head)


def _english(sentence: Sentence, passage: str, topic: Topic, on_topic: bool) -> float:
    text = sentence.text
    lower = text.lower()
    if entry(text):
        return 1.0
    if words(text)[0] in listed("connectives") or _LEANS_BACK.search(lower):
        return 0
    tags = {tag(word) or "VB" * word.endswith(("ed", "s")) for word in words(text)}
    if not any(each.startswith(("VB", "MD", "NNS")) for each in tags):
        return 0  # a caption or a fragment
    named = topic.named_in(text)
    for pointer in _DEMONSTRATIVE.finditer(lower):
        if not {singular(word or "") for word in pointer.groups()} & topic.nouns:
            return 0
        named = True
    for pronoun in _PRONOUN.finditer(lower):
        if pronoun["writer"]:
            if not topic.is_study:
                return 0
        elif not _has_antecedent(pronoun, text, topic):
            if not on_topic or bool(pronoun["person"]) != topic.is_person or topic.is_study:
                return 0
            named = True
    if topic.is_study:
        return 0 if _unexplained(text, topic.title) else 1.0
    for definite in _DEFINITE.finditer(text):
        noun = singular(definite[1].rpartition(" ")[2])
        if noun in topic.nouns or (noun in listed("attributes") and topic.opens_here):
            named = True
        elif _points_back(definite, passage[: sentence.start], topic):
            return 0
    if named:
        return 1.0
    anchors = len(_names(text)) + bool(re.search(r"\d{4}", text))
    if anchors >= 3 or (anchors == 2 and topic.opens_here):
        return 0.7
    if any(entry(each.text) for each in sentences(passage)):
        return 0  # it is about one of the things defined here, and does not say which
    # A timeless statement needs no names to place it.
    if "VBD" not in tags and tags & {"VBZ", "VBP", "MD"} and len(text) > 40:
        return 0.5
    return UNPLACED if len(text) > 90 else 0


def _names(text: str) -> set[str]:
    found = {name[0] for name in NAME.finditer(text) if name.start() or not is_common(name[0])}
    return found - listed("months")


def _has_antecedent(pronoun: re.Match[str], text: str, topic: Topic) -> bool:
    earlier = text[: pronoun.start()]
    opener = _OPENER.match(text)
    if opener and not topic.named_in(opener[0]):
        earlier = earlier[opener.end() :]
    if not pronoun["person"]:
        return len(earlier.split()) > 2 or bool(_EMPTY_IT.match(pronoun.string, pronoun.start()))
    if topic.is_person:
        return topic.named_in(text if pronoun[0] in ("his", "her") else earlier)
    earlier = re.sub(r"\b(?:[Ii]n|[Aa]t|the)(?: [A-Z]\w*,?)+", "", earlier)  # places and things
    return any(not is_common(name) and not family(name) for name in _names(earlier))


def _points_back(definite: re.Match[str], earlier: str, topic: Topic) -> bool:
    """Whether "the battle" means one that only an earlier sentence identifies."""
    noun, after, text = definite[1].rpartition(" ")[2], definite[2] or "", definite.string
    specified = after in ("of", "that", "which", "who", "between") or (
        not after[:1].islower() and after
    )
    if (
        specified
        or not noun.islower()
        or tag(noun) not in ("NN", "NNS")
        or tag(after) in ("NN", "NNS")
    ):
        return False
    if noun in text[: definite.start()] or noun in listed("always_known"):
        return False
    if noun in listed("particulars"):
        return not text.startswith((', "', ", “"), definite.end())
    opener = _OPENER.match(text)
    subject = definite.start() == (opener.end() if opener else 0)
    loose = subject and not topic.opens_here
    introduced = re.search(rf"\b{noun}\b" if loose else rf"\ban? (?:\S+ ){{0,2}}{noun}\b", earlier)
    return bool(introduced) or (loose and not topic.named_in(text))


def _unexplained(text: str, title: str) -> bool:
    """Whether it uses an abbreviation of the study's own, which the title does not explain."""
    initials = "".join(word[0] for word in words(title)).upper()
    return any(
        not (short in title or short in initials or f"({short}" in text or short in listed("short"))
        for short in _ABBREVIATION.findall(text)
    )


def _foreign(sentence: Sentence, topic: Topic) -> float:
    text = sentence.text
    first = text.split()[0].strip(",").lower()
    if first in listed("foreign_connectives") or _FOREIGN_LEANS_BACK.match(text):
        return 0
    if topic.named_in(text):
        return 1.0
    anchors = len(_names(text)) + len(re.findall(r"\d{4}|[《「]", text))
    return 0.5 if anchors >= (1 if _UNSPACED.search(text) else 3) else UNPLACED
