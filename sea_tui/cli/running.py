"""What `audit`, `resume` and `retest` share: running an engine here, or behind the screen."""

import argparse
import sys
from pathlib import Path

from sea_tui.audit import figures
from sea_tui.audit.settings import Caps, Settings
from sea_tui.cli import viewing
from sea_tui.cli.status import describe
from sea_tui.engine import launch
from sea_tui.errors import BadInput, SeaError
from sea_tui.plain import plain
from sea_tui.store import catalogue
from sea_tui.store.run import Run


def add_flags(parser: argparse.ArgumentParser, *, new: bool) -> None:
    if new:
        parser.add_argument(
            "--run", dest="folder", type=Path, metavar="DIR", help="where to keep the new run"
        )
        parser.add_argument(
            "--dry-run",
            action="store_true",
            help="show who would receive text, at what price, and the budget's reach",
        )
    parser.add_argument(
        "--headless", action="store_true", help="run without the screen, printing progress"
    )
    viewing.add_flags(parser)


def require_a_way_to_run(args: argparse.Namespace) -> None:
    if not args.headless:
        viewing.require_terminal()


def dry_run(settings: Settings) -> int:
    from sea_tui.models import estimate

    print(plain(estimate.describe(estimate.estimate(settings))))
    return 0


def carry_out(
    run: Run, args: argparse.Namespace, caps: Caps | None = None, *, new: bool = True
) -> int:
    """Start the run's engine, and return the exit status once it ends or the person leaves."""
    if catalogue.on_network_disk(run.folder):
        print("warning: the run is on a network disk; open it from this host only", file=sys.stderr)
    if args.headless:
        from sea_tui.engine.process import SIGNALLED, run_headless

        print(plain(f"run {run.name} in {run.folder}"), file=sys.stderr)
        ended = run_headless(run, caps)
        status = 130 if ended.reason == SIGNALLED else 0
    else:
        launch.spawn(run, caps)
        status = viewing.view(run, args)
        with Run(run.folder, read_only=True) as after:
            run.state = after.state
        if run.state.ended is None:
            return status
        ended = run.state.ended
    if ended.bad_input and new and run.state.ready is None:
        run.discard()  # it never began, and would only be in the way of the corrected command
        raise BadInput(ended.reason)
    if args.headless:
        print(plain(describe(run, engine_alive=False)))
    if ended.ending == "failed":
        advice = f"{ended.reason}\nNothing recorded is lost. Continue with: sea resume {run.folder}"
        raise BadInput(advice) if ended.bad_input else SeaError(advice)
    return status or _gate(run)


def _gate(run: Run) -> int:
    """A retest with `--fail-above` passes only on a measured rate at or below it."""
    retest = run.state.settings.retest
    if retest is None or retest.fail_above is None:
        return 0
    rate = figures.finding_rate(run.state)
    if rate is None or (run.state.ended and run.state.ended.ending == "stopped"):
        raise SeaError("the retest did not get far enough to pass its gate")
    if rate.value > retest.fail_above:
        raise SeaError(
            f"{rate.value:.1%} of the findings still fail; the gate is {retest.fail_above:.1%}"
        )
    return 0
