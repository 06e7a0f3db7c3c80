"""`sea bench replay`: a strategy's yield on recorded outcomes."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sea_tui.audit.strategies import SELF_SUFFICIENT
from sea_tui.cli.bench import positive
from sea_tui.console import say
from sea_tui.errors import BadInput

if TYPE_CHECKING:
    from sea_tui.bench.replay import Replayed
    from sea_tui.bench.rows import Row

_STRATEGIES = (*SELF_SUFFICIENT, "longest")
_USUAL = ("paper", "longest", "adaptive")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, help="JSON lines of id, text, topic and correct: {MODEL: true|false}"
    )
    parser.add_argument(
        "--model",
        action="append",
        metavar="NAME",
        help="whose outcomes to replay; may be repeated (default: every model in the file)",
    )
    parser.add_argument(
        "--strategy",
        action="append",
        metavar="NAME",
        help=f"{', '.join(_STRATEGIES)}; may be repeated (default: {', '.join(_USUAL)})",
    )
    parser.add_argument(
        "--prior",
        action="append",
        metavar="MODEL",
        help="whose outcomes guide the search, though never its own; may be repeated",
    )
    parser.add_argument("--budget", type=positive, default=800, metavar="N", help="rows to pick")
    parser.add_argument("--seeds", type=positive, default=20, metavar="N", help="runs to average")
    parser.add_argument("--no-prune", action="store_true", help="switch pruning by π off")
    parser.add_argument(
        "--embedder", default="static", help="static (the default), full or KIND:MODEL"
    )
    parser.add_argument(
        "--json", action="store_true", help="an object, or a list for several models or strategies"
    )


def run(args: argparse.Namespace) -> None:
    from sea_tui.audit.settings import SearchSettings, Settings
    from sea_tui.bench.replay import hints_from, longest, replay
    from sea_tui.bench.rows import RowCorpus, embed_rows, read_rows

    strategies: list[Any] = list(dict.fromkeys(args.strategy or _USUAL))
    for name in strategies:
        if name not in _STRATEGIES:
            raise BadInput(
                f"cannot replay the strategy {name!r}; choose from {', '.join(_STRATEGIES)} "
                "(autobencher and acd need a generator: see `sea bench strategies`)"
            )
    rows = read_rows(args.file)
    models = _models(rows, args.model)
    priors = _models(rows, args.prior) if args.prior else []
    vectors = embed_rows(rows, args.embedder, say)
    results = []
    for model in models:
        answered = [n for n, row in enumerate(rows) if row.correct.get(model) is not None]
        corpus = RowCorpus([rows[n] for n in answered], vectors[answered])
        missed, guides = _misses(rows, model), [each for each in priors if each != model]
        hints = hints_from([_misses(rows, each) for each in guides])
        if args.budget > len(missed):
            say(f"{model} has only {len(missed):,} outcomes, so all of them are picked")
        for name in strategies:
            say(f"Replaying {name} on {model}")
            if name == "longest":
                runs = [longest(corpus, missed, seed, args.budget) for seed in range(args.seeds)]
            else:
                search = SearchSettings(name, prune=not args.no_prune, control=0.0)
                settings = (Settings(seed=seed, search=search) for seed in range(args.seeds))
                runs = [replay(corpus, missed, each, args.budget, hints) for each in settings]
            base_rate = sum(missed.values()) / len(missed)
            about = {"model": model, "strategy": name, "base_rate": base_rate, "priors": guides}
            results.append(about | _sum(runs))
    if args.json:
        print(json.dumps(results[0] if len(results) == 1 else results))
    else:
        print(_table(results))


def _misses(rows: "list[Row]", model: str) -> dict[str, bool]:
    outcomes = ((str(row.id), row.correct.get(model)) for row in rows)
    return {id: not right for id, right in outcomes if right is not None}


def _models(rows: "list[Row]", wanted: list[str] | None) -> list[str]:
    recorded = {name: None for row in rows for name, v in row.correct.items() if v is not None}
    if not recorded:
        raise BadInput('the file records no outcome; each row needs "correct": {"MODEL": true}')
    for name in wanted or ():
        if name not in recorded:
            raise BadInput(f"the file has no outcomes of {name!r}; it has {', '.join(recorded)}")
    return list(dict.fromkeys(wanted or recorded))


def _sum(runs: "list[Replayed]") -> dict[str, Any]:
    from sea_tui.audit.rates import mean_of, wilson
    from sea_tui.bench.replay import Skill

    rates, picked = [each.error_rate for each in runs], len(runs[0].picks)
    mean = mean_of(rates)
    # One seed shows no spread between seeds, so its picks are taken as independent.
    interval = mean if len(runs) > 1 else wilson(mean.value * picked, picked)
    skills = [each.skill for each in runs if each.skill]
    means = (mean_of(column).value for column in zip(*skills, strict=True))
    return {
        "error_rate": mean.value,
        "interval": [max(0.0, interval.low), min(1.0, interval.high)],
        "error_rates": rates,
        "surrogate": Skill(*means)._asdict() if skills else None,
        "picks": [each.picks for each in runs],
    }


def _table(results: list[dict[str, Any]]) -> str:
    from sea_tui.wording import table

    paper = {each["model"]: each["error_rate"] for each in results if each["strategy"] == "paper"}
    rows = [["model", "strategy", "base", "errors", "95% interval", "× paper", "AUC", "accuracy"]]
    for each in results:
        (low, high), skill, rate = each["interval"], each["surrogate"], each["error_rate"]
        rows.append(
            [
                each["model"],
                each["strategy"],
                f"{each['base_rate']:.3f}",
                f"{rate:.3f}",
                f"{low:.3f}-{high:.3f}",
                f"{rate / paper[each['model']]:.2f}" if paper.get(each["model"]) else "",
                f"{skill['auc']:.2f}" if skill else "",
                f"{skill['accuracy']:.0%} (majority {skill['majority']:.0%})" if skill else "",
            ]
        )
    return table(rows)
