"""`sea bench planted`: the weak topics that a survey confirms, where the truth is known."""

import argparse
import dataclasses
import gc
import json
import statistics
from typing import TYPE_CHECKING, Any

from sea_tui.cli.bench import positive
from sea_tui.console import say
from sea_tui.errors import BadInput
from sea_tui.plain import one_line

if TYPE_CHECKING:
    from sea_tui.bench.planted.scoring import Trial
    from sea_tui.bench.planted.testee import World

_CHANCE = 0.75
_FIELDS = ("topics", "by", "size", "weak_rate", "base_rate", "uneven")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kb", required=True, metavar="DIR", help="a knowledge base")
    parser.add_argument("--calls", type=positive, default=3000, metavar="N", help="for each run")
    parser.add_argument("--seeds", type=positive, default=3, metavar="N", help="runs a world")
    parser.add_argument("--concurrency", type=positive, default=8, metavar="N", help="the testee's")
    parser.add_argument("--json", action="store_true", help="every run, and every area")
    own = parser.add_argument_group("a world of your own", "without these, a set of worlds is run")
    own.add_argument("--topics", type=_count, metavar="N", help="weak ones, or 0 (default: 8)")
    own.add_argument(
        "--by",
        choices=("word", "mention", "category", "folder", "page"),
        help="a word in a document's opening (default), one that it often uses, or where it is",
    )
    own.add_argument("--word", action="append", help="plant this word; may be repeated")
    own.add_argument("--size", type=positive, nargs=2, metavar=("MIN", "MAX"), help="in documents")
    own.add_argument("--weak-rate", type=_rate, metavar="R", help="in a topic (default: 0.525)")
    own.add_argument(
        "--base-rate",
        type=_rate,
        nargs="+",
        metavar="R",
        help="elsewhere (default: 0.06); a world for each",
    )
    own.add_argument(
        "--uneven", action="store_true", default=None, help="each document has its own difficulty"
    )
    own.add_argument(
        "--tuning", action="store_true", help="use the words that are kept for tuning the search"
    )


def _count(text: str) -> int:
    return 0 if text == "0" else positive(text)


def _rate(text: str) -> float:
    if not 0 <= (rate := float(text)) <= _CHANCE:
        raise argparse.ArgumentTypeError(f"a testee that guesses misses 0 to {_CHANCE}, not {text}")
    return rate


def run(args: argparse.Namespace) -> None:
    from sea_tui.audit.settings import ModelSettings, SearchSettings, Settings
    from sea_tui.bench.planted.scoring import Bench
    from sea_tui.knowledge.base import KnowledgeBase

    testee = ModelSettings(concurrency=args.concurrency)
    settings = [
        Settings(seed=seed, testee=testee, search=SearchSettings("survey"))
        for seed in range(args.seeds)
    ]
    half: Any = "tuning" if args.tuning else "reporting"
    results = []
    with KnowledgeBase.open(args.kb) as kb:
        bench = Bench(kb, settings[0])
        catalogue = bench.catalogue
        named = [catalogue.named(each) for each in dict.fromkeys(args.word or ())]
        for world in _worlds(args, bench.catalogue.count) or bench.suite():
            say(f"Surveying: {world.name}")
            trials = []
            for each in settings:
                sizes = world.sizes(catalogue.count)
                topics = named or catalogue.plant(world.by, world.topics, sizes, each.seed, half)
                gc.freeze()  # or every collection would walk the catalogue
                trials.append(bench.trial(world, topics, each, args.calls))
            results.append(_summed(world, trials))
    print(json.dumps(results) if args.json else _text(results))


def _worlds(args: argparse.Namespace, documents: int) -> "list[World]":
    from sea_tui.bench.planted.testee import World

    given = {name: getattr(args, name) for name in _FIELDS if getattr(args, name) is not None}
    if not given and not args.word:
        return []
    if args.size:
        if args.size[0] > args.size[1]:
            raise BadInput("--size takes the smaller number first")
        given["size"] = tuple(each / documents for each in args.size)
    elif args.by in ("category", "folder", "page"):
        given["size"] = (0.0, 0.25)
    if args.word:
        given["topics"] = len(set(args.word))
    rates = given.pop("base_rate", [World.base_rate])
    return [World(base_rate=rate, **given) for rate in rates]


def _summed(world: "World", trials: "list[Trial]") -> dict[str, Any]:
    ends = [each.curve[-1] for each in trials]
    true = [area for each in trials for area in each.areas if area.topic]
    found, areas, false = (
        sum(getattr(e, name) for e in ends) for name in ("found", "areas", "false")
    )
    return {
        "world": world.name,
        **dataclasses.asdict(world),
        "planted": statistics.fmean(len(each.topics) for each in trials),
        "found": found / len(ends),
        "areas": areas / len(ends),
        "false": false / len(ends),
        "areas_a_topic": (areas - false) / found if found else None,
        "runs_with_a_false_area": sum(each.false > 0 for each in ends),
        "pure": statistics.fmean(each.pure for each in true) if true else None,
        "whole": statistics.fmean(each.whole for each in true) if true else None,
        "runs": [
            {
                "topics": each.topics,
                "findings": each.findings,
                "curve": [point._asdict() for point in each.curve],
                "areas": [area._asdict() for area in each.areas],
            }
            for each in trials
        ],
    }


def _text(results: list[dict[str, Any]]) -> str:
    from sea_tui.bench.text import mean_curve, plot
    from sea_tui.wording import table

    def share(value: float | None) -> str:
        return "" if value is None else f"{value:.0%}"

    rows = [["world", "found", "areas", "false", "runs with any", "pure", "whole"]]
    rows += (
        [
            one_line(each["world"]),
            f"{each['found']:.1f} of {each['planted']:.2g}" if each["planted"] else "",
            f"{each['areas']:.1f}",
            f"{each['false']:.1f}",
            f"{each['runs_with_a_false_area']} of {len(each['runs'])}",
            share(each["pure"]),
            share(each["whole"]),
        ]
        for each in results
    )

    def curve(worlds: list[dict[str, Any]], name: str) -> list[tuple[float, float]]:
        runs = (run["curve"] for each in worlds for run in each["runs"])
        return mean_curve([[(point["calls"], point[name]) for point in run] for run in runs])

    curves = {each["world"]: curve([each], "found") for each in results if each["planted"]}
    curves["false areas, in the mean of all runs"] = curve(results, "false")
    return f"{table(rows)}\n\n{plot(curves, 'calls', 'topics')}"
