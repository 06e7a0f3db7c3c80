"""`sea areas`"""

import argparse
import shlex
import shutil
import textwrap
from collections.abc import Iterator

from sea_tui.analysis.records import Record, to_json
from sea_tui.api import analyses
from sea_tui.audit.leads.view import STANDINGS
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
    parser.add_argument(
        "--confirm", action="store_true", help="first test the leads on fresh questions"
    )
    parser.add_argument(
        "--budget",
        action="append",
        metavar="AMOUNT",
        help="what --confirm may add to the run's spend, or the total for its summaries",
    )
    paid = parser.add_argument_group("summaries", "kept with the run, and shown in its report")
    paid.add_argument(
        "--summarise", "--summarize", action="store_true", help="have an LLM describe each area"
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
    yield _wrapped(result["conclusion"], "")
    total, leads = result["total"], result["total"] - result["confirmed"]
    yield (
        f"{counted(result['findings'], 'finding')}, of which {result['scattered']:,} stand alone; "
        f"{counted(leads, 'unconfirmed lead')}."
    )
    for area in result["areas"]:
        yield ""
        yield from _area(area)
    notes = []
    if leads:
        notes.append(
            "A lead is no weak area: the search seeks errors, so its rate runs high by design. "
            f"Test them with: sea areas {shlex.quote(result['run'])} --confirm --budget 500calls"
        )
    if total > len(result["areas"]):
        notes.append(f"--limit {total} shows all.")
    if notes:
        yield ""
        yield from (_wrapped(each, "") for each in notes)


def _area(area: Record) -> Iterator[str]:
    standing = STANDINGS.get(area["standing"], area["standing"])
    what = "weak area" if area["confirmed"] else f"lead, {standing}"
    yield _wrapped(
        f"{area['rank']}. {area['name']} [{'; '.join(filter(None, [what, area['id']]))}]", ""
    )
    if fresh := area["fresh_error"]:
        verb = "missed" if area["signal"] == "errors" else "declined"
        chance = f"; p = {area['p_value']:.2g}" if area["confirmed"] else ""
        yield _wrapped(
            f"{percent(fresh)} {verb} of {counted(fresh['count'], 'fresh question')}, against "
            f"{percent(area['base_error'])} in the base{chance}. It covers "
            f"{counted(area['base_documents'] or 0, 'document')}."
        )
    sought = "" if fresh else f", error rate {percent(area['error'])}"
    yield _wrapped(
        f"{counted(area['findings'], 'finding')}, {counted(area['passages'], 'passage')}"
        f"{sought}, DAG reach {area['reach']:,}"
    )
    if area["summary"]:
        yield _wrapped(f"Summary: {area['summary']}")
    for each in area["examples"]:
        yield _wrapped(f"- {each['title']}: {each['input']}")
        mistake = f"picked: {each['mistake']}" if area["signal"] == "errors" else "declined"
        once = " (missed, but no finding yet)" * (each["status"] == "undecided")
        yield _wrapped(f"key: {each['answer']}; {mistake}{once}", " " * 5)
    if sources := [f"{each['title']} [{each['id']}]" for each in area["sources"]]:
        yield _wrapped(f"Passages: {'; '.join(sources)}")


def _wrapped(text: str, indent: str = "   ") -> str:
    width = max(40, min(100, shutil.get_terminal_size().columns))
    return textwrap.fill(
        one_line(text), width, initial_indent=indent, subsequent_indent=indent and indent + "  "
    )
