"""`sea kb dump`."""

import argparse
import json
from pathlib import Path

from msgspec.structs import asdict


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")


def run(args: argparse.Namespace) -> None:
    from sea_tui.knowledge.base import KnowledgeBase

    with KnowledgeBase.open(args.folder) as base:
        for passage in base:
            print(json.dumps(asdict(passage)))
