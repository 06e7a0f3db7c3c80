"""`sea ctl`"""

import argparse
import sys

from sea_tui.audit import decisions
from sea_tui.audit.budget import parse_caps
from sea_tui.audit.events import Decided, Undone
from sea_tui.audit.state import RunState
from sea_tui.cli import options
from sea_tui.plain import one_line
from sea_tui.store.run import Run, whoami


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_run(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, summary: str) -> argparse.ArgumentParser:
        return actions.add_parser(name, help=summary, description=summary)

    action("pause", "start no more calls until resumed")
    action("resume", "lift a pause")
    action("stop", "end the run once the calls in flight are back")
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
    command = action("edit", "correct a question's key or wording")
    command.add_argument("id", metavar="ID", help="a question's id")
    command.add_argument("--key", type=str.upper, choices=list("ABCD"), help="as in the export")
    command.add_argument("--question", metavar="TEXT")
    command.add_argument("--options", nargs=4, metavar="TEXT")
    command = action("budget", "set the total budget")
    command.add_argument("amount", metavar="AMOUNT", help="5usd or 2000calls")
    command = action("steer", "test the passages nearest a topic next")
    command.add_argument("topic", nargs="+", metavar="TOPIC")


def run(args: argparse.Namespace) -> None:
    with Run.open(args.run) as opened:
        state = opened.state
        events = _decide(state, args)
        opened.record(*events)
        for event in events:
            if isinstance(event, Undone):
                print(
                    one_line(f"undid {decisions.describe(state.decisions[event.decision].event)}")
                )
            else:
                print(one_line(decisions.describe(event)))
        if args.action in ("pause", "resume", "budget", "steer") and not opened.engine_alive():
            print(
                one_line(f"no engine is running; start one with: sea resume {args.run}"),
                file=sys.stderr,
            )


def _decide(state: RunState, args: argparse.Namespace) -> list[Decided | Undone]:
    who = whoami()
    match args.action:
        case "undo":
            return [decisions.undo(state, who)]
        case "prune" | "restore" | "pin" | "unpin":
            return [decisions.mark(state, who, args.action, args.id, branch=args.branch)]
        case "approve" | "reject" if args.passage:
            return [
                decisions.review_passage(state, who, args.action, each, args.reason)
                for each in args.ids
            ]
        case "approve" | "reject":
            return [decisions.review(state, who, args.action, args.ids, args.reason)]
        case "edit":
            key = None if args.key is None else "ABCD".index(args.key)
            return [
                decisions.edit(
                    state, who, args.id, stem=args.question, options=args.options, key=key
                )
            ]
        case "budget":
            return [decisions.budget(state, who, parse_caps(args.amount))]
        case "steer":
            return [decisions.steer(state, who, " ".join(args.topic))]
    return [Decided(args.action, who)]
