"""Which pictures a terminal can draw. It is asked only once there is one to show."""

import asyncio
import codecs
import os
import re
import subprocess
import termios
from array import array
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from fcntl import ioctl
from typing import Any

WAYS = ("kitty", "sixel", "blocks", "none")

# A cell's size, the version, and last the features, which every terminal answers.
_QUESTION = "\x1b[16t\x1b[>c\x1b[c"
_VERSION = re.compile(r"\x1b\[>\d*;?(\d*);?(\d*)[\d;]*c")
_CELL, _FEATURES = re.compile(r"\x1b\[6;(\d+);(\d+)t"), re.compile(r"\x1b\[\?([\d;]*)c")
_UNFINISHED = re.compile(r"\x1b\[[?>\d;]*\Z")
_TMUX = (
    "client_termname",
    "client_termtype",
    "client_termfeatures",
    "allow-passthrough",
    "sixel_support",
)
_TMUX_CELL = "client_cell_width", "client_cell_height"


@dataclass(frozen=True)
class Graphics:
    way: str = "blocks"
    cell: tuple[int, int] = (10, 20)  # pixels
    in_tmux: bool = False


def chosen() -> str:
    """The way that SEA_PICTURES names, if any."""
    way = os.environ.get("SEA_PICTURES", "").lower()
    return way if way in WAYS else ""


class Answers:
    """Decodes a terminal's input, and takes its answers out, so that none passes for keys."""

    def __init__(self, encoding: str) -> None:
        self._decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        self._held = ""
        self._features: Future[list[str]] | None = None
        self.cell: tuple[int, int] | None = None
        self.version = (0, 0)

    def decode(self, data: bytes, final: bool = False) -> str:
        text = self._decoder.decode(data, final)
        if self._features is None or self._features.done():
            return text
        text, self._held = self._held + text, ""
        if size := _CELL.search(text):
            self.cell = int(size[2]), int(size[1])
        if version := _VERSION.search(text):
            self.version = int(version[1] or 0) - 4000, int(version[2] or 0)  # as kitty counts
        features = _FEATURES.search(text)
        text = _FEATURES.sub("", _VERSION.sub("", _CELL.sub("", text)))
        if features:
            self._features.set_result(features[1].split(";"))
        elif part := _UNFINISHED.search(text):
            text, self._held = text[: part.start()], part[0]
        return text

    async def features(self, write: Callable[[str], Any]) -> list[str]:
        """It waits as long as the terminal takes, since blocks are shown meanwhile."""
        self._features = Future()
        write(_QUESTION)
        return await asyncio.wrap_future(self._features)


async def detect(answers: Answers, write: Callable[[str], Any], descriptor: int) -> Graphics:
    if os.environ.get("TMUX"):
        return await asyncio.to_thread(_through_tmux)
    sixel = "4" in (await answers.features(write))[1:]
    kitty = _has_placeholders(os.environ.get("TERM", ""), answers.version)
    cell = _checked(answers.cell) or _checked(_cell_of(descriptor))
    # A sixel picture is drawn in pixels, and would spill over its pane on a guess.
    way = "kitty" if kitty else "sixel" if sixel and cell else "blocks"
    return Graphics(chosen() or way, cell or Graphics.cell)


def _through_tmux() -> Graphics:
    """tmux answers for itself, so it is asked about the terminal that it is shown on."""
    wanted = "\t".join(f"#{{{name}}}" for name in (*_TMUX, *_TMUX_CELL))
    with suppress(OSError, subprocess.SubprocessError, ValueError):
        command = ["tmux", "display-message", "-p", wanted]
        said = subprocess.run(command, capture_output=True, text=True, timeout=5, check=True)
        term, kind, features, passes, draws, width, height = said.stdout.rstrip("\n").split("\t")
        cell = _checked((int(width or 0), int(height or 0)))
        version = tuple(map(int, re.findall(r"\d+", kind)))  # from "kitty(0.35.2)"
        kitty = _has_placeholders(term, version) and passes not in ("0", "off")
        sixel = draws == "1" and "sixel" in features.split(",") and cell
        way = "kitty" if kitty else "sixel" if sixel else "blocks"
        return Graphics(chosen() or way, cell or Graphics.cell, in_tmux=True)
    return Graphics(chosen() or "blocks", in_tmux=True)


def _has_placeholders(term: str, version: tuple[int, ...]) -> bool:
    """Other terminals, and older kittys, know the protocol without the part that sea uses."""
    return term == "xterm-ghostty" or (term == "xterm-kitty" and version >= (0, 28))


def _cell_of(descriptor: int) -> tuple[int, int] | None:
    size = array("H", [0] * 4)
    with suppress(OSError, ZeroDivisionError):
        ioctl(descriptor, termios.TIOCGWINSZ, size)
        rows, columns, width, height = size
        return width // columns, height // rows
    return None


def _checked(cell: tuple[int, int] | None) -> tuple[int, int] | None:
    return cell if cell and 3 <= cell[0] <= cell[1] <= 128 else None
