"""Drops the paragraphs that are not worth a question: references, notices and repeats."""

import re
from collections import Counter

from sea_tui.knowledge.indexing.paragraphs import UNSPACED, ends_sentence, is_heading

_REFERENCE_HEADING = re.compile(
    r"[\W\d]*(?:(?:notes|sources) and )?(?:references?(?: and \w+| cited| list)?|bibliography"
    r"|works cited|literature cited|further reading|external links?|see also|(?:foot|end)notes"
    r"|(?P<unsure>notes|sources)|citations"
    r"|einzelnachweise|literatur(?:verzeichnis)?|weblinks|siehe auch|quellen"
    r"|(?:notes et )?références|bibliographie|liens externes|voir aussi|refer[eê]ncias"
    r"|bibliograf[ií]a|enlaces externos|véase también|ligações externas|collegamenti esterni"
    r"|примечания|литература|ссылки|参考文献|參考文獻|参考资料|外部链接|脚注|外部リンク|関連項目|각주)\W*",
    re.IGNORECASE,
)
_NAME = r"[A-ZÀ-Þ][\w'’-]+"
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
_LONGEST_NOTICE = 700
_SHORTEST_REPEAT = 80  # shorter lines, such as "Yes." or a heading, recur for good reasons


def worth_asking(paragraphs: list[str], dropped: Counter[str]) -> list[str]:
    """The paragraphs to keep. The others are counted in `dropped`, by reason."""
    kept: list[str] = []
    seen = set()
    held = ""  # a heading, until what follows shows whether it heads references
    references = None
    for place, paragraph in enumerate(paragraphs):
        size = len(paragraph)
        if size < 40 and kept and (heading := _REFERENCE_HEADING.fullmatch(paragraph)):
            references, held = heading, paragraph
            continue
        if references:
            unmarked = references["unsure"] and not _CITATION_MARK.search(paragraph)
            if not (unmarked or _is_prose(paragraph)):
                dropped["reference"] += 1
                held = paragraph if is_heading(paragraph) and size < 50 else ""
                continue
            references = None
            if held:
                kept.append(held)
        if paragraph[0] == "*" and _BOOK_END.match(paragraph):
            dropped["boilerplate"] += len(paragraphs) - place
            break
        if _CITATION.match(paragraph):
            dropped["reference"] += 1
        elif (size < _LONGEST_NOTICE and _is_notice(paragraph)) or "Gutenberg™" in paragraph:
            dropped["boilerplate"] += 1
        elif size >= _SHORTEST_REPEAT and paragraph in seen:
            dropped["duplicate"] += 1
        else:
            seen.add(paragraph)
            kept.append(paragraph)
    return kept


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
