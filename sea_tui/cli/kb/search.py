"""`sea kb search`."""

import argparse
import json

from sea_tui.api.bases import open_base
from sea_tui.plain import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR")
    parser.add_argument("query", metavar="QUERY")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="default: 10")
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def run(args: argparse.Namespace) -> None:
    found = open_base(args.folder).search(args.query, args.limit)
    if args.json:
        print(json.dumps(found))
        return
    for passage in found:
        print(f"{passage['score']:.2f}  {passage['id']}  {one_line(passage['title'])}")
        print(f"      {one_line(passage['text'])[:150]}")
