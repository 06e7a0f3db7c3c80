"""Bare `sea`"""

import argparse
import sys

from sea_tui.cli import viewing
from sea_tui.errors import BadInput


def run(parser: argparse.ArgumentParser) -> int:
    try:
        viewing.require_terminal()
        wanted = sys.stdout.isatty()  # `sea | less` asks for text
    except BadInput:
        wanted = False
    if wanted:
        return viewing.view(None, argparse.Namespace())
    parser.print_help()
    return 0
