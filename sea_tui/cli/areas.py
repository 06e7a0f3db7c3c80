"""`sea areas`"""

import argparse
import shutil
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from sea_tui.analysis.records import Record, to_json
from sea_tui.cli import options
from sea_tui.errors import BadInput
from sea_tui.plain import one_line
from sea_tui.reports import output
from sea_tui.reports.wording import percent
from sea_tui.store.run import Run
from sea_tui.wording import counted

_SHOWN = 10


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_run(parser)
    parser.add_argument(
        "--rank",
        choices=("overall", "size", "rate", "reach"),
        default="overall",
        help="by findings, error rate, reach in the DAG, or (default) all three",
    )
    parser.add_argument(
        "--limit",
        type=int,
        metavar="N",
        help=f"areas to show and summarise (default: {_SHOWN}; --json shows all)",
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
    paid.add_argument("--config", type=Path, metavar="FILE", help="its [generator] is read")


def run(args: argparse.Namespace) -> None:
    if args.limit is not None and args.limit < 1:
        raise BadInput("--limit must be at least 1")
    if not args.summarise and (args.budget or args.generator or args.config):
        raise BadInput("--budget, --generator and --config are for summaries; add --summarise")
    with Run.open(args.run, read_only=True) as source:
        state = source.state

    from sea_tui.analysis import atlas, summaries
    from sea_tui.analysis.areas import area_record, find_areas

    if args.summarise:
        from sea_tui.reports.summariser import summarise, summary_settings

        settings = summary_settings(source, options.table_from(args), options.caps_from(args))
    areas = find_areas(state, atlas.survey(state, output.say), args.rank)
    best = areas[: args.limit or _SHOWN]
    failure = summarise(source, best, settings, output.say) if args.summarise and best else None
    shown = areas if args.json and not args.limit else best
    written = summaries.match(state, shown, summaries.bought(source.folder))
    result = {
        "run": source.name,
        "findings": state.tally.findings,
        "scattered": state.tally.findings - sum(len(area.findings) for area in areas),
        "areas": [
            area_record(state, area, rank, summary.text if summary else None)
            for rank, (area, summary) in enumerate(zip(shown, written, strict=True), 1)
        ],
    }
    if args.json:
        output.write(None, [to_json(result, indent=2), "\n"])
    else:
        print(*_lines(result, len(areas)), sep="\n")
    if failure:
        sys.stdout.flush()
        raise failure


def _lines(result: Record, total: int) -> Iterator[str]:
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
