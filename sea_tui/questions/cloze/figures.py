"""Finds dates and numbers, and tells the exact ones from bounds, ranges and labels."""

import re
from collections.abc import Iterator

from sea_tui.questions.cloze.lexicon import is_common, listed, tag
from sea_tui.questions.cloze.spans import Span, word_after, word_before

MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
COUNTS = (
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
)  # fmt: skip
PLACES = (
    "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth",
)  # fmt: skip
MONTH = f"(?:{'|'.join(MONTHS)})"
YEAR = r"(?:1\d{3}|20\d\d)"
_FIGURE = re.compile(
    rf"(?=[\dA-Se-t])(?<![A-Za-z\d_.,/:#^+×=~–—−-])(?:(?P<date>(?:\d\d? )?{MONTH} "
    rf"(?:\d\d?, )?{YEAR})"
    rf"|(?P<day>{MONTH} \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? {MONTH})"
    r"|(?P<decade>(?:1\d|20)\d0s)|(?P<ordinal>\d{1,3}(?:st|nd|rd|th))"
    r"|(?P<number>\d{1,3}(?:[ \u00a0\u202f]\d{3})+|\d{1,12}(?:[.,]\d{1,9}){0,4})"
    rf"|\b(?P<word>{'|'.join(COUNTS + PLACES)}))"
    r"(?![A-Za-z\d_^×+]|[.,:/]\d|['’]s| ?[-–—/] ?\d|[–—])"
)
GROUPED = re.compile(r"\d{1,3}(?:([,. \u00a0\u202f])\d{3})(?:\1\d{3})*")
_BOUND = re.compile(
    r"(?:\b(?:over|under|than|least|most|up to|above|below|within|exceed\w*|excess of"
    r"|beyond|top|approached|(?:could|may|can) (?:be|reach)"
    r"|first|last|every|as \w+ as|upwards of|between|über|mehr als|bis zu|plus de|más de|более|до"
    r"|свыше)|[<>≤≥±=]|\+/-|\d ?(?:[-–—x×]|to|or|and)|超过|多于) ?(?:or )?[$£€]?$",
    re.I,
)
_BOUND_AFTER = re.compile(
    r"%? ?(?:\w+ ){0,3}(?:or (?:more|less|fewer|so|older|younger|\w+er)|and (?:over|older|above))\b"
    r"|%? (?:to|or|and|x|×) [$£€]?(?:\d|(?:two|three|four|five|six|seven|eight|ten)\b)|以上|多|余"
)
_LOOSE_DATE = re.compile(
    r"\b(?:by|before|after|around|about|circa|ca?\.|prior to|as \w+ as|least|than|vor|nach|um"
    r"|avant|après|vers|antes de|hacia|после|около)(?: the)?(?: (?:early|late|mid|end of))*"
    r"(?: the)?[ -]$|(?:circa|around|about|ca?\.) \d+ (?:to|and) $",
    re.I,
)
# "10 km (6 mi)" and "12 (40%)" spell the blank out a second time.
_RESTATED = re.compile(r"[^(),;\d]{0,22}\((?:about |approx\. )?[$£€]?\d[\d.,]* ?(?!%|[\d.,])")
_LOOSE_AFTER = re.compile(r" or\b|\?| (?:to|and) (?:the )?(?:early|mid|late)")
_AN_AMOUNT = re.compile(
    r"(?:[$£€=]|(?:\d|total|sample|population|analysis|capacity|out) of|\d{4} \() ?$"
)
_A_TIME = re.compile(r"\b(?:in|the|an?|since|until|his|her|its|their|\d{4} (?:to|and)) $", re.I)
_AN_AMOUNT_AFTER = re.compile(
    r" \([\d.]+ ?%|[万人米个名]| (?:[kmc]?m|ft|[km]?g|ml|met(?:re|er)[sn]?|feet|patients|women"
    r"|Einwohner\w*|habitante?s|человек)\b"
)
# The year in "(Lahr 1996)" is not worth knowing.
_CITATION = re.compile(r"(?:\([^()]*(?:[A-Z]\w+|al\.),? |al\.,? \(?)$")
_RULE = re.compile(
    r"\b(?:must|shall|requires?|needs?|(?:is|are) (?:required|entitled|eligible)"
    r"|(?:may|can) \w+ at most|up to [\d,.]+ ?[KMGT]i?B)\b"
)
_IN_A_SERIES = re.compile(r"\d%?(?:,|,? and|,? or) $|\) and $")
_ERAS = ("BC", "BCE", "AD", "CE")


