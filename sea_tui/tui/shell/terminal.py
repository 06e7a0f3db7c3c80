"""Terminals that cannot show everything: no colour, sixteen colours, or no UTF-8."""

import codecs
import locale
import os
import re
import sys
import unicodedata
from functools import lru_cache

from rich.cells import split_graphemes

_LOOKALIKES = {
    "-": "⊘─╌╍┄┅┈┉╴╶╸╺╼╾‐‑‒–—―−▔⎯", "|": "│┃║╎╏┆┇┊┋╵╷╹╻▏▎▍▌▋▊▉▐▕", "=": "━═≡▅▆⏸‖",
    "#": "█▓■▇◼⬛", ":": "▒", ".": "░·▂∙", "_": "▁", "o": "○◦◌◯◇□☐▄", ",": "▃",
    "*": "●•◆★☆◉✦⚑📌", "v": "▾▼↓⌄▽▿", "^": "▴▲↑↖↗⌃△↰", ">": "▸▶►→›»❯⟶↳▷▹↪≥", "<": "◂◀◄←‹«⏎↵↩≤",
    "+": "✓✔☑", "x": "✗✘✕×☒", "%": "✂", "~": "±≈◐◪…⋯", "!": "⚠", "'": "‘’‚′", '"': "“”„″▀",
    "/": "╱⁄🔎", "\\": "╲", "p": "π", "k": "κ", "e": "✎",
}  # fmt: skip
_GLYPHS = {glyph: letter for letter, glyphs in _LOOKALIKES.items() for glyph in glyphs}
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


def wants_no_colour() -> bool:
    """By no-color.org, an empty NO_COLOR does not count."""
    return bool(os.environ.get("NO_COLOR"))


def has_few_colours() -> bool:
    if os.environ.get("COLORTERM") or not (sys.__stdout__ and sys.__stdout__.isatty()):
        return False
    term = os.environ.get("TERM", "")
    return bool(re.fullmatch(r"linux|ansi|vt\d+|screen|tmux|rxvt|xterm(-(16)?color)?", term))


def terminal_encoding() -> str:
    """What the locale says that the terminal speaks. SEA_ASCII=1 or 0 overrules it."""
    if forced := os.environ.get("SEA_ASCII"):
        return "utf-8" if forced == "0" else "ascii"
    name = locale.getencoding()
    if sys.flags.utf8_mode:  # as in the C locale or one not installed, which Python then hides
        name = os.environ.get("LC_ALL") or os.environ.get("LANG") or "utf-8"
    try:
        return codecs.lookup(name.partition("@")[0].rpartition(".")[2]).name
    except LookupError:
        return "ascii"


def narrowed(text: str, encoding: str) -> str:
    """`text` in what `encoding` can carry, cell for cell, so that every column stays in place."""
    return _BEYOND_ASCII.sub(lambda run: _narrowed_run(run[0], encoding), text)


@lru_cache(4096)
def _narrowed_run(run: str, encoding: str) -> str:
    spans, _ = split_graphemes(run)
    return "".join(_stand_in(run[start], cells, encoding) for start, _, cells in spans)


def _stand_in(character: str, cells: int, encoding: str) -> str:
    if character.isalpha() and character.encode(encoding, "ignore"):
        return character
    letter = _GLYPHS.get(character) or unicodedata.normalize("NFKD", character)[0]
    if letter.isascii():
        return letter.ljust(cells)[:cells]
    if "─" <= character <= "▟":  # corners, junctions and blocks
        return "+"
    return "*" if "⠀" <= character <= "⣿" else "?" * cells  # charts draw with Braille
