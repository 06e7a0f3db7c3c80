"""The flags that several commands share."""

import argparse
from typing import Any, get_args

from sea_tui.api.settings import Flags
from sea_tui.audit.settings import ReviewMode, Tier
from sea_tui.audit.strategies import STRATEGIES
from sea_tui.audit.values import Ask
from sea_tui.models import registry


def add_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a run's folder or name")


def add_budget(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        action="append",
        metavar="AMOUNT",
        help="the total, as 5usd or 2000calls; give it twice for both caps",
    )


def add_models(
    parser: argparse.ArgumentParser, *, generator: bool = True, several: bool = False
) -> None:
    parser.add_argument("--config", metavar="FILE", help="a TOML file; flags override it")
    repeatable: dict[str, Any] = {"action": "append", "dest": "testees"} if several else {}
    parser.add_argument("--testee", metavar="MODEL", help=registry.USAGE, **repeatable)
    if generator:
        parser.add_argument("--generator", metavar="MODEL", help="cloze, or any model")
    parser.add_argument("--judge", metavar="MODEL", help="grades open answers")
    parser.add_argument(
        "--tier", choices=get_args(Tier), help="for every openai: model; flex and batch cost half"
    )


def add_audit(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    """Everything that describes an audit, of one testee or of `several`."""
    parser.add_argument(
        "--kb",
        metavar="DIR",
        help="a knowledge base, or a folder or file to index (default: Python's documentation)",
    )
    parser.add_argument(
        "--only",
        action="append",
        metavar="GLOB",
        help="ask only of documents whose origin, category or title matches; repeatable",
    )
    parser.add_argument(
        "--except", action="append", dest="except_", metavar="GLOB", help="and not of these"
    )
    add_models(parser, several=several)
    add_budget(parser)
    parser.add_argument("--ask", choices=get_args(Ask), help="with options, or in its own words")
    parser.add_argument(
        "--prior",
        action="append",
        metavar="RUN",
        help="reuse an earlier run's questions and verdicts, and try its misses first; repeatable",
    )
    parser.add_argument("--strategy", choices=STRATEGIES)
    parser.add_argument("--review", choices=get_args(ReviewMode))
    parser.add_argument("--seed", type=int, metavar="N")


def given(args: argparse.Namespace, keywords: type = Flags) -> dict[str, Any]:
    """Those of the API's `keywords` that the command has flags for."""
    return {name: value for name, value in vars(args).items() if name in keywords.__annotations__}
