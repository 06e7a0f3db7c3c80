"""A seeded permutation that is computed, not stored, so that it suits a base of any size."""

import hashlib
from collections.abc import Iterator

_ROUNDS = 8


def permutation(size: int, seed: str, start: int = 0) -> Iterator[int]:
    """The numbers below `size` in random order, from position `start` on.

    A Feistel network permutes a power of four; applying it again until the value is in range
    permutes the range.
    """
    half = max(3, ((size - 1).bit_length() + 1) // 2)  # narrower halves shuffle unevenly
    mask = (1 << half) - 1
    key = hashlib.sha256(seed.encode()).digest()

    def scramble(value: int) -> int:
        left, right = value >> half, value & mask
        for number in range(_ROUNDS):
            digest = hashlib.blake2s(key + (right << 8 | number).to_bytes(8)).digest()
            left, right = right, left ^ (int.from_bytes(digest[:8]) & mask)
        return left << half | right

    for position in range(start, size):
        value = scramble(position)
        while value >= size:
            value = scramble(value)
        yield value
