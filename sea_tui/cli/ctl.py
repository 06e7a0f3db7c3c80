"""`sea ctl`"""

import argparse
from typing import get_args

from sea_tui.api.panel import Panel, is_panel, open_panel
from sea_tui.api.run import open_run
from sea_tui.audit.decisions import FUNDED
from sea_tui.audit.events import Ruling
from sea_tui.cli import options
from sea_tui.console import say
from sea_tui.errors import BadInput
from sea_tui.plain import one_line


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_run(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, summary: str) -> argparse.ArgumentParser:
        return actions.add_parser(name, help=summary, description=summary)

    action("pause", "start no more calls until resumed")
    action("resume", "lift a pause")
    action("stop", "end the run once the calls in flight are back")
    action("abandon", "write off a batch that can no longer be collected, at its worst case")
    action("undo", "cancel the latest decision; repeat to go further back")
    for name, summary in [
        ("prune", "stop a passage from steering the search"),
        ("restore", "let a pruned passage steer again"),
        ("pin", "keep a passage from being pruned automatically"),
        ("unpin", "lift a pin"),
    ]:
        command = action(name, summary)
        command.add_argument("id", metavar="ID", help="a passage's id")
        command.add_argument("--branch", action="store_true", help="its descendants too")
    for name, summary in [
        ("approve", "mark questions as verified, and release them if they were waiting"),
        ("reject", "throw questions out"),
    ]:
        command = action(name, summary)
        command.add_argument("ids", nargs="+", metavar="ID", help="a question's id")
        command.add_argument("--passage", action="store_true", help="the ids are passages'")
        command.add_argument("--reason", default="")
    command = action("settle", "decide between reviewers who disagree on a question")
    command.add_argument("id", metavar="ID", help="a question's id")
    command.add_argument("verdict", choices=("approve", "reject"))
    command.add_argument("--reason", default="")
    command = action("grade", "overrule the grader or the judge on a free reply")
    command.add_argument("id", metavar="ID", help="a question's id")
    command.add_argument("grade", choices=get_args(Ruling))
    command.add_argument("--asking", type=int, metavar="N", help="as in the export (default: 1)")
    command = action("edit", "correct a question's key or wording")
    command.add_argument("id", metavar="ID", help="a question's id")
    command.add_argument(
        "--key", type=str.upper, metavar="LETTER", help="A, B, C, D and so on, as in the export"
    )
    command.add_argument("--answer", metavar="TEXT", help="the right answer")
    command.add_argument("--question", metavar="TEXT")
    command.add_argument("--options", nargs=4, metavar="TEXT")
    command = action("rename-area", "give an area or a lead a name of your own")
    command.add_argument("id", metavar="ID", help="as `sea areas` shows it")
    command.add_argument("name", metavar="NAME")
    command = action("dismiss-area", "stop claiming an area or a lead, and spend no more there")
    command.add_argument("id", metavar="ID", help="as `sea areas` shows it")
    command.add_argument("--reason", default="")
    command = action("fund-area", "put the run's next questions in an area or a lead")
    command.add_argument("id", metavar="ID", help="as `sea areas` shows it")
    command.add_argument("questions", type=int, nargs="?", default=FUNDED, metavar="QUESTIONS")
    command = action("budget", "set the total budget")
    command.add_argument("amount", metavar="AMOUNT", help="5usd or 2000calls")
    command = action("steer", "test the passages nearest a topic next")
    command.add_argument("topic", nargs="+", metavar="TOPIC")


def run(args: argparse.Namespace) -> None:
    """Each action is the method of that name, and its arguments are the method's."""
    opened = open_panel(args.run) if is_panel(args.run) else open_run(args.run)
    if isinstance(opened, Panel) and args.action not in ("pause", "resume", "stop", "budget"):
        raise BadInput(
            f"{args.action} takes one of the panel's runs, such as {opened.runs[0].folder}"
        )
    given = {key: value for key, value in vars(args).items() if key not in ("run", "action")}
    if "topic" in given:
        given["topic"] = " ".join(given["topic"])
    print(getattr(opened, args.action.replace("-", "_"))(**given))
    if args.action in ("pause", "resume", "budget", "steer", "fund-area") and not opened.live:
        say(one_line(f"no engine is running; start one with: sea resume {args.run}"))
