"""`sea kb search`."""

import argparse
import json
from pathlib import Path

from msgspec.structs import asdict

from sea_tui.errors import BadInput
from sea_tui.plain import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("query", metavar="QUERY")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="default: 10")
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def run(args: argparse.Namespace) -> None:
    if not args.query.strip():
        raise BadInput("the query is empty. Give a few words on the topic.")
    if args.limit < 1:
        raise BadInput("--limit must be at least 1.")
    from sea_tui.knowledge.base import KnowledgeBase

    with KnowledgeBase.open(args.folder) as base:
        found = base.search(args.query, min(args.limit, len(base)))
    if args.json:
        print(json.dumps([asdict(passage) | {"score": round(s, 4)} for passage, s in found]))
        return
    for passage, score in found:
        print(f"{score:.2f}  {passage.id}  {one_line(passage.title)}")
        print(f"      {one_line(passage.text)[:150]}")
