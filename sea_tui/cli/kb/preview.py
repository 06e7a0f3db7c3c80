"""`sea kb preview`."""

import argparse
import json

from sea_tui.api.previews import preview


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE", help="a file, or a folder of them")
    parser.add_argument("--limit", type=int, metavar="N", help="stop after this many passages")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    for name in ("title", "text", "category", "label"):
        parser.add_argument(f"--{name}-column", metavar="NAME", help="as for `sea index`")


def run(args: argparse.Namespace) -> None:
    found = preview(**{name: value for name, value in vars(args).items() if name != "json"})
    fields = {name: getattr(found, name) for name in ("passages", "files", "skipped")}
    print(json.dumps(fields) if args.json else found.describe())
