"""Turns bytes into text, and writes a file so that it appears whole or not at all."""

import codecs
import io
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sea_tui.errors import BadInput

DRAFT = r"\.sea-\w+\.part"  # what a process that is killed in `replacing` leaves behind

_BEYOND_ASCII = re.compile(rb"[^\x01-\x7f]")
_SAMPLE = 2048


class Undecodable(BadInput):
    """The message is the cause and the cure, without the file's name."""


def decode(data: bytes, *, prose: bool = True) -> str:
    return "".join(decode_blocks([data], prose=prose))


def decode_blocks(blocks: Iterable[bytes], *, prose: bool = True) -> Iterator[str]:
    """The text of a file, with every line ending in a plain newline.

    Only `prose` tells one legacy encoding from another; else it must be Unicode or Windows-1252.
    """
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = None
    line = 1
    try:
        for block in blocks:
            # ASCII reads the same in any encoding, so the library sees what comes after it.
            if decoder is None and (found := _BEYOND_ASCII.search(block)):
                decoder = _decoder(block[max(found.start() - _SAMPLE // 4, 0) :][:_SAMPLE], prose)
            text = newlines.decode(decoder.decode(block) if decoder else block.decode("ascii"))
            line += text.count("\n")
            yield text
        yield newlines.decode(decoder.decode(b"", final=True) if decoder else "", final=True)
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise Undecodable(
            f"line {line:,} is cut off, or is not in the encoding of the lines before it; "
            "save the file as UTF-8"
        ) from error


def _decoder(sample: bytes, prose: bool) -> codecs.IncrementalDecoder:
    import chardet

    found = chardet.detect(
        sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True
    )
    if found["encoding"] is None:
        raise Undecodable("not text in any known encoding; if it is text, save it as UTF-8")
    if not prose and not codecs.lookup(found["encoding"]).name.startswith(("utf", "cp1252")):
        raise Undecodable("its encoding cannot be told for sure; save the file as UTF-8")
    return codecs.getincrementaldecoder(found["encoding"])()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path at which to make a file or folder. If all goes well it then becomes `path`."""
    draft = path.with_name(f".sea-{os.urandom(6).hex()}.part")
    try:
        yield draft
        if draft.is_file():
            with draft.open("rb") as file:
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        elif draft.exists():
            draft.unlink()
