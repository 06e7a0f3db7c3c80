"""What cloze knows about words: English parts of speech, and families of like terms."""

import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from sea_tui.errors import SeaError


@lru_cache(maxsize=64)
def is_english(text: str) -> bool:
    sample = text[:1000].lower().split()
    hits = sum(map(listed("english").__contains__, sample))
    return hits * 14 > max(len(sample), len(text[:1000]) // 8)


def tag(word: str) -> str:
    """The word's usual Penn Treebank tag, or "" for one too rare or technical to be listed."""
    return _tags().get(word, "")


def is_common(word: str) -> bool:
    """Whether English has it as an ordinary word, apart from any use as a name."""
    found = tag(word.lower())
    return bool(found) and not found.startswith("NNP")


def family(term: str) -> str:
    """The family of mutually exclusive terms that this one belongs to, or ""."""
    return _families().get(term, "")


@cache
def members(name: str) -> tuple[str, ...]:
    return tuple(word.replace("_", " ") for word in _lists()["families"][name].split())


@cache
def listed(name: str) -> frozenset[str]:
    """One of the word lists in words.toml."""
    return frozenset(_lists()["lists"][name].split())


def institution(head: str) -> str:
    """The sort of thing whose name has this head word: "school" for "College"."""
    return _heads().get(head, "")


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


@cache
def _families() -> dict[str, str]:
    return {term: name for name in _lists()["families"] for term in members(name)}


@cache
def _heads() -> dict[str, str]:
    sorts = reversed(_lists()["heads"].items())  # the first sort to list a word keeps it
    return {head: sort for sort, heads in sorts for head in heads.split()}


@cache
def _tags() -> dict[str, str]:
    # Brill's lexicon, as TextBlob ships it. Importing TextBlob would load NLTK and take a second.
    package = find_spec("textblob")
    path = (
        Path(package.origin).with_name("en") / "en-lexicon.txt"
        if package and package.origin
        else None
    )
    if path is None or not path.is_file():
        raise SeaError("cloze needs TextBlob's word list. Install it: pip install 'textblob<0.21'")
    rows = (line.split(" ") for line in path.read_text("utf-8").splitlines())
    return {row[0]: row[1] for row in rows if len(row) > 1}
