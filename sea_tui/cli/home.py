"""Bare `sea`"""

import argparse
import os
import sys


def run(parser: argparse.ArgumentParser) -> int:
    # Textual draws on stderr.
    streams = (sys.stdin, sys.stdout, sys.stderr)
    if not all(each and each.isatty() for each in streams) or os.environ.get("TERM") == "dumb":
        parser.print_help()
        return 0
    from sea_tui.tui.app import SeaApp

    app = SeaApp()
    app.run()
    return app.return_code or 0
