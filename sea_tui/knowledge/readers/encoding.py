"""Turns bytes into text."""

import codecs

from sea_tui.knowledge.documents import Unreadable

_SAMPLE = 1 << 18
_AS_WINDOWS = "sea-windows-1252"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# A file can be plain ASCII for far longer than its sample, and only then show an accent.
codecs.register_error(_AS_WINDOWS, _as_windows)


def encoding_of(head: bytes) -> tuple[str, str]:
    """The codec and the error handler for a file that begins with `head`."""
    # UTF-8 with a few stray bytes is still UTF-8, and proving it spares importing the detector.
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(head)
    stray = text.count("\ufffd") - head.count("\ufffd".encode())
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if stray * 4 <= beyond_ascii and head.count(0) * 100 <= len(head):
        return "utf-8-sig", _AS_WINDOWS
    import chardet

    if (name := chardet.detect(head, prefer_superset=True)["encoding"]) is None:
        raise Unreadable("not text, nor a document format that sea reads")
    # The same decoding serves a file that was joined from UTF-8 and Windows parts.
    return ("utf-8", _AS_WINDOWS) if codecs.lookup(name).name == "cp1252" else (name, "replace")


def decode(data: bytes) -> str:
    """`data` as text, with every line ending in a plain newline."""
    text = data.decode(*encoding_of(data[:_SAMPLE])).lstrip("\ufeff").replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n")
