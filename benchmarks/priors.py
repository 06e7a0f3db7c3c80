"""What a prior gains when it is apt, and what it costs when it misleads.

python -m benchmarks.priors survey --kb KB [--seeds 5] [--calls 1500]
python -m benchmarks.priors adaptive REPLAY_FILE [--seeds 1]
"""

import argparse
import random
import statistics
from dataclasses import replace
from pathlib import Path

from sea_tui.audit.leads.view import leads_of
from sea_tui.audit.settings import SearchSettings, Settings
from sea_tui.bench.planted.scoring import Bench
from sea_tui.bench.planted.simulation import Simulation
from sea_tui.bench.planted.testee import World, ignorance
from sea_tui.bench.replay import hints_from, replay
from sea_tui.bench.rows import RowCorpus, embed_rows, read_rows
from sea_tui.knowledge.base import KnowledgeBase
from sea_tui.search import hints
from sea_tui.search.survey.frame import Frame, design_for
from sea_tui.search.survey.strategy import Survey
from sea_tui.wording import table

PRIOR_CALLS = 3000
PICKS = 800


def surveys(kb, bench, frame, seed, calls):
    """Each case's topics found, false areas and findings."""
    catalogue, world, settings = bench.catalogue, World(), Settings(seed=seed)
    topics = catalogue.plant("word", 16, world.sizes(catalogue.count), seed, "reporting")

    def run(weak, budget, prior=None):
        lacks = ignorance(kb, world, weak, seed)

        def unknown(passage):
            """Two testees that are as weak on a document lack the very same facts of it."""
            share = lacks.item(catalogue.numbers[passage.document])
            return float(random.Random(passage.id).random() < share)

        simulation = Simulation(settings, unknown)
        simulation.hints = replace(hints.read([prior] if prior else []), saves_writing=True)
        for _ in simulation.steps(Survey(kb, settings, frame), budget):
            pass
        return simulation.state

    own, others = topics[:8], topics[8:]
    apt, misleading = run(own, PRIOR_CALLS), run(others, PRIOR_CALLS)
    assert any(each.confirmed for each in leads_of(misleading))
    cases = {
        "no prior": (own, None),
        "the same 8 topics": (own, apt),
        "8 other topics": (own, misleading),
        "8 topics, where it has none": ([], apt),
    }
    for name, (weak, prior) in cases.items():
        state = run(weak, calls, prior)
        score = bench.score(state, weak, calls)
        yield name, (score.found, score.false, state.tally.findings)


def survey(args):
    with KnowledgeBase.open(args.kb) as kb:
        bench, design = Bench(kb, Settings()), design_for(kb, Settings())
        frame = Frame(kb, design, 0, design.units)
        runs = [dict(surveys(kb, bench, frame, seed, args.calls)) for seed in range(args.seeds)]
    yield ["the prior was weak on", "topics confirmed", "false areas", "findings"]
    for name in runs[0]:
        means = map(statistics.fmean, zip(*(each[name] for each in runs), strict=True))
        yield [name, *(f"{each:.1f}" for each in means)]


def adaptive(args):
    rows = read_rows(args.file)
    corpus = RowCorpus(rows, embed_rows(rows, "static", print))
    outcomes = {
        model: {str(row.id): not row.correct[model] for row in rows} for model in rows[0].correct
    }
    yield ["model", "no prior", "the others' outcomes, reversed", "shuffled"]
    for model, missed in outcomes.items():
        others = [each for name, each in outcomes.items() if name != model]
        reversed_ = [{id: not miss for id, miss in each.items()} for each in others]
        order = random.Random(0).sample(list(missed), len(missed))
        shuffled = [dict(zip(order, each.values(), strict=True)) for each in others]
        search = SearchSettings("adaptive", control=0.0)
        rates = (
            statistics.fmean(
                replay(corpus, missed, Settings(seed=seed, search=search), PICKS, guide).error_rate
                for seed in range(args.seeds)
            )
            for guide in map(hints_from, ([], reversed_, shuffled))
        )
        yield [model, *(f"{each:.3f}" for each in rates)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("survey")
    command.add_argument("--kb", type=Path, required=True)
    command.add_argument("--seeds", type=int, default=5)
    command.add_argument("--calls", type=int, default=1500)
    command.set_defaults(rows=survey)
    command = commands.add_parser("adaptive")
    command.add_argument("file", type=Path)
    command.add_argument("--seeds", type=int, default=1)
    command.set_defaults(rows=adaptive)
    args = parser.parse_args()
    print(table(list(args.rows(args))))


if __name__ == "__main__":
    main()
