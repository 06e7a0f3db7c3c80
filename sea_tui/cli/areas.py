"""`sea areas`"""

import argparse
import shutil
import textwrap
from collections.abc import Iterator

from sea_tui.analysis.records import Record, to_json
from sea_tui.api import analyses
from sea_tui.cli import options
from sea_tui.plain import one_line
from sea_tui.reports import output
from sea_tui.reports.wording import percent
from sea_tui.wording import counted


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_run(parser)
    parser.add_argument(
        "--rank",
        choices=analyses.RANKS,
        default="overall",
        help="by findings, error rate, reach in the DAG, or (default) all three",
    )
    parser.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help=f"areas to show and summarise (default: {analyses.BEST}; --json shows all)",
    )
    parser.add_argument("--json", action="store_true")
    paid = parser.add_argument_group("summaries", "kept with the run, and shown in its report")
    paid.add_argument(
        "--summarise", "--summarize", action="store_true", help="have an LLM describe each area"
    )
    paid.add_argument(
        "--budget",
        action="append",
        metavar="AMOUNT",
        help="the total for this run's summaries, as 0.10usd",
    )
    paid.add_argument("--generator", metavar="MODEL", help="the writer (default: the run's own)")
    paid.add_argument("--config", metavar="FILE", help="its [generator] is read")


def run(args: argparse.Namespace) -> None:
    flags = {name: value for name, value in vars(args).items() if name != "json"}
    flags["limit"] = analyses.BEST if args.limit is None and not args.json else args.limit
    try:
        _show(analyses.areas(**flags), args.json)
    except analyses.PartlySummarised as failure:
        _show(failure.result, args.json)
        raise


def _show(result: Record, as_json: bool) -> None:
    if as_json:
        output.write(None, [to_json(result, indent=2), "\n"])
    else:
        print(*_lines(result), sep="\n", flush=True)


def _lines(result: Record) -> Iterator[str]:
    total = result["total"]
    if not result["findings"]:
        yield f"{one_line(result['run'])} has no findings, so it has no weak areas."
        return
    yield (
        f"{counted(result['findings'], 'finding')}: {counted(total, 'weak area')}, "
        f"and {result['scattered']:,} that stand alone"
    )
    for area in result["areas"]:
        yield ""
        yield _wrapped(f"{area['rank']}. {area['name']}", "")
        yield _wrapped(
            f"{counted(area['findings'], 'finding')}, {counted(area['passages'], 'passage')}, "
            f"error rate {percent(area['error'])}, DAG reach {area['reach']:,}"
        )
        if area["summary"]:
            yield _wrapped(f"Summary: {area['summary']}")
        for each in area["examples"]:
            yield _wrapped(f"- {each['title']}: {each['input']}")
            yield _wrapped(f"key: {each['answer']}; picked: {each['mistake']}", " " * 5)
        sources = (f"{each['title']} [{each['id']}]" for each in area["sources"])
        yield _wrapped(f"Passages: {'; '.join(sources)}")
    if total:
        more = f" --limit {total} shows all." if total > len(result["areas"]) else ""
        yield ""
        yield _wrapped(f"The search seeks errors, so these rates run high by design.{more}", "")


def _wrapped(text: str, indent: str = "   ") -> str:
    width = max(40, min(100, shutil.get_terminal_size().columns))
    return textwrap.fill(
        one_line(text), width, initial_indent=indent, subsequent_indent=indent and indent + "  "
    )
