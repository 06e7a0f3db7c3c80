"""The `sea` command. Only the chosen command's module is imported, so `--help` is instant."""

import argparse
import importlib
import sys
from collections.abc import Mapping, Sequence

from sea_tui import __version__
from sea_tui.cli import streams
from sea_tui.errors import SeaError
from sea_tui.plain import plain

COMMANDS = {
    "index": "build or update a knowledge base",
    "kb": "describe, dump or search a knowledge base",
    "audit": "start an audit",
    "panel": "audit several testees on shared questions",
    "attach": "watch and steer a run",
    "resume": "continue a run",
    "runs": "list the runs",
    "status": "show a run's state and figures",
    "ctl": "steer a run from a script",
    "reviews": "show a team's progress, agreement and disputes",
    "doctor": "check each endpoint with one tiny call",
    "export": "write a run's questions, DAG or evaluation tasks",
    "areas": "list a run's weak areas and leads, or test its leads",
    "pages": "rank the documents by what went wrong",
    "retest": "ask a run's findings again, or a file's questions",
    "compare": "compare runs",
    "report": "write an offline HTML report",
    "bench": "measure the search and the engine",
}


class _Formatter(argparse.HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        """A flag or a choice that is broken at its hyphen cannot be copied."""
        import textwrap

        return textwrap.wrap(" ".join(text.split()), width, break_on_hyphens=False)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str):  # type: ignore[no-untyped-def]  # `typing` is slow to import
        super().error(plain(message))


def add_commands(
    parser: argparse.ArgumentParser, package: str, commands: Mapping[str, str], argv: Sequence[str]
) -> None:
    """List `commands`, and let the module of the one that `argv` names declare its arguments."""
    subparsers = parser.add_subparsers(metavar="COMMAND")
    for name, summary in commands.items():
        command = subparsers.add_parser(
            name, help=summary, description=summary, formatter_class=_Formatter
        )
        if argv and argv[0] == name:
            module = importlib.import_module(f"{package}.{name.replace('-', '_')}")
            command.set_defaults(command=(command, getattr(module, "run", None)))
            if hasattr(module, "COMMANDS"):
                add_commands(command, module.__name__, module.COMMANDS, argv[1:])
            else:
                module.configure(command)


def _dispatch(argv: Sequence[str]) -> int:
    parser = _Parser(
        prog="sea",
        description="Find what a language model does not know. "
        "Without a command, opens the home screen.",
    )
    parser.add_argument("--version", action="version", version=f"sea {__version__}")
    add_commands(parser, "sea_tui.cli", COMMANDS, argv)
    args = parser.parse_args(argv)
    if not argv:
        from sea_tui.cli import home

        return home.run(parser)
    chosen, run = vars(args).pop("command", (parser, None))
    if run is None:
        chosen.error("name a command; --help lists them")
    return int(run(args) or 0)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        streams.prepare()
        try:
            return _dispatch(sys.argv[1:] if argv is None else argv)
        finally:
            sys.stdout.flush()
    except SeaError as error:
        print(f"sea: {plain(str(error))}", file=sys.stderr)
        return error.exit_status
    except OSError as error:
        print(f"sea: {plain(str(error))}", file=sys.stderr)
        return 2 if error.filename else 1
    except KeyboardInterrupt:
        return 130
