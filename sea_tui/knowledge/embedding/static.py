"""A static table: a text's vector is the sum of its tokens' rows. It needs no torch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from sea_tui.errors import BadInput
from sea_tui.knowledge.embedding.spec import Vectors, unit_rows
from sea_tui.knowledge.manifest import EmbedderSpec

ROWS, TOKENIZER = "rows.npy", "tokenizer.json"
TABLE_FILES = (ROWS, TOKENIZER)

_LONGEST = 4000  # characters of a text that count
_WORDS_KEPT = 500_000
_BATCH = 1024


class StaticEmbedder:
    def __init__(self, spec: EmbedderSpec, table: Path) -> None:
        self.spec = spec
        try:
            self._rows = np.asarray(np.load(table / ROWS, mmap_mode="r"))
            self._tokenizer = Tokenizer.from_file(str(table / TOKENIZER))
        except Exception as error:  # tokenizers raises nothing more specific
            raise BadInput(
                f"the embedding table {table} is damaged ({error}). Delete it and index again."
            ) from error
        self._tokens: dict[str, bytes] = {}

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = np.empty((len(texts), self._rows.shape[1]), np.float32)
        for start in range(0, len(texts), _BATCH):
            batch = [text[:_LONGEST].split() for text in texts[start : start + _BATCH]]
            tokens_of = self._tokenize(batch).__getitem__
            for row, words in enumerate(batch, start):
                tokens = np.frombuffer(b"".join(map(tokens_of, words)), np.int32)
                self._rows.take(tokens, axis=0).sum(axis=0, out=vectors[row])
        return unit_rows(vectors)

    def _tokenize(self, batch: list[list[str]]) -> dict[str, bytes]:
        """Each word's token ids. The tokenizer is the slow step, so it sees a word only once."""
        if len(self._tokens) > _WORDS_KEPT:
            self._tokens = {}  # replaced, not cleared: another thread may be reading it
        known = self._tokens
        new = list(set().union(*batch).difference(known))
        # A lone surrogate, as from a command line, would make the tokenizer raise.
        encodable = [word.encode(errors="ignore").decode() for word in new]
        encodings = self._tokenizer.encode_batch_fast(encodable, add_special_tokens=False)
        for word, encoding in zip(new, encodings, strict=True):
            known[word] = np.array(encoding.ids, np.int32).tobytes()
        return known
