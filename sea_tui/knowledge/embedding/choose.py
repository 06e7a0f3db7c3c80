"""Chooses an embedder from the size and language of the text, and the hardware."""

import platform
import re
from pathlib import Path

from sea_tui.knowledge.embedder_spec import Kind
from sea_tui.knowledge.embedding.spec import ENGLISH, MULTILINGUAL

SMALL = 200_000  # characters; a full model embeds these sooner than a table is distilled

_QUICK_UP_TO = 500_000_000  # bytes; distilling a multilingual vocabulary takes longer than these
_GPU_UP_TO = 2_000_000_000  # bytes of input

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = frozenset(
    ("the", "and", "of", "to", "is", "was", "that", "with", "for", "by", "from", "are", "it", "its")
)
# Common words of languages that can be written in ASCII alone.
_FOREIGN = frozenset(
    (
        *("de", "la", "le", "les", "et", "est", "el", "los", "que", "en", "un", "una", "di", "il"),
        *("der", "die", "das", "und", "ist", "het", "een", "van", "och", "og", "ja", "yang", "dan"),
        *("na", "ya", "wa", "ang", "ng", "da", "em"),
    )
)


def choose_model(sample: str) -> str:
    """The multilingual model where a fifth or more of the sample's lines look foreign."""
    foreign = sum(len(line) for line in sample.splitlines() if _is_foreign(line))
    return MULTILINGUAL if foreign > len(sample) / 5 else ENGLISH


def _is_foreign(line: str) -> bool:
    words = _WORD.findall(line.lower())
    letters = "".join(words)
    if len(letters.encode()) > 1.5 * len(letters):  # mostly another script
        return True
    foreign = sum(word in _FOREIGN or not word.isascii() for word in words)
    return foreign > max(0.08 * len(words), 2 * sum(word in _ENGLISH for word in words))


def choose_kind(model: str, sampled: int, size: int, device: str | None) -> Kind:
    """The full model where it takes little time; otherwise a table."""
    if sampled < SMALL:
        return "full"
    accelerated = device != "cpu" if device else _has_gpu()
    if accelerated and size <= _GPU_UP_TO:
        return "full"
    return "quick" if model == MULTILINGUAL and size <= _QUICK_UP_TO else "static"


def _has_gpu() -> bool:
    """Whether torch can use an NVIDIA GPU. It is imported only where the driver shows one."""
    if platform.system() != "Linux" or not Path("/proc/driver/nvidia").exists():
        return False
    import torch

    return bool(torch.cuda.is_available())