def figures(sentence: str, english: bool) -> Iterator[Span]:
    for found in _FIGURE.finditer(sentence):
        start, end = found.span()
        text, form = found[0], found.lastgroup
        before, after = sentence[max(start - 30, 0) : start], word_after(sentence, end)
        if form == "day" or (form == "word" and not english) or not value_of(text):
            continue
        year = text.isdecimal() and _is_year(int(text), before, sentence[end:], english)
        if year or form in ("date", "decade") or after.lower() == "century" or after in _ERAS:
            group = "year" if year else "century" if after.lower() == "century" else _shape(text)
            loose = _LOOSE_DATE.search(before) or _LOOSE_AFTER.match(sentence, end)
            cited = form != "date" and _CITATION.search(sentence, 0, start)
            merit = 0 if loose or cited else 1.0 if year or form == "date" else 0.6
            yield Span(start, end, text, "date", group, merit)
        else:
            unit = "%" if sentence[end : end + 2].lstrip().startswith("%") else after.lower()
            # "Over 100 died" is true of 50 as well, but a rule has just one threshold.
            bound = _BOUND.search(before) and not _RULE.search(sentence)
            fit = _askable(sentence, start, end, english) and not bound
            merit = 0.5 if form == "word" else 0.8
            yield Span(start, end, text, "number", f"{_shape(text)} {unit}", merit * fit)


def _is_year(value: int, before: str, rest: str, english: bool) -> bool:
    if 300 <= value <= 2060 and rest.startswith(("年", "년", " году", " года")):
        return True
    if not 1000 <= value <= 2060 or _AN_AMOUNT.search(before) or _AN_AMOUNT_AFTER.match(rest):
        return False
    if re.match(r" [a-z]{1,4} \(\d[\d.,]* [a-zA-Z]", rest):
        return False  # a measure and its conversion
    after = word_after(rest, 0)
    compound = tag(after) == "NN" and tag(word_after(rest, len(after) + 1)) == "NNS"
    counted = compound or tag(after) in ("NNS", "JJ") or (not tag(after) and after.endswith("s"))
    return not (english and after.islower() and counted and not _A_TIME.search(before))


def _askable(sentence: str, start: int, end: int, english: bool) -> bool:
    """Whether the number measures something that the sentence names."""
    text, rest = sentence[start:end], sentence[end:]
    before, after = word_before(sentence, start), word_after(sentence, end)
    if _BOUND_AFTER.match(rest) or _RESTATED.match(rest) or before in listed("labels"):
        return False
    if sentence.count("(", 0, start) > sentence.count(")", 0, start) or rest[:1] == ")":
        return False
    if re.match(r"%? ?(?:CI|confidence)|%?, \d", rest) or text == "1":
        return False
    if _IN_A_SERIES.search(sentence, max(start - 16, 0), start):
        return False
    # In a row of figures, the words rarely say which is which.
    outside = re.sub(r"\([^()]*\)", "", sentence)
    if " vs" in outside or " cf." in outside or len(re.findall(r"\d[\d.,]*", outside)) > 6:
        return False
    if not english:
        return sentence[end : end + 1] != "." or end == len(sentence) - 1
    if start > 3 and re.search(r"\b[A-Z][\w.]* $", sentence[2:start]):
        return False  # part of a name: "Apollo 11"
    if text in PLACES:
        return before in ("finished", "placed", "ranked") or (
            before in ("the", "his", "her", "their", "its") and after in listed("ranked")
        )
    if text in COUNTS:
        plural = any(tag(word.strip(".,;")) == "NNS" for word in rest.split()[:3])
        vague = after in ("of", "other", "more", "main", "major", "different", "thirds", "quarters")
        vague |= after in ("hundred", "thousand") or before in ("hundred", "thousand")
        return plural and not vague and before not in ("the", "these", "all", "and", "or", "about")
    if after[:1].isupper() and is_common(after) and before not in ("of", "with", "had"):
        return False  # an address, or part of a name
    if re.search(r"(?:between|\d ?(?:[-–—x×]|to|or)) ?[$£€]?$", sentence[:start]):
        return False  # one end of a range
    if text[-1].isalpha() and after in ("day", "anniversary"):
        return False
    return (
        after not in listed("months")
        and after != "tuple"
        and bool(
            after
            or sentence[end : end + 1] in "%°"
            or before in ("of", "was", "is", "number", "no.", "at", "aged", "age")
            or sentence[:start].endswith("defaults to ")
        )
    )


def _shape(text: str) -> str:
    """Its format, so that a distractor does not stand out: "9,999", "9.99" or "9 M 9999"."""
    if text in COUNTS or text in PLACES:
        return "count" if text in COUNTS else "place"
    text = re.sub(r"(?<=\d)(?:st|nd|rd)", "th", re.sub(MONTH, "M", text))
    return re.sub(r"(?<![.,\d])\d+", "9", re.sub(r"\d", "0", text))


def value_of(text: str) -> float:
    """A number's value, or a date's year. 0 for what cannot be varied, such as "3.11.2"."""
    if text in COUNTS or text in PLACES:
        return 2 + (COUNTS if text in COUNTS else PLACES).index(text)
    if re.search(MONTH, text):
        return int(text[-4:])
    digits = text.rstrip("stndrh")
    if GROUPED.fullmatch(digits) and digits[0] != "0":
        return int(re.sub(r"\D", "", digits))
    plain = re.fullmatch(r"(?!0\d)\d+(?:[.,]\d+)?", digits)
    return float(digits.replace(",", ".")) if plain else 0
