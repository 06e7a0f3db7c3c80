"""The unit of indexing: a run of one file's documents, split and embedded.

A part is named by a hash of its documents and is the same wherever it is made. That one fact
gives resuming, updating and building on a cluster.
"""

import hashlib

import numpy as np
from msgspec import Struct

from sea_tui.audit.values import Passage

STORED = np.dtype("<f2")  # vectors on disk
HASH = np.dtype("<u8")
COUNT = np.dtype("<u4")


class FileText(Struct, array_like=True):
    """A run of a part's passages that came from one file, and the characters lost around them."""

    file: str
    passages: int
    lost: dict[str, int]


class Table(Struct, frozen=True):
    """What a part holds. The bytes are arrays."""

    contents: bytes  # HASH for each document
    counts: bytes  # COUNT of each document's passages
    categories: list[str]
    lengths: bytes  # COUNT of bytes in each passage's record
    ids: bytes  # HASH of each passage's id
    dropped: dict[str, int]
    sizes: bytes = b""  # COUNT of characters in each passage; this and `files` since format 2
    files: list[FileText] = []


class Part(Struct, frozen=True):
    key: str
    records: bytes  # each passage as MessagePack, followed by its vector where those are stored
    vectors: bytes  # each document's
    table: Table
    embedded: int  # documents whose vectors were computed, not reused


def hash64(data: bytes) -> int:
    return int.from_bytes(hashlib.sha256(data).digest()[:8], "little")


def embedded_text(passage: Passage) -> str:
    return f"{passage.title}. {passage.text}"
