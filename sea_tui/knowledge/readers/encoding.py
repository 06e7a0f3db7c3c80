"""Turns bytes into text."""

import codecs

from sea_tui.knowledge.documents import Unreadable

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 1 << 18
_AS_WINDOWS = "sea-windows-1252"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# A streamed file can be plain ASCII for far longer than its sample, and only then show an accent.
codecs.register_error(_AS_WINDOWS, _as_windows)


def encoding_of(head: bytes) -> tuple[str, str]:
    """The codec and the error handler for a file that begins with `head`."""
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name, "replace"
    if b"\0" not in head:
        try:
            codecs.getincrementaldecoder("utf-8")().decode(head)
            return "utf-8", _AS_WINDOWS
        except UnicodeDecodeError:
            pass
    from charset_normalizer import from_bytes

    if (best := from_bytes(head).best()) is None:
        raise Unreadable("not text in any known encoding; if it is text, save it as UTF-8")
    return best.encoding, "replace"


def decode(data: bytes) -> str:
    """`data` as text, with every line ending in a plain newline."""
    text = data.decode(*encoding_of(data[:_SAMPLE]))
    return text.replace("\r\n", "\n").replace("\r", "\n")
