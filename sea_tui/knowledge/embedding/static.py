"""A static table: a text's vector is the sum of its tokens' rows. It needs no torch."""

import string
from array import array
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sea_tui import arrays
from sea_tui.errors import BadInput
from sea_tui.knowledge.embedder_spec import EmbedderSpec
from sea_tui.knowledge.embedding.spec import Vectors, unit_rows

ROWS, TOKENIZER = "rows.npy", "tokenizer.json"
TABLE_FILES = (ROWS, TOKENIZER)

# Rows are small 16-bit integers: their sum is fast, cannot overflow, and is the same anywhere.
LARGEST = 127
_MOST_TOKENS = 256

_LONGEST = 3000  # characters of a text that count
_WORDS_KEPT = 400_000
_LONGEST_WORD_KEPT = 40  # bytes; scripts without spaces make long words that never recur


class StaticEmbedder:
    def __init__(self, spec: EmbedderSpec, table: Path) -> None:
        self.spec = spec
        try:
            self._rows = arrays.load(table / ROWS)
            tokenizer = Tokenizer.from_file(str(table / TOKENIZER))
        except Exception as error:  # tokenizers raises nothing more specific
            raise BadInput(
                f"the embedding table {table} is damaged ({error}). Delete it and index again."
            ) from error
        self._words = _Words(tokenizer, np.asarray(self._rows.any(axis=1)).tolist())

    def embed(self, texts: Sequence[str]) -> Vectors:
        sums = np.empty((len(texts), self._rows.shape[1]), np.int16)
        for text, total in zip(texts, sums, strict=True):
            rows = self._rows.take(self._words.tokens(text[:_LONGEST])[:_MOST_TOKENS], axis=0)
            np.add.reduce(rows, axis=0, out=total)
        return unit_rows(sums.astype(np.float32))


class _Words(dict[bytes, bytes]):
    """The token ids of each word seen. The tokenizer is the slow step, so it sees a word once."""

    def __init__(self, tokenizer: Tokenizer, meaningful: list[bool]) -> None:
        self._tokenizer, self._meaningful = tokenizer, meaningful
        self._model = tokenizer.model
        before, after = string.punctuation, " " * len(string.punctuation)
        probe = tokenizer.encode(" Seagull", add_special_tokens=False).ids
        # With a lower-case vocabulary such as BERT's, a plain word needs no preparation.
        self._plain = probe == [token.id for token in self._model.tokenize("seagull")]
        if self._plain:
            before, after = before + string.ascii_uppercase, after + string.ascii_lowercase
        self._simplify = bytes.maketrans(before.encode(), after.encode())

    def tokens(self, text: str) -> NDArray[np.intc]:
        words = text.encode(errors="ignore").translate(self._simplify).split()
        return np.frombuffer(b"".join(map(self.__getitem__, words)), np.intc)

    def __missing__(self, word: bytes) -> bytes:
        if self._plain and word.isalnum():
            ids = [token.id for token in self._model.tokenize(word.decode())]
        else:
            ids = self._tokenizer.encode(f" {word.decode()}", add_special_tokens=False).ids
        tokens = array("i", filter(self._meaningful.__getitem__, ids)).tobytes()
        if len(self) >= _WORDS_KEPT:
            self.clear()
        if len(word) <= _LONGEST_WORD_KEPT:
            self[word] = tokens
        return tokens
