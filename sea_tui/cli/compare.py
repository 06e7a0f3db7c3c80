"""`sea compare`"""

import argparse
import textwrap
from collections.abc import Iterator, Sequence

from sea_tui.analysis.records import Record, to_json
from sea_tui.api.analyses import compare_runs
from sea_tui.plain import one_line
from sea_tui.reports import output
from sea_tui.reports.wording import STYLES, correlation, percent
from sea_tui.wording import table

_KINDS = ("fixed", "new", "shared")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="folders or names, earliest first")
    parser.add_argument(
        "--list", action="append", choices=_KINDS, default=[], help="also list these findings"
    )
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> None:
    result = compare_runs(args.runs)
    if args.json:
        output.write(None, [to_json(result, indent=2), "\n"])
    else:
        print(*_lines(result, args.list), sep="\n")


def _lines(result: Record, listed: Sequence[str]) -> Iterator[str]:
    runs, pairs = result["runs"], result["pairs"]
    numbers = [f"#{number}" for number in range(1, len(runs) + 1)]
    yield from _table(
        "Runs (95% intervals in brackets)",
        ["", "run", "testee", "mode", "findings", "random-sample error"],
        [
            [
                *(number, each["name"], each["testee"]),
                each["mode"] + " (partial)" * each["partial"],
                f"{each['findings']:,} of {each['decided']:,}",
                percent(each["control_error"]),
            ]
            for number, each in zip(numbers, runs, strict=True)
        ],
    )
    if any(pair["common"] for pair in pairs):
        yield from _overlap(result, numbers)
    for number, each in zip(numbers, runs, strict=True):
        if each["styles"]:
            yield from _table(
                f"Open book, {number}: askings answered right, by how the passage was shown",
                ["style", "", "right"],
                [[name, STYLES.get(name, ""), _of(rate)] for name, rate in each["styles"].items()],
            )
    for pair in pairs:
        for kind in listed:
            yield f"{kind.title()}, {numbers[pair['first']]} to {numbers[pair['second']]}"
            yield from (one_line("{id} {title}: {input}".format(**each)) for each in pair[kind])
            yield ""
    yield from (textwrap.fill(note, 80, break_on_hyphens=False) for note in result["notes"])
    if len(runs) == 1:
        yield "Name a second run to compare this one with."


def _overlap(result: Record, numbers: Sequence[str]) -> Iterator[str]:
    yield from _table(
        "Accuracy of each column's run on each row's findings",
        ["", *numbers],
        [[number, *map(_of, row)] for number, row in zip(numbers, result["accuracy"], strict=True)],
    )
    named = {f"{numbers[p['first']]} to {numbers[p['second']]}": p for p in result["pairs"]}
    yield from _table(
        "On the questions that both runs decided",
        ["", "common", *_KINDS, "not asked", "error correlation"],
        [
            [
                *(name, f"{pair['common']:,}", *(f"{len(pair[kind]):,}" for kind in _KINDS)),
                *(f"{pair['not_asked']:,}", correlation(pair["correlation"])),
            ]
            for name, pair in named.items()
        ],
        [
            f"{', '.join(name for name in named if named[name]['note'] == note)}: {note}"
            for note in dict.fromkeys(pair["note"] for pair in named.values())
            if note
        ],
    )


def _of(rate: Record | None) -> str:
    return f"{percent(rate)} of {rate['count']:,}" if rate else "-"


def _table(
    title: str, header: list[str], rows: list[list[str]], footnotes: Sequence[str] = ()
) -> Iterator[str]:
    yield title
    yield from textwrap.indent(table([header, *rows]), "  ").split("\n")
    yield from (textwrap.indent(textwrap.fill(note, 78), "  ") for note in footnotes)
    yield ""
