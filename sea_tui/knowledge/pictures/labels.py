"""What a base knows of each label: where its pictures lie, and where its name does."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from sea_tui import arrays
from sea_tui.audit.values import Passage
from sea_tui.knowledge.embedding import Vectors
from sea_tui.knowledge.storage.manifest import Manifest, catalog_dir, damaged

_NAMES, _VECTORS = "labels.json", "labels.npy"

_Row = tuple[str, list[str], int]


class LabelTable(NamedTuple):
    names: list[str]
    categories: list[list[str]]
    counts: list[int]  # of pictures
    looks: Vectors  # the mean of each label's pictures
    meanings: Vectors  # each label's name, embedded


def tabulate(
    passages: Sequence[Passage],
    vectors: Vectors,
    embed: Callable[[Sequence[str]], Vectors],
    earlier: LabelTable | None,
) -> LabelTable:
    rows: dict[str, list[int]] = {}
    for row, passage in enumerate(passages):
        if passage.label:
            rows.setdefault(passage.label, []).append(row)
    names = sorted(rows)
    known = dict(zip(earlier.names, earlier.meanings, strict=True)) if earlier else {}
    new = [name for name in names if name not in known]
    known.update(zip(new, embed(new), strict=True))
    shape = len(names), vectors.shape[1]
    return LabelTable(
        names,
        [sorted({passages[row].category for row in rows[name]} - {""}) for name in names],
        [len(rows[name]) for name in names],
        np.array([vectors[rows[name]].mean(axis=0) for name in names], np.float32).reshape(shape),
        np.array([known[name] for name in names], np.float32).reshape(shape),
    )


def write_labels(catalog: Path, table: LabelTable) -> None:
    rows = list(zip(table.names, table.categories, table.counts, strict=True))
    (catalog / _NAMES).write_bytes(msgspec.json.encode(rows))
    np.save(catalog / _VECTORS, np.stack([table.looks, table.meanings]))


def read_labels(folder: Path, manifest: Manifest) -> LabelTable:
    catalog = catalog_dir(folder, manifest.generation)
    try:
        rows = msgspec.json.decode((catalog / _NAMES).read_bytes(), type=list[_Row])
        looks, meanings = arrays.load(catalog / _VECTORS)
    except (OSError, ValueError, EOFError) as error:
        raise damaged(folder, error) from error
    return LabelTable(
        [row[0] for row in rows],
        [row[1] for row in rows],
        [row[2] for row in rows],
        looks,
        meanings,
    )
