"""`sea doctor`: check each model of a config with one tiny call."""

import argparse

from sea_tui.api.doctor import check_models
from sea_tui.cli import options
from sea_tui.console import say
from sea_tui.plain import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_models(parser)
    parser.add_argument("--kb", metavar="DIR", help="if it holds pictures, one is tried too")


def run(args: argparse.Namespace) -> int:
    checkups = check_models(say=lambda line: print(line, flush=True), **options.given(args))
    errors = {each.error: each.role for each in reversed(checkups) if each.error}
    for error, role in reversed(errors.items()):
        say(f"sea: {role}: {one_line(str(error))}")
    return max((error.exit_status for error in errors), default=0)
