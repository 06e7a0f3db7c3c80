"""`sea panel`"""

import argparse

from sea_tui.api import panels
from sea_tui.cli import options, running, viewing
from sea_tui.console import say
from sea_tui.plain import plain


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The budget is the total, shared evenly. Run the same command again to resume. "
        "attach, status, resume, compare and report take the panel's folder as they take a run."
    )
    options.add_audit(parser, several=True)
    parser.add_argument("--out", required=True, metavar="DIR", help="gets a run for each testee")
    running.add_dry_run(parser)
    running.add_flags(parser, new=False)


def run(args: argparse.Namespace) -> int:
    job = panels.job(out=args.out, testees=args.testees or (), **options.given(args))
    if not args.dry_run:
        return carry_out(job, args)
    from sea_tui.models.estimate import describe

    for name, estimate in job.estimates().items():
        print(plain(f"{name}\n{describe(estimate)}\n"))
    print("Each reach is that of a testee's share alone. Shared questions take it further.")
    return 0


def carry_out(job: panels.PanelJob, args: argparse.Namespace) -> int:
    if not args.headless:
        viewing.require_terminal()
        status = viewing.view(job.detach(say), args)
        job.raise_if_any_failed(job.catch_up())
        return status
    endings = job.run_here(say)
    job.raise_if_it_never_began(endings)
    print(panels.Panel(job.folder))
    job.conclude(endings)
    return 0
