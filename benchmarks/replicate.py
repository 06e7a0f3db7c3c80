"""Tests a run's confirmed areas again, on questions that played no part in finding them.

python -m benchmarks.replicate RUN --out DIR [--each 60] [--base 300]

It makes a new run in DIR with the same models, and leaves RUN as it is. Each area gives one passage
from each of up to `each` units that were never asked, then other passages of those that were.
"""

import argparse
import random
from itertools import islice
from pathlib import Path

from msgspec.structs import replace
from scipy.stats import fisher_exact

from sea_tui.audit.events import BatchPlanned, Decided, Pick
from sea_tui.audit.leads.view import leads_of, sample_of
from sea_tui.audit.settings import Caps
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.search.history import History
from sea_tui.search.survey.board import Board
from sea_tui.search.survey.frame import Frame, size_for
from sea_tui.search.survey.memory import Memory
from sea_tui.store.run import Run
from sea_tui.wording import table
from tests.support.audits import run_headless


def draw(board, units, count, chance):
    units = chance.sample(units, len(units))
    units.sort(key=lambda unit: board.taken[unit])
    untested = (
        [
            each
            for each in board.frame.passages(unit, chance.random())
            if each.id not in board.visits
        ]
        for unit in units
    )
    return [found[0] for found in islice(filter(None, untested), count)]


def samples_for(state, areas, args):
    design, chance = state.inquiry.design, random.Random(f"{state.settings.seed}/again")
    with KnowledgeBase.open(state.ready.base) as kb:
        frame = Frame(kb, design, state.settings.seed, size_for(design, len(state.nodes)))
        board = Board(Memory(frame, state.settings), History.of(state), 0)
        # Asked units stay in the base's draw, or it would lack the hard ones that were sought out.
        whole = chance.sample(range(len(frame)), min(args.base, len(frame)))
        samples = {"base": draw(board, whole, args.base, chance)}
        for area in areas:
            ground = [unit for part in area.parts for unit in board.ground(part.region).tolist()]
            samples[area.id] = draw(board, ground, args.each, chance)
    return samples


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("run")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--each", type=int, default=60)
    parser.add_argument("--base", type=int, default=300)
    args = parser.parse_args()
    with Run.open(args.run, read_only=True) as source:
        state = source.state
    if not (areas := [each for each in leads_of(state) if each.confirmed]):
        raise SystemExit("the run has no confirmed area")
    samples = samples_for(state, areas, args)
    questions = state.inquiry.design.questions
    picks = {p.id: Pick(p, "random", questions=questions) for ps in samples.values() for p in ps}
    settings = replace(state.settings, budget=Caps(state.caps.usd, 2 * questions * len(picks)))
    # A run that is confirming, and has no leads, asks the probes that it holds and ends.
    planned = [BatchPlanned(1, tuple(picks.values())), Decided("confirm", "replicate")]
    with Run.create(settings, args.out, planned) as again:
        run_headless(again, quiet=True)

    def counts(name, signal):
        sample = sample_of(again.state, [each.id for each in samples[name]], signal)
        return round(sample.hits), sample.size - round(sample.hits)

    rows = [["area", "documents", "at first", "again", "base, again", "p", "held"]]
    for area in areas:
        inside, base = counts(area.id, area.signal), counts("base", area.signal)
        p = fisher_exact([inside, base], alternative="greater").pvalue
        rates = [f"{each[0] / (sum(each) or 1):.0%} of {sum(each)}" for each in (inside, base)]
        first = f"{area.fresh.value:.0%} of {area.fresh.count:.0f}"
        rows.append([area.name, str(area.documents), first, *rates, f"{p:.2g}", str(p <= 0.05)])
    print(table(rows))


if __name__ == "__main__":
    main()
