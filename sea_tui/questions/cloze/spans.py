"""A piece of a sentence that could be blanked, or offered in place of one that is."""

import re
from typing import NamedTuple


class Span(NamedTuple):
    start: int
    end: int
    text: str
    kind: str  # name, date, number or term
    group: str  # spans of one group can stand in for each other
    merit: float  # how good a question it tends to make; 0 if it is only fit to be a distractor


_OPEN_ENDED = re.compile(
    r"\b(?:such as|includ(?:e[sd]?|ing)|like|e\.g\.|i\.e\.|examples?|instance|among|amongst"
    r"|especially|particularly|notably|as well as|also (?:known|called|spelled|referred|named)"
    r"|sometimes|alias|a\.?k\.?a|ranging|other than|unlike|similar to|compared (?:to|with)"
    r"|than|not|never|no|z\. ?B\.|beispielsweise|notamment|tels que|como|например)(?!\w)",
    re.I,
)
_AND = r"(?:and|or|nor|&|und|oder|et|ou|y|e|o|и|или|en)"
_LISTED_BEFORE = re.compile(
    rf"(?:\b{_AND} (?:(?:most|much|parts?) of |possibly |perhaps |even )?(?:the |an? )?|& "
    r"|/ ?|、)[\"“'‘]?$"
)
_LISTED_AFTER = re.compile(
    r"[\"”'’]?(?: \([^()]{1,30}\))?(?:/|、|"
    rf"(?:,[\"”]? [^,;.]{{1,28}}){{0,6}},?[\"”]? {_AND} (?P<next>\S+))"
)
_NEXT_WORD = re.compile(r"[ -]([^\W\d]+)")
_NEW_CLAUSE = re.compile(
    r"(?:was|is|were|are|has|had|have|he|she|it|they|later|then|also|became|began|won|died|went"
    r"|took|grew|made|held|\w+ed)$"
)


def one_of_several(sentence: str, start: int, end: int) -> bool:
    """Whether this is a list member, an example, an alias or negated: others would fit too."""
    if _LISTED_BEFORE.search(sentence, max(start - 12, 0), start):
        return True
    after = _LISTED_AFTER.match(sentence, end)
    if after and not _NEW_CLAUSE.match(after["next"] or "-"):
        return True
    return (
        sentence.count(";") > 1
        or sentence.count(",") > 6
        or bool(_OPEN_ENDED.search(sentence, 0, start))
    )


def word_before(sentence: str, at: int) -> str:
    before = sentence[max(at - 30, 0) : at].split()
    return before[-1].lower() if before else ""


def word_after(sentence: str, at: int) -> str:
    """The next word, unless punctuation comes first."""
    after = _NEXT_WORD.match(sentence, at, at + 30)
    return after[1] if after else ""
