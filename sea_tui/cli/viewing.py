"""Opens the screen, for every command that does."""

import argparse
import os
import shlex
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from sea_tui.errors import BadInput
from sea_tui.plain import one_line

if TYPE_CHECKING:
    from sea_tui.tui.screens.run.watch import Watch


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--low-bandwidth", action="store_true", help="redraw once a second, for a slow connection"
    )
    parser.add_argument("--theme", metavar="NAME", help="such as dark, light or high-contrast")


def require_terminal(remedy: str = "add --headless to run without one") -> None:
    streams = (sys.stdin, sys.stderr)  # Textual draws on the second
    if not all(each and each.isatty() for each in streams) or os.environ.get("TERM") == "dumb":
        raise BadInput(f"the screen needs a terminal; {remedy}")


def view(folder: Path | None, args: argparse.Namespace) -> int:
    """Show a run, or the home screen, and afterwards say how to get back to what was watched."""
    from sea_tui.store.run import Run
    from sea_tui.tui.app import SeaApp

    low_bandwidth, theme = getattr(args, "low_bandwidth", False), getattr(args, "theme", None)
    read_only = getattr(args, "read_only", False)
    with Run(folder, read_only=read_only) if folder else nullcontext() as run:
        app = SeaApp(run, low_bandwidth=low_bandwidth, theme=theme)
        app.run()
    for watch in app.watches:
        if watch.condition != "failed":  # the command that started it reports that
            print(_parting_words(watch), file=sys.stderr)
    return app.return_code or 0


def _parting_words(watch: "Watch") -> str:
    from sea_tui.store.locations import runs_dir

    if watch.trouble:
        return one_line(watch.trouble)
    state, folder = watch.state, watch.run.folder
    listed = (runs_dir() / folder.name).resolve() == folder
    name = shlex.quote(one_line(folder.name if listed else str(folder)))
    condition = "stopping" if watch.alive and state.stopping else watch.condition
    reason = f" ({one_line(state.ended.reason)})" if state.ended and state.ended.reason else ""
    commands = {"Attach again": f"attach {name}"}
    if condition in ("running", "paused"):
        commands["Stop it"] = f"ctl {name} stop"
    elif condition != "finished":
        commands["Resume"] = f"resume {name}"
    elif state.tally.findings:
        commands["Write a report"] = f"report {name} --out report.html"
    head = f"Run {name}: {condition}{reason}. Findings: {state.tally.findings:,}."
    return "\n".join([head, *(f"  {what + ':':16}sea {how}" for what, how in commands.items())])
