"""The `<doc>` files that wikiextractor writes. Its `--json` output is JSON lines."""

import html
import re
from collections.abc import Iterator

from sea_tui.knowledge.documents import GAP, Document
from sea_tui.knowledge.readers.source import Source

_OPENING = re.compile(r'\s*<doc id="[^"]*"(?: revid="[^"]*")?(?: url="(.*?)")? title="(.*)">\s*$')
_LEFTOVER = re.compile(r"</?(?:a|templatestyles|br|ref|onlyinclude|nowiki)\b[^<>]*>|__[A-Z]+__")


def read(source: Source) -> Iterator[Document]:
    title = origin = ""
    opened = 0
    lines: list[str] = []
    for number, line in enumerate(source.lines(), 1):
        if opening := _OPENING.match(line):
            if opened:
                source.leave_out(f"line {opened}: this <doc> is never closed")
            url, title = opening[1] or "", html.unescape(opening[2])
            origin = url if url.startswith("http") else f"{source.origin}, line {number}"
            opened, lines = number, []
        elif line.strip() == "</doc>":
            if opened:
                yield Document(title, "\n\n".join(map(_paragraph, lines)), origin=origin)
            else:
                source.leave_out(f"line {number}: this </doc> has no readable opening tag")
            opened = 0
        elif opened and not line.isspace():
            lines.append(line)
    if opened:
        source.leave_out(f"line {opened}: this <doc> is never closed")


def _paragraph(line: str) -> str:
    line = re.sub(r"\bformula_\d+", GAP, line)  # the tool's stand-in for an equation
    line = _LEFTOVER.sub("", html.unescape(line)).strip().removeprefix("Section::::")
    # The tool ends each heading with a full stop, which would pass it off as a sentence.
    return line.removesuffix(".") if len(line) < 50 and line.count(" ") < 5 else line
