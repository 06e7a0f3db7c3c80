"""`sea pages`"""

import argparse
import shutil
import textwrap
from collections.abc import Iterator, Sequence

from sea_tui.analysis.records import Record, to_json
from sea_tui.api.pages import pages
from sea_tui.cli import options
from sea_tui.console import say
from sea_tui.plain import one_line
from sea_tui.reports import output
from sea_tui.reports.wording import page_name, percent
from sea_tui.wording import table

_SHOWN = 20
_COUNTS = ("asked", "right", "wrong", "declined", "invented")


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_run(parser)
    parser.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help=f"rows in each list (default: {_SHOWN}; --json shows all)",
    )
    parser.add_argument("--folders", action="store_true", help="with --json, list the folders")
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> None:
    found = pages(args.run, limit=_SHOWN if args.limit is None and not args.json else args.limit)
    if not args.json:
        print(*_lines(found), sep="\n")
        return
    if found["note"]:
        say(found["note"])
    rows = found["folders" if args.folders else "pages"]
    output.write(None, ["[", ",\n ".join(map(to_json, rows)), "]\n"])


def _lines(found: Record) -> Iterator[str]:
    width = min(shutil.get_terminal_size().columns, 100)
    for line in found["headline"]:
        yield textwrap.fill(one_line(line), width, break_on_hyphens=False, break_long_words=False)
    asked = [row for row in found["pages"] if row["asked"]]
    counts = [name for name in _COUNTS if name != "invented" or any(row[name] for row in asked)]

    def cells(row: Record) -> list[str]:
        return [f"{row[name]:,}" for name in counts]

    if folders := [row for row in found["folders"] if row["asked"]]:
        yield from _table(
            "Folders, by first askings (95% intervals in brackets)",
            [*counts, "went wrong", "folder"],
            [[*cells(row), percent(row["went_wrong"]), row["folder"]] for row in folders],
        )
    if asked:
        rows = [[*cells(row), page_name(row)] for row in asked]
        yield from _table("Pages, worst first", [*counts, "page"], rows, found["asked"])
    if silent := found["pages"][len(asked) :]:
        rows = [[f"{r['passages_tried']:,} of {r['passages']:,}", page_name(r)] for r in silent]
        yield from _table("Never asked", ["passages tried", "page"], rows, found["never_asked"])


def _table(
    title: str, header: Sequence[str], rows: Sequence[Sequence[str]], total: int = 0
) -> Iterator[str]:
    yield f"\n{title}"
    yield textwrap.indent(table([header, *rows]), "  ")
    if total > len(rows):
        yield f"  and {total - len(rows):,} more; --limit shows them"
