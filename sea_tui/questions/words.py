"""Comparing and finding pieces of text, in any script."""

import re
import unicodedata

BLANK = "____"

# Scripts written without spaces, where a character is the nearest thing to a word.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_INDIC = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not "word" characters
_WORD = re.compile(rf"[{UNSPACED}]|\d+(?:[.,]\d+)+|(?:[^\W_{UNSPACED}]+|[{_INDIC}])+")
_ASCII_WORD = re.compile(r"[0-9]+(?:[.,][0-9]+)+|[a-z0-9]+")  # the same, several times faster
_ACCENT = re.compile("[\u0300-\u036f]")
_QUOTES = "\"'`‘’‚“”„«»"
_DASHES = "-‐‑‒–—−"
_SAME_MARK = str.maketrans(dict.fromkeys(_QUOTES, "'") | dict.fromkeys(_DASHES, "-"))
_INVISIBLE = "\u00ad\u200b\ufeff"
_UNSEEN = re.compile(rf"[\s{_INVISIBLE}]+")

FUNCTION_WORDS = frozenset(
    """a about above across after against all along also although am among an and another any are
    around as at be because been before being below between both but by can could did do does
    during each either every few for from had has have having he her here hers him his how however
    i if in including into is it its like many may me might more most much must my near neither no
    nor not of off on once one only onto or other our out over per s several shall she should since
    so some such than that the their them then there therefore these they this those though through
    throughout thus to toward towards under unless unlike until up upon us very via was we were
    what when where whereas whether which while who whom whose why will with within without would
    yet you your""".split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    """Lower-case words and numbers, without accents or punctuation."""
    text = without_accents(text).casefold()
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))


def content_words(text: str) -> set[str]:
    """The words that carry meaning, with English plurals made singular."""
    return {singular(word) for word in words(text) if word not in FUNCTION_WORDS}


def singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word[-1] == "s" and word[-2] not in "siu" else word


def spaced(text: str) -> str:
    """`words(text)` with a space around each, so that `in` tests for a whole phrase."""
    return f" {' '.join(words(text))} "


def contains(text: str, phrase: str) -> bool:
    """Whether the words of `phrase` stand together in `text`."""
    wanted = spaced(phrase)
    return bool(wanted.strip()) and wanted in spaced(text)


def locate(quote: str, text: str) -> tuple[int, int] | None:
    """Where `quote` lies in `text`, allowing only white space, quote marks and dashes to differ."""
    if quote.strip() and (at := text.find(quote)) >= 0:
        return at, at + len(quote)
    haystack, needle = (_UNSEEN.sub("", each).translate(_SAME_MARK) for each in (text, quote))
    if not needle or (at := haystack.find(needle)) < 0:
        return None
    places = [at for at, char in enumerate(text) if _visible(char)]
    return places[at], places[at + len(needle) - 1] + 1


def _visible(char: str) -> bool:
    return not char.isspace() and char not in _INVISIBLE
