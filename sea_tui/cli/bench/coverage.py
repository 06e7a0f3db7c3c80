"""`sea bench coverage`: whether the control arm's interval means what it says."""

import argparse
import json

from sea_tui.cli.bench import positive


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--runs", type=positive, default=1000, metavar="N", help="simulated runs of each scenario"
    )
    parser.add_argument("--json", action="store_true")


def run(args: argparse.Namespace) -> None:
    from sea_tui.bench.coverage import SCENARIOS, coverage
    from sea_tui.wording import table

    results = [coverage(scenario, args.runs) for scenario in SCENARIOS]
    if args.json:
        fields = [
            {
                **scenario._asdict(),
                "coverage": covered.value,
                "interval": [covered.low, covered.high],
                "naive_coverage": naive,
                "width": width,
            }
            for scenario, covered, naive, width in results
        ]
        print(json.dumps(fields))
        return
    rows = [["error rate", "correlation", "passages", "covered", "width", "if independent"]]
    for scenario, covered, naive, width in results:
        share = f"{covered.value:.1%} ({covered.low:.1%}-{covered.high:.1%})"
        rows.append([*map(str, scenario), share, f"{width:.3f}", f"{naive:.1%}"])
    print(table(rows))
