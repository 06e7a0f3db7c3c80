"""The flags that several commands share, and the settings that they stand for."""

import argparse
from pathlib import Path
from typing import get_args

from sea_tui.audit.budget import parse_caps, with_caps
from sea_tui.audit.settings import Caps, ReviewMode, Settings
from sea_tui.audit.strategies import STRATEGIES
from sea_tui.engine import preflight
from sea_tui.store import config


def add_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a run's folder or name")


def add_budget(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        action="append",
        metavar="AMOUNT",
        help="the total, as 5usd or 2000calls; give it twice for both caps",
    )


def add_models(parser: argparse.ArgumentParser, *, generator: bool = True) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="a TOML file; flags override it"
    )
    parser.add_argument("--testee", metavar="MODEL", help="openai:NAME or hf:NAME")
    if generator:
        parser.add_argument("--generator", metavar="MODEL", help="openai:NAME, hf:NAME or cloze")


def add_audit(parser: argparse.ArgumentParser) -> None:
    """Everything that describes an audit."""
    parser.add_argument(
        "--kb",
        metavar="DIR",
        help="a knowledge base, or a folder or file to index (default: Python's documentation)",
    )
    add_models(parser)
    add_budget(parser)
    parser.add_argument("--strategy", choices=STRATEGIES)
    parser.add_argument("--review", choices=get_args(ReviewMode))
    parser.add_argument("--seed", type=int, metavar="N")


def caps_from(args: argparse.Namespace) -> Caps | None:
    caps = None
    for amount in getattr(args, "budget", None) or ():
        caps = with_caps(caps or Caps(), parse_caps(amount))
    return caps


def table_from(args: argparse.Namespace) -> config.Table:
    """The config file's keys with the flags over them. A command may lack any of the flags."""
    table = config.read(args.config) if getattr(args, "config", None) else {}
    caps = caps_from(args) or Caps()
    flags = vars(args)
    for section, key, value in [
        ("", "kb", flags.get("kb")),
        ("", "seed", flags.get("seed")),
        ("testee", "model", flags.get("testee")),
        ("generator", "model", flags.get("generator")),
        ("search", "strategy", flags.get("strategy")),
        ("review", "mode", flags.get("review")),
        ("budget", "usd", caps.usd),
        ("budget", "calls", caps.calls),
    ]:
        if value is not None:
            (table.setdefault(section, {}) if section else table)[key] = value
    return table


def settings_from(args: argparse.Namespace) -> Settings:
    return preflight.resolve(table_from(args))
