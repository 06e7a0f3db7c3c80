"""Opens the screen, for every command that does."""

import argparse
import os
import shlex
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from sea_tui.errors import BadInput
from sea_tui.plain import one_line

if TYPE_CHECKING:
    from sea_tui.tui.screens.panel.view import PanelView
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
    """Show a run, a panel or the home screen. Afterwards, say how to get back to what was shown."""
    from sea_tui.store import panel
    from sea_tui.store.run import Run
    from sea_tui.tui.app import SeaApp
    from sea_tui.tui.screens.panel.view import PanelView

    low_bandwidth, theme = getattr(args, "low_bandwidth", False), getattr(args, "theme", None)
    read_only = getattr(args, "read_only", False)
    with ExitStack() as stack:
        subject: Run | PanelView | None = None
        if folder and panel.is_panel(folder):
            subject = PanelView(folder, read_only=read_only)
        elif folder:
            subject = stack.enter_context(Run(folder, read_only=read_only))
        app = SeaApp(subject, low_bandwidth=low_bandwidth, theme=theme)
        app.run()
    for watch in app.watches:
        # The command that started a run reports its failure.
        if watch.condition != "failed" and watch.run.folder.parent not in app.panels:
            print(_parting_words(watch), file=sys.stderr)
    for shown in app.panels.values():
        if shown.condition != "failed":
            print(_parting_words_on_a_panel(shown), file=sys.stderr)
    return app.return_code or 0


def _parting_words(watch: "Watch") -> str:
    from sea_tui.api import status
    from sea_tui.store.locations import runs_dir

    if watch.trouble:
        return one_line(watch.trouble)
    state, folder = watch.state, watch.run.folder
    listed = (runs_dir() / folder.name).resolve() == folder
    name = shlex.quote(one_line(folder.name if listed else str(folder)))
    condition = "stopping" if watch.alive and state.stopping else watch.condition
    reason = f" ({one_line(state.ended.reason)})" if state.ended and state.ended.reason else ""
    head = f"Run {name}: {condition}{reason}. Findings: {state.tally.findings:,}."
    if out := status.batches(state, watch.alive and not state.stopping):
        head += f"\n{one_line(out[0].upper() + out[1:])}."
    return _with_commands(head, name, condition, state.tally.findings > 0)


def _parting_words_on_a_panel(view: "PanelView") -> str:
    if view.trouble:
        return one_line(view.trouble)
    name = shlex.quote(one_line(str(view.folder)))
    condition = "stopping" if view.stopping else view.condition
    runs = ", ".join(
        f"{each['name']} {each['findings']:,}" + " (failed)" * (each["state"] == "failed")
        for each in view.readable
    )
    head = f"Panel {name}: {condition}. Findings: {one_line(runs)}." if runs else f"Panel {name}."
    for each in view.readable:
        if each["batches"] and (each["stopping"] or not each["alive"]):
            head += f"\n{one_line(each['name'])}: {each['batches']}."
    return _with_commands(head, name, condition, view.total("calls") > 0)


def _with_commands(head: str, name: str, condition: str, worth_a_report: bool) -> str:
    commands = {"Attach again": f"attach {name}"}
    if condition in ("running", "paused"):
        commands["Stop it"] = f"ctl {name} stop"
    elif condition not in ("finished", ""):
        commands["Resume"] = f"resume {name}"
    elif worth_a_report:
        commands["Write a report"] = f"report {name} --out report.html"
    return "\n".join([head, *(f"  {what + ':':16}sea {how}" for what, how in commands.items())])
