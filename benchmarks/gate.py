"""How often `sea retest --baseline` fails a simulated testee, changed or not.

python benchmarks/gate.py [TRIALS]
"""

import random
import sys
from pathlib import Path

from sea_tui.analysis.regression import Pair, shift
from sea_tui.audit.rules import MAJORITY
from sea_tui.audit.settings import Settings
from sea_tui.audit.values import Draft, Passage
from sea_tui.engine.retest.baseline import baseline_for
from sea_tui.engine.retest.items import Item, QuestionSet
from sea_tui.wording import table

QUESTIONS, FOLDERS = 160, 8

# The chance of a right asking, drawn for each question.
TESTEES = {
    "90% right": lambda chance: 0.9,
    "60% right": lambda chance: 0.6,
    "knows or guesses": lambda chance: chance.choice((1.0, 0.25)),
    "all levels": lambda chance: chance.betavariate(0.5, 0.5),
}
# How the baseline was made, whether it is a run, and which of its questions are retested.
BASELINES = {
    "audit": ("audit", True, ("known", "finding")),
    "retest": ("retest", True, ("known", "finding")),
    "audit, missed": ("audit", True, ("finding",)),
    "audit, known": ("audit", True, ("known",)),
    "file of known": ("audit", False, ("known",)),
}


def asked(chance, skill, kind):
    rights = [chance.random() < skill]
    while not (kind == "audit" and rights[0]) and max(map(rights.count, (True, False))) < MAJORITY:
        rights.append(chance.random() < skill)
    return tuple(rights)


def trial(seed, testee, baseline, broken):
    chance, (kind, is_run, statuses) = random.Random(seed), BASELINES[baseline]
    skills, items = {}, []
    for number in range(QUESTIONS):
        id, origin = str(number), f"folder{number % FOLDERS}/page{number % 40}.md"
        skills[id] = TESTEES[testee](chance)
        rights = asked(chance, skills[id], kind)
        status = "known" if rights[-1] else "finding"
        passage, draft = Passage(id, id, "", origin=origin), Draft(id, ("a",), 0, "")
        items.append(Item(id, passage, draft, status=status, rights=rights))
    chosen = [each for each in items if each.status in statuses]
    if not chosen:
        return False
    earlier = QuestionSet(Path("baseline"), *((items, Settings()) if is_run else (chosen,)))
    before = baseline_for(chosen, earlier)
    pairs = []
    for each in chosen:
        lost = broken and each.passage.origin.startswith("folder0/")
        now = asked(chance, 0 if lost else skills[each.id], "retest")[:MAJORITY]
        pairs.append(Pair(each.passage.origin, before.rights[each.id], now))
    return shift(pairs, before.left_out, before.sifted).regressed


def main(trials=300):
    for broken, title in ((False, "unchanged"), (True, "one folder lost")):
        rows = [[f"fails, {title}", *TESTEES]]
        for baseline in BASELINES:
            shares = (
                sum(trial(seed, testee, baseline, broken) for seed in range(trials)) / trials
                for testee in TESTEES
            )
            rows.append([baseline, *(f"{share:.1%}" for share in shares)])
        print(table(rows), end="\n\n", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
