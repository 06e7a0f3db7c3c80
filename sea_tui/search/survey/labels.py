"""What sets of units have in common that can be put in words: a word, a category or a folder."""

import string
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, chain, count
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sea_tui.audit.values import Passage
from sea_tui.questions.words import FUNCTION_WORDS, singular

Indices = NDArray[np.intp]

Kind = Literal["word", "headword", "category", "folder", "document", "label"]

_OF_TEXT: tuple[Kind, ...] = ("word", "headword", "category", "folder")
_OF_PICTURES: tuple[Kind, ...] = ("word", "category", "label")

# What a text is about, it says early. A headword is in its title or its first sentence or two,
# and is taken as written, so it marks out a narrower region.
_REACH: dict[Kind, int] = {"word": 600, "headword": 240}  # characters
_FEWEST = 4  # units
_WIDEST_WORD, _WIDEST_TAG = 0.25, 0.6  # shares of the frame
_MARKS = (string.punctuation + string.digits).encode()
_TO_SPACES = bytes.maketrans(_MARKS, b" " * len(_MARKS))


class Label(NamedTuple):
    kind: Kind
    value: str

    @property
    def is_word(self) -> bool:
        return self.kind in _REACH


def _tokens(passage: Passage, kind: Kind) -> Iterable[bytes]:
    if kind in _REACH:
        text = f"{passage.title} {passage.text[: _REACH[kind]]}".lower()
        return text.encode(errors="ignore").translate(_TO_SPACES).split()
    if kind == "label":
        return [passage.label.encode()]
    if kind == "category" and passage.picture:  # and each category above it
        return accumulate(passage.category.encode().split(b"/"), lambda *two: b"/".join(two))
    if kind == "folder":
        return accumulate(part + b"/" for part in passage.origin.encode().split(b"/")[:-1])
    return [(passage.category if kind == "category" else passage.document).encode()]


def _value(token: bytes, kind: Kind) -> str:
    """Empty if the token labels nothing."""
    if kind not in _REACH:
        return token.decode()
    word = token.decode().strip("“”‘’«»—–…").removesuffix("’s")
    if len(word) < 3 or word in FUNCTION_WORDS:
        return ""
    return word if kind == "headword" else singular(word)


class _Reader:
    """Gathers the labels of one kind, a unit at a time."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._numbers: dict[bytes, int] = defaultdict(count().__next__)
        self._columns, self._starts = array("i"), [0]

    def read(self, face: Passage) -> None:
        self._columns.fromlist(list(map(self._numbers.__getitem__, _tokens(face, self._kind))))
        self._starts.append(len(self._columns))

    def labels(self) -> tuple[list[Label], sparse.csr_array]:
        """Those worth keeping, and a row of units for each."""
        kind, units = self._kind, len(self._starts) - 1
        uses = np.bincount(self._columns, minlength=len(self._numbers)).tolist()
        meant = [_value(token, kind) if uses[n] > 1 else "" for token, n in self._numbers.items()]
        values = ["", *sorted(set(meant) - {""})]
        places = {value: place for place, value in enumerate(values)}
        columns = np.array([places[each] for each in meant], np.int32)[np.asarray(self._columns)]
        shape = units, len(values)
        held = sparse.csr_array((np.ones(len(columns), bool), columns, self._starts), shape).tocsc()
        held.sum_duplicates()
        sizes, widest = np.diff(held.indptr), _WIDEST_WORD if kind in _REACH else _WIDEST_TAG
        kept = 1 + np.flatnonzero(((sizes >= _FEWEST) & (sizes <= widest * units))[1:])
        return [Label(kind, values[place]) for place in kept], held[:, kept].T


class Labels:
    """Those that several units share. `pages` adds each unit's document, for units within one."""

    def __init__(self, faces: Iterable[Passage], *, pages: bool, pictures: bool = False) -> None:
        of_text: tuple[Kind, ...] = (*_OF_TEXT, "document") if pages else _OF_TEXT
        self._kinds = _OF_PICTURES if pictures else of_text
        readers = [_Reader(kind) for kind in self._kinds]
        for face in faces:
            for reader in readers:
                reader.read(face)
        labels, rows = zip(*(reader.labels() for reader in readers), strict=True)
        self.all: list[Label] = list(chain(*labels))
        self.matrix = sparse.vstack(rows, "csr", np.float32)  # labels by units
        self.by_unit = self.matrix.T.tocsr()
        self.sizes: Indices = np.diff(self.matrix.indptr).astype(np.intp)
        self._places = {label: place for place, label in enumerate(self.all)}

    def place(self, label: Label) -> int | None:
        return self._places.get(label)

    def units(self, label: int) -> Indices:
        return _row(self.matrix, label)

    def of_unit(self, unit: int) -> Indices:
        return _row(self.by_unit, unit)

    def of_passage(self, passage: Passage) -> Indices:
        found = {
            self.place(Label(kind, _value(token, kind)))
            for kind in self._kinds
            for token in _tokens(passage, kind)
        }
        return np.array(sorted(each for each in found if each is not None), np.intp)

    def counts(self, units: Indices) -> Indices:
        """How many of `units` have each label."""
        return np.bincount(self.by_unit[units].indices, minlength=len(self.all))


def _row(matrix: sparse.csr_array, row: int) -> Indices:
    return np.asarray(matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]], np.intp)
