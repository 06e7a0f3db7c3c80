"""Makes outside text safe to show in a terminal."""

import re

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
# Controls other than tab and newline, bidi controls, and lone surrogates.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def plain(text: str) -> str:
    """`text` without escape sequences, control or bidi characters. Newlines stay."""
    return _UNPRINTABLE.sub("", _ESCAPE_SEQUENCE.sub("", text)).replace("\t", " ")


def one_line(text: str) -> str:
    """`plain(text)` with its white space collapsed."""
    return " ".join(plain(text).split())


def is_utf8(text: str) -> bool:
    """False for an argument or a file's name that holds bytes which Python could not decode."""
    return text.isascii() or not re.search("[\ud800-\udfff]", text)


def for_xml(text: str) -> str:
    """`plain(text)` without the two other characters that XML forbids."""
    return plain(text).replace("\ufffe", "").replace("\uffff", "")
