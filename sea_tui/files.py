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

_BEYOND_ASCII = re.compile(rb"[^\x01-\x7f]|\x1b\$")
_SAMPLE = 16_384
_UTF8_MISREAD = re.compile("â€|[ÂÃ][\xa1-\xba\xbc-\xbf]")
# The library cannot tell this from Windows-1252 in English, so it only serves to raise doubt.
_DOS = "cp850"
_CANDIDATES = (
    *("ascii", "utf-8", "utf-8-sig", "mac-roman", "koi8-r", "koi8-u", "cp866", "cp874", _DOS),
    *(f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-be", "-le")),
    *(f"cp{page}" for page in range(1250, 1259)),
    *(f"iso8859-{part}" for part in (2, 5, 7)),
    *("cp932", "euc_jis_2004", "iso2022_jp_2", "gb18030", "big5hkscs", "cp949"),
)


class Undecodable(BadInput):
    """The message is the cause and the cure, without the file's name."""


def decode(data: bytes, *, prose: bool = True) -> str:
    return "".join(decode_blocks([data], prose=prose))


def decode_blocks(blocks: Iterable[bytes], *, prose: bool = True) -> Iterator[str]:
    """The text of a file, with every line ending in a plain newline.

    Only `prose` tells one legacy encoding from another; else it must be Unicode or Windows-1252.
    """
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder, encoding = None, "utf-8"
    line = 1
    try:
        for block in blocks:
            # ASCII reads the same in any encoding, so the library sees what comes after it.
            if decoder is None and (found := _BEYOND_ASCII.search(block)):
                encoding = _encoding(block[max(found.start() - 512, 0) :][:_SAMPLE], prose)
                decoder = codecs.getincrementaldecoder(encoding)()
            text = newlines.decode(decoder.decode(block) if decoder else block.decode("ascii"))
            if not encoding.startswith("utf") and (misread := _UTF8_MISREAD.search(text)):
                raise _mixed(line + text.count("\n", 0, misread.start()))
            line += text.count("\n")
            yield text
        yield newlines.decode(decoder.decode(b"", final=True) if decoder else "", final=True)
    except UnicodeDecodeError as error:
        raise _mixed(line + error.object.count(b"\n", 0, error.start)) from error


def _encoding(sample: bytes, prose: bool) -> str:
    """The library's verdict. One that is in doubt is refused, and never replaced by a guess."""
    import chardet

    ranked = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_CANDIDATES, prefer_superset=True
    )
    odds = {codecs.lookup(r["encoding"]).name: r["confidence"] for r in ranked if r["encoding"]}
    dos = odds.pop(_DOS, 0)
    if not odds:
        raise Undecodable("not text in any known encoding; if it is text, save it as UTF-8")
    name, best = next(iter(odds.items()))
    if name.startswith("utf"):
        return name
    foreign = sample.translate(None, bytes(range(128)))
    if 3 * (len(sample) - len(sample.decode(errors="ignore").encode())) <= len(foreign) > 0:
        return "utf-8"  # but for some stray bytes, and decoding it is refused at the first of them
    close = {sample.decode(other, "ignore") for other in odds if odds[other] > 0.7 * best}
    is_western = sample.decode(name, "ignore") == sample.decode("cp1252", "replace")
    is_faint = best < 0.01 or (best < 0.1 and len(close) > 1)
    if (prose and best < 0.98 * dos) or (not is_western and (is_faint or not prose)):
        raise Undecodable("its encoding cannot be told for sure; save the file as UTF-8")
    return name


def _mixed(line: int) -> Undecodable:
    return Undecodable(
        f"line {line:,} is cut off, or is not in the encoding of the rest; save the file as UTF-8"
    )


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
