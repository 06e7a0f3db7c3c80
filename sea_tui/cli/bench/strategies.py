"""`sea bench strategies`: audit one model with several strategies, and compare them."""

import argparse
import json
from pathlib import Path

from sea_tui.api import jobs
from sea_tui.api.settings import check, resolve, table_of
from sea_tui.audit.budget import describe_caps
from sea_tui.bench.arms import ARMS, Trial, still_to_spend, total, trials_of
from sea_tui.cli import options
from sea_tui.cli.bench import positive
from sea_tui.console import say
from sea_tui.errors import BadInput, SeaError
from sea_tui.store.run import Run

_DEFAULT_ARMS = ("paper", "random-once", "adaptive")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The budget is that of each audit. Run the same command again to resume."
    parser.add_argument("--kb", metavar="DIR", help="a knowledge base, or a folder or file")
    options.add_models(parser)
    options.add_budget(parser)
    parser.add_argument(
        "--strategy",
        dest="arms",
        action="append",
        choices=ARMS,
        metavar="ARM",
        help=f"one of {', '.join(ARMS)}; may be repeated (default: {', '.join(_DEFAULT_ARMS)})",
    )
    parser.add_argument("--seeds", type=positive, default=3, metavar="N", help="audits of each arm")
    parser.add_argument("--seed", type=int, metavar="N", help="the first seed")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("sea-bench"),
        metavar="DIR",
        help="the folder for the runs (default: sea-bench)",
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="spend nothing; compare the audits that are finished"
    )
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> None:
    from sea_tui.bench.comparison import Comparison, Result

    arms = list(dict.fromkeys(args.arms or _DEFAULT_ARMS))
    trials = trials_of(resolve(table_of(options.given(args))), arms, args.seeds, args.out)
    budgets = [still_to_spend(trial) for trial in trials]
    due = [trial for trial, budget in zip(trials, budgets, strict=True) if budget]
    for trial in due:
        check(trial.settings, keys=not args.dry_run)
    if due:
        most = describe_caps(total([budget for budget in budgets if budget]))
        say(f"{len(due)} of {len(trials)} audits to run in {args.out}: at most {most} in all")
    if not args.dry_run:
        for number, trial in enumerate(due, 1):
            say(f"Audit {number} of {len(due)}: {trial.folder.name}")
            _carry_out(trial)

    results: dict[str, dict[int, Result]] = {}
    for trial in trials:
        if trial.begun:
            with Run(trial.folder, read_only=True) as audit:
                if audit.condition() == "finished":
                    results.setdefault(trial.arm, {})[trial.settings.seed] = Result.of(audit.state)
    if args.json:
        print(json.dumps(Comparison(results).fields()))
    elif results:
        print(Comparison(results).describe())


def _carry_out(trial: Trial) -> None:
    with trial.open() as audit:
        budget = trial.settings.budget
        job = jobs.resume(audit.folder, budget=None if audit.state.caps == budget else budget)
        ended = job.run_here(say)
        audit.sync()
        if ended.bad_input and not audit.state.ledger.usd and not audit.state.tally.tested:
            audit.discard()  # or the corrected command would find a run with other settings
    if ended.ending != "finished":
        raise (BadInput if ended.bad_input else SeaError)(
            f"{trial.folder.name} {ended.ending}: {ended.reason}. Run this command again to resume"
        )
