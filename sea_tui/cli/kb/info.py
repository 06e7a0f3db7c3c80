"""`sea kb info`."""

import argparse
import json
from pathlib import Path

import msgspec

from sea_tui.knowledge.storage.manifest import Manifest, read_manifest
from sea_tui.plain import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    manifest = read_manifest(args.folder)
    if args.json:
        print(json.dumps(msgspec.to_builtins(manifest)))
    else:
        print(describe(args.folder, manifest, len(manifest.skipped)))


def describe(folder: Path, manifest: Manifest, listed: int) -> str:
    """The base in a few lines, with up to `listed` of its skipped files."""
    index = manifest.index
    search = f"nprobe {index.nprobe}, " if index.nprobe else ""
    search += "exact" if index.recall is None else f"recall@50 {index.recall}"
    size = f"{manifest.documents:,} documents, {manifest.passages:,} passages"
    if manifest.categories:
        size += f", {manifest.categories:,} categories"
    rows = [
        ("base", str(folder)),
        ("holds", size),
        ("embedder", f"{manifest.embedder.name} ({manifest.embedder.dimensions} dimensions)"),
        ("index", f"{index.factory} ({search})"),
    ]
    if manifest.dropped:
        rows.append(("dropped", ", ".join(f"{n:,} {why}" for why, n in manifest.dropped.items())))
    rows += [("skipped", f"{s.path}: {s.reason}") for s in manifest.skipped[:listed]]
    if (more := len(manifest.skipped) - listed) > 0:
        rows.append(("skipped", f"{more:,} more, which `sea kb info` lists"))
    return "\n".join(f"{label:9} {one_line(text)}" for label, text in rows)
