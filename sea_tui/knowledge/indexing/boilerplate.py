"""Drops the paragraphs that are not worth a question: references, notices and repeats."""

import re
from collections.abc import Sequence

from sea_tui.knowledge.documents import BlockKind
from sea_tui.knowledge.paragraphs import UNSPACED, ends_sentence, is_heading

_REFERENCE_HEADING = re.compile(
    r"[\W\d]*(?:(?:notes|sources) and )?(?:"
    r"reference(?:s|(?= ))(?: and \w+| cited| list)?|bibliography"
    r"|works cited|literature cited|further reading|external links?|see also|(?:foot|end)notes"
    r"|(?P<unsure>notes|sources|reference)|citations"
    r"|einzelnachweise|literatur(?:verzeichnis)?|weblinks|siehe auch|quellen"
    r"|(?:notes et )?références|bibliographie|liens externes|voir aussi|refer[eê]ncias"
    r"|bibliograf[ií]a|enlaces externos|véase también|ligações externas|collegamenti esterni"
    r"|примечания|литература|ссылки|参考文献|參考文獻|参考资料|外部链接|脚注|外部リンク|関連項目|각주)\W*",
    re.IGNORECASE,
)
_NAME = r"[A-ZÀ-Þ][\w'’-]++"
_CITATION = re.compile(
    rf"[↑^] |(?:\[\d{{1,3}}\] |\d{{1,3}}\. |[-*•] )?"
    rf"(?:{_NAME}, (?:[A-Z]\.[ -]?)+"
    rf"(?:,? ?(?:& |and )?{_NAME}, [A-Z]\.|,? ?et al|\(\d{{4}}\w?\)[.,:])"
    rf"|{_NAME}, {_NAME}(?: [A-Z]\.)? \((?:\w+ )?\d{{4}}\w?\)[.,:]"
    rf"|{_NAME} [A-Z]{{1,2}}, {_NAME} [A-Z]{{1,2}}[,.] .*\d{{4}} ?[;(])"
    rf"|\[\d{{1,3}}\] (?:[A-Z]\.[ -]?)+{_NAME}"
)
_CITATION_MARK = re.compile(
    r"^\[\d+\]|\bdoi\b|\bISBN\b|\barXiv\b|https?://|www\.|\bpp?\. ?\d|\b[Vv]ol\. ?\d|\bRetrieved\b"
    r"|\(\d{4}\w?\)[.,:]|[.,] (?:1[5-9]|20)\d\d\w?[.;]|\d\(\d+\)|\d: ?\d+[-–]\d"
)
_NOTICE = re.compile(
    r"(?:copyright (?:©|\(c\)|\d{4})|© ?\w|all rights reserved"
    r"|(?:this (?:web)?site|we) uses? cookies|by (?:using|continuing to use) this (?:web)?site"
    r"|this page (?:was last (?:edited|modified|updated)|(?:is )?intentionally left blank)"
    r"|text is available under the creative commons|retrieved from \W?http"
    r"|this [\w -]{0,60}article is a stub|this article (?:needs additional|does not cite)"
    r"|this e-?book is for the use of anyone|\*\*\* ?(?:start|end) of"
    r"|permission (?:is hereby granted, free of charge|to make digital or hard copies)"
    r"|the software is provided \Was is|licensed under the apache license"
    r"|this (?:e-?mail|message) and any (?:attachments|files)"
    r"|(?:skip|jump) to (?:main |the )?(?:content|navigation)"
    r"|(?:subscribe to|sign up for) our newsletter|click here to |page \d+ of \d+$"
    r"|\[(?:illustration|image|edit)\b[^\]]*\]$|(?:table of )?contents$|[\W_]+$)",
    re.IGNORECASE,
)
# Project Gutenberg's books end with some pages of licence.
_BOOK_END = re.compile(r"\*+ ?END OF TH\w+ PROJECT GUTENBERG")
_CONTENTS_ENTRY = re.compile(r"(?:\. ?){5} ?\w{1,5}$")
_QUANTITY = re.compile(r"\w: [$€£]?\d{1,3}\b|[a-z] [$€£]?\d{1,3}(?:[,.]\d+)?%? [a-z]{2}")
_LONGEST_NOTICE = 700
_SHORTEST_REPEAT = 80  # shorter lines, such as "Yes." or a heading, recur for good reasons


def not_worth_asking(paragraphs: Sequence[str], kinds: Sequence[BlockKind] = ()) -> dict[int, str]:
    """The reason for dropping each paragraph that should go. `kinds` are known from markup."""
    reasons: dict[int, str] = {}
    seen = set()
    held = None  # a heading, until what follows shows whether it heads references
    references = None
    for place, paragraph in enumerate(paragraphs):
        size, kind = len(paragraph), kinds[place] if kinds else "prose"
        could_head = size < 40 and place and kind in ("heading", "prose")
        if could_head and (heading := _REFERENCE_HEADING.fullmatch(paragraph)):
            references, held, reasons[place] = heading, place, "reference"
            continue
        if references:
            unmarked = references["unsure"] and not _CITATION_MARK.search(paragraph)
            if kind in ("prose", "item") and not (unmarked or _states_something(paragraph)):
                reasons[place] = "reference"
                held = place if kind == "prose" and is_heading(paragraph) and size < 50 else None
                continue
            references = None
            if held is not None and kind != "heading":
                del reasons[held]
        if kind in ("code", "row") or not paragraph:
            continue
        if paragraph[0] == "*" and _BOOK_END.match(paragraph):
            return reasons | dict.fromkeys(range(place, len(paragraphs)), "boilerplate")
        if _CITATION.match(paragraph):
            reasons[place] = "reference"
        elif (size < _LONGEST_NOTICE and _is_notice(paragraph)) or (
            "™" in paragraph and "Gutenberg™" in paragraph
        ):
            reasons[place] = "boilerplate"
        elif size >= _SHORTEST_REPEAT and paragraph in seen and not kinds:
            reasons[place] = "duplicate"  # under headings, the same words may hold of another thing
        else:
            seen.add(paragraph)
    return reasons


def _states_something(paragraph: str) -> bool:
    """Whether a paragraph under a heading such as "See also" is a fact, and no reference."""
    if _is_prose(paragraph):
        return True
    words = paragraph.split()
    capitals = sum(word[0].isupper() for word in words)
    return (
        capitals <= 2 and bool(_QUANTITY.search(paragraph)) and not _CITATION_MARK.search(paragraph)
    )


def _is_notice(paragraph: str) -> bool:
    return bool(
        _NOTICE.match(paragraph)
        or (len(paragraph) < 160 and "ights reserved" in paragraph.lower())
        or (paragraph[-1] != "." and _CONTENTS_ENTRY.search(paragraph[-20:]))
    )


def _is_prose(paragraph: str) -> bool:
    """Whether a paragraph under a heading such as "References" is running text after all."""
    if not ends_sentence(paragraph.rstrip(":") + "." * paragraph.endswith(":")):
        return False
    if len(_CITATION_MARK.findall(paragraph)) > len(paragraph) // 500:
        return False
    if UNSPACED.search(paragraph):
        return len(paragraph) >= 40
    words = paragraph.split()
    return len(words) >= 8 and sum(word[0].isupper() for word in words) < 0.5 * len(words)
