"""A panel's testees side by side. Every figure here is of first askings, which all runs have."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np
from scipy.special import stdtrit

from sea_tui.analysis.compare import error_correlation
from sea_tui.analysis.records import Record, brief_record
from sea_tui.audit.figures import control_rate, decline_rate, rate_fields
from sea_tui.audit.leads.view import Lead, base_rate, leads_of
from sea_tui.audit.rates import Rate, clustered
from sea_tui.audit.result import Result
from sea_tui.audit.sharing import fair_transfers
from sea_tui.audit.state import RunState
from sea_tui.store.run import Run

_SAME_AREA = 0.3  # of the smaller one's documents

# Whether each answerable question was missed, by passage and question.
Misses = dict[tuple[str, str], bool]


def side_by_side(runs: Mapping[str, Run]) -> Record:
    names, states = list(runs), [run.state for run in runs.values()]
    testees = list(map(_testee, names, runs.values(), fair_transfers(states)))
    # A question that one run has found bad is bad for all, or the weaker testee would gain by it.
    bad = {
        id for state in states for id, each in state.results.items() if each.status == "rejected"
    }
    everything = [_misses(state.results.values(), bad) for state in states]
    sampled = [
        {key: miss for key, miss in misses.items() if state.nodes[key[0]].control}
        for state, misses in zip(states, everything, strict=True)
    ]
    pairs = list(combinations(range(len(states)), 2))
    return {
        "testees": testees,
        "differences": [
            {"first": names[one], "second": names[other]}
            | paired(sampled[one], sampled[other], len(pairs))
            for one, other in pairs
        ],
        "transfer": [
            [
                None if misses is own else _missed_by(misses, state.findings())
                for misses in everything
            ]
            for state, own in zip(states, everything, strict=True)
        ],
        "areas": _areas(names, states, everything),
        "doubted": _doubted(states),
        "spent_usd": round(sum(each["usd"] for each in testees), 12),
    }


def _misses(results: Iterable[Result], bad: set[str]) -> Misses:
    return {
        (each.passage, each.id): verdicts[0] == "wrong"
        for each in results
        if each.id not in bad and each.draft.answerable and (verdicts := each.verdicts())
    }


def _testee(name: str, run: Run, refund: float) -> Record:
    """`usd` is its own calls and its part of the questions, whichever run happened to pay."""
    state = run.state
    lost = state.ledger.orphans(run.engine_alive())
    own = state.ledger.roles["testee"].usd + sum(e.usd for e in lost if e.role == "testee")
    return {
        "name": name,
        "testee": state.settings.testee.model,
        "calls": state.ledger.testee_calls,
        "usd": round(state.ledger.usd + sum(each.usd for each in lost) - refund, 12),
        "testee_usd": round(own, 12),
        "priced": not (state.ready and state.ready.unpriced),
        "findings": state.tally.findings,
        "control_error": rate_fields(control_rate(state)),
        "control_declined": rate_fields(decline_rate(state)),
    }


def paired(first: Misses, second: Misses, comparisons: int) -> Record:
    """The second's error rate less the first's, on the random questions that both were asked.

    The interval allows for questions that share a passage, and holds for all `comparisons` at
    once in 95% of panels.
    """
    tables: defaultdict[str, list[int]] = defaultdict(lambda: [0] * 4)
    for key in sorted(first.keys() & second.keys()):
        tables[key[0]][2 * first[key] + second[key]] += 1
    cells = np.array(list(tables.values()), int).reshape(-1, 4)
    sizes, gaps = cells.sum(1), cells[:, 1] - cells[:, 2]
    total = int(sizes.sum())
    told = {"questions": total, "difference": None, "interval": None, "within_noise": True}
    if len(cells) < 2:
        return told | {"correlation": None}
    difference = float(gaps.sum() / total)
    # One more passage's worth of disagreement keeps a few that agree from looking certain.
    spread = np.square(gaps - difference * sizes).sum() + sizes.mean()
    error = math.sqrt(spread * len(cells) / (len(cells) - 1)) / total
    half = float(stdtrit(len(cells) - 1, 1 - 0.025 / comparisons)) * error
    return told | {
        "difference": difference,
        "interval": [max(-1.0, difference - half), min(1.0, difference + half)],
        "within_noise": abs(difference) <= half,
        "correlation": error_correlation(cells),
    }


def _rate(misses: Iterable[tuple[str, bool]]) -> Rate | None:
    groups: defaultdict[str, list[bool]] = defaultdict(list)
    for passage, missed in misses:
        groups[passage].append(missed)
    return clustered((sum(each), len(each)) for each in groups.values())


def _missed_by(misses: Misses, findings: Iterable[Result]) -> Record | None:
    keys = ((each.passage, each.id) for each in findings)
    return rate_fields(_rate((key[0], misses[key]) for key in keys if key in misses))


def _areas(
    names: Sequence[str], states: Sequence[RunState], misses: Sequence[Misses]
) -> list[Record]:
    """Each confirmed area once. It is weak only in the testees whose own evidence confirms it."""
    groups: list[tuple[set[str], dict[int, Lead]]] = []
    for at, state in enumerate(states):
        for lead in (
            each for each in leads_of(state) if each.confirmed and each.signal == "errors"
        ):
            ground = {state.nodes[each].pick.passage.document for each in lead.passages}
            for documents, owners in groups:
                shared = len(ground & documents) / min(len(ground), len(documents))
                if at not in owners and shared >= _SAME_AREA:
                    documents |= ground
                    owners[at] = lead
                    break
            else:
                groups.append((ground, {at: lead}))

    def standing(at: int, documents: set[str], lead: Lead | None) -> Record:
        nodes = states[at].nodes
        there = (
            (passage, missed)
            for (passage, _), missed in misses[at].items()
            if nodes[passage].pick.passage.document in documents
        )
        return {
            "confirmed": lead is not None,
            "id": lead.id if lead else None,
            "error": rate_fields(lead.fresh if lead else _rate(there)),
            "base_error": rate_fields(base_rate(states[at])),
        }

    return [
        {
            "name": next(iter(owners.values())).name,
            "weak_in": [names[at] for at in owners],
            "testees": [standing(at, documents, owners.get(at)) for at in range(len(states))],
        }
        for documents, owners in sorted(groups, key=lambda group: -len(group[1]))
    ]


def _doubted(states: Sequence[RunState]) -> list[Record]:
    """The questions that most of the panel misses alike: the open ones, most agreed on, first."""
    ids = {
        id
        for state in states
        for id, each in state.results.items()
        if each.question.wording.doubted
    }
    records = (_doubt(id, [state for state in states if id in state.results]) for id in ids)
    return sorted(records, key=lambda at: (at["standing"] != "open", -at["agreeing"], at["id"]))


def _doubt(id: str, holders: Sequence[RunState]) -> Record:
    """Told by a testee that picked the option that they agree on. Others may have been right."""
    results = [state.results[id] for state in holders]
    firsts = [
        next((each.draft.options[at] for at in each.picks()[:1] if at != each.draft.key), "")
        for each in results
    ]
    agreed = max(firsts, key=lambda option: firsts.count(option) * bool(option))
    state, result = holders[firsts.index(agreed)], results[firsts.index(agreed)]
    rejected = any(each.status == "rejected" for each in results)
    return brief_record(state, result) | {
        "mistake": agreed,
        "agreeing": max(each.question.wording.doubted for each in results),
        "asked": sum(bool(each.picks()) for each in results),
        "status": result.status,
        "review": result.review,
        "standing": "rejected" if rejected else "approved" if result.question.vouched else "open",
    }
