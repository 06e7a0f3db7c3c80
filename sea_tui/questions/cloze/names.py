"""Finds proper names, and tells what sort of thing each one names."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sea_tui.questions.cloze.lexicon import family, institution, is_common, listed, tag
from sea_tui.questions.cloze.spans import Span, word_after, word_before
from sea_tui.questions.words import FUNCTION_WORDS

_CAPITAL = "[" + "".join(c for c in map(chr, range(0x1F00)) if c.isupper() and c.isalpha()) + "]"
_AFTER_CAPITAL = (
    rf"(?:\.(?:{_CAPITAL}\.)*|(?:(?<=S)t|(?<=D)r|(?<=M)rs?|(?<=P)rof)\."
    r"|\w*(?:(?:-|['’](?!s\b))\w+)*)"
)
_JOINT = (
    r"(?: (?:of the|of|for|de la|de|del|della|di|da|do|du|van der|van|von|der|la|le|bin|al"
    r"|upon|&))?"
)
# It looks behind only once it has a capital, which lets the search skip quickly over the rest.
NAME = re.compile(
    rf"{_CAPITAL}(?<![\w.'’-].){_AFTER_CAPITAL}"
    rf"(?:{_JOINT} {_CAPITAL}{_AFTER_CAPITAL}){{0,7}}(?![\w(]|\.\w)"
)
_QUOTED = re.compile('["“„«《「『]')
_WORK = re.compile(
    rf"(?<![^\s(])[\"“„«]({_CAPITAL}[^\"“”«»,;]{{2,45}}?)[,.]?[\"”“»](?!\w)"
    r"|[《「『]([^《》「」『』]{2,20})[》」』]"
)
_WORKS = {
    "song": "song single track hit",
    "album": "album ep mixtape",
    "film": "film movie documentary thriller comedy",
    "series": "series show programme program sitcom drama opera",
    "book": "book novel memoir poem story essay collection novella",
    "play": "play musical",
    "paper": "magazine newspaper journal",
}
_WORK_SORT = {noun: sort for sort, nouns in _WORKS.items() for noun in nouns.split()}
_ROLE = re.compile(
    r"(?:\b(?:directed|written|produced|designed|composed|described|founded|created|painted|coached"
    r"|succeeded|preceded|illustrated|edited|hosted|discovered|invented) by|\b(?:director|writer"
    r"|architect|coach|manager|producer|singer|actor|author|poet|painter|composer|\w+ologist"
    r"|botanist|artist|leader|founder|president|father|brother|son|husband)) $"
)
_SETTLEMENT = re.compile(r"\b(?:(?:city|town|village|port|suburb) of|born in|died in|near) $")
_ACTS = re.compile(
    r" (?:wrote|said|argued|proposed|described|claimed|believed|married|died|discovered|showed"
    r"|suggested|published|stated|noted|observed|invented|composed|painted|scored|resigned)\b"
)
PEOPLE = ("man", "woman", "person", "surname", "monarch")
_PLACED = re.compile(r"(?i)\b(?:the|an?|in|at|from|of|to|near|on|for) $|[A-Z]\w+, $")
_GOES_ON = re.compile(r" \d{1,3}\b|-")
_PARTICIPLE = re.compile(r"-[a-z]+ed$")
_AREA_WORD = re.compile(r"(?:shire|land|ia)$")


def names(sentence: str, english: bool) -> Iterator[Span]:
    quoted = list(_WORK.finditer(sentence)) if _QUOTED.search(sentence) else []
    for work in quoted:
        part = work.lastindex or 0
        noun = word_before(sentence, work.start()).rstrip(",")
        sort = _WORK_SORT.get(noun, "") if english else work[0][0]
        if sort:
            yield Span(*work.span(part), work[part], "name", f"work {sort}", 1.0)
    for found in NAME.finditer(sentence):
        start, end = found.span()
        if quoted and any(work.start() <= start < work.end() for work in quoted):
            continue
        span = _english(sentence, start, end) if english else _foreign(sentence, start, end)
        if span:
            yield span


def person(parts: list[str]) -> str:
    """ "man" or "woman" if these words look like the full name of one, else ""."""
    if not 2 <= len(parts) <= 5 or {"of", "for", "&"} & set(parts) or parts[-1].endswith("."):
        return ""
    common = sum(is_common(part) for part in parts[1:] if len(part) > 3)
    if common > 1 or any(map(institution, parts[1:])) or family(" ".join(parts)):
        return ""
    return "man" if parts[0] in listed("men") else "woman" if parts[0] in listed("women") else ""


def _english(sentence: str, start: int, end: int) -> Span | None:
    parts = sentence[start:end].split(" ")
    while len(parts) > 1 and (
        parts[0].lower() in FUNCTION_WORDS or parts[0].rstrip(".") in listed("honorifics")
    ):
        if parts[1] == "of":
            return None
        start += len(parts.pop(0)) + 1
    text = " ".join(parts)
    group, merit = _sort(text, sentence[max(start - 30, 0) : start], sentence[end : end + 40])
    if not group or _PARTICIPLE.search(text) or _GOES_ON.match(sentence, end):
        return None
    before, after = word_before(sentence, start), word_after(sentence, end)
    if before.endswith('"'):
        return None
    if group in ("nationality", "language"):
        # "a French painter" is a fact about one person; "French troops" may be one of many.
        defining = re.search(r"\b(?:is|was) an? (?:\w+ )?$|\bfrom (?:the )?$", sentence[:start])
        merit = 0.8 * bool(defining and (before in ("a", "an") or after in ("word", "")))
    elif group == "planet":
        merit = 0.7 * bool(re.search("planet|orbit|moon", sentence))
    else:
        if before == "the" and group in PEOPLE:
            return None
        group += " the" * (before == "the")
        if tag(after) in ("NN", "NNS", "JJ") and group not in PEOPLE:
            merit = 0  # it only describes the next word: "the Ohio legislature"
    return Span(start, end, text, "name", group, merit)


@lru_cache(maxsize=50_000)
def _sort_alone(text: str, club_allowed: bool) -> tuple[str, float] | None:
    """What `_sort` gives, where the name itself settles it."""
    parts = text.split(" ")
    if known := family(text):
        return known, 0.9
    if len(parts) > 1 and re.fullmatch(r"[IVX]+", parts[1]):
        return "monarch" if len(parts) == 2 and person(parts) else "", 1.0
    if sex := person(parts):
        return sex, 1.2
    first = parts[0] in ("Lake", "Mount", "River") and institution(parts[0])
    sort = institution(_head(parts)) or first
    if sort and len(parts) > 1 and (sort != "club" or club_allowed):
        return f"a {sort}", 1.0
    if listed("regions") & set(parts) or listed("months") & set(parts) or len(text) < 3:
        return "", 0
    if text.isupper() or len(parts) > 1:
        return None
    if text.endswith(("idae", "aceae")):
        return f"taxon {text[-4:]}", 1.0
    return ("", 0) if text[0].isupper() and is_common(text) else None


def _head(parts: list[str]) -> str:
    return parts[parts.index("of") - 1] if "of" in parts else parts[-1]


def _sort(text: str, before: str, after: str) -> tuple[str, float]:
    """The name's group, and its merit as a blank. The group is "" where its sort is unclear."""
    if settled := _sort_alone(text, not before.endswith("the ")):
        return settled
    if text.isupper():
        spelled_out = (
            before.endswith(("(", "[")) or after.startswith(" (") or re.fullmatch("[IVX]+", text)
        )
        return ("", 0) if spelled_out or not text.isalpha() else ("initials", 0.35)
    parts = text.split(" ")
    rare = not any(is_common(part) for part in parts if part[0].isupper() and len(part) > 2)
    if rare and 2 <= len(parts) <= 3 and (_ROLE.search(before) or after.startswith(", who ")):
        return "person", 1.1
    within = before.endswith(("in ", "In ")) and re.match(r", [A-Z]", after)
    if rare and len(parts) <= 2 and (within or _SETTLEMENT.search(before)):
        return ("", 0) if _AREA_WORD.search(text) else ("town", 0.9)
    if rare and len(parts) <= 2 and before.endswith((" in ", " at ", "moved to ", "returned to ")):
        return "place", 0.6
    if rare and len(parts) <= 3 and not before.lower().endswith("the ") and _ACTS.match(after):
        return "person" if len(parts) > 1 else "surname", 0.6
    if len(parts) > 1 and before.endswith("the ") and not any(map(family, parts)):
        head = _head(parts)
        return (f"named {head}", 0.8) if is_common(head) else ("named", 0.4)
    if not rare or len(parts) > 2:
        return "", 0
    if len(parts) == 2:
        return ("", 0) if any(map(family, parts)) or _PLACED.search(before) else ("person", 0.5)
    if before.lower().endswith("the ") and not tag(text).startswith("JJ"):
        # Plurals are mostly peoples and parties, which overlap.
        return "" if text.endswith("s") else "named alone", 0.35
    acts = after.startswith(("'s ", "’s ")) or tag(word_after(after, 0)) == "VBD"
    return ("surname", 0.3) if acts and not _PLACED.search(before) else ("", 0)


def _foreign(sentence: str, start: int, end: int) -> Span | None:
    """Without a lexicon, names are alike if they follow the same word and are of like length."""
    parts = sentence[start:end].split(" ")
    before = word_before(sentence, start)
    if sex := person(parts):
        return Span(start, end, " ".join(parts), "name", sex, 1.0)
    if not before.isalpha() or len(parts[-1]) < 3 or len(parts) > 4:
        return None
    several = len(parts) > 1
    return Span(
        start, end, " ".join(parts), "name", f"after {before} {several}", 0.3 + 0.4 * several
    )
